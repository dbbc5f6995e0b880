"""What a Dask worker does for a class."""

import tempfile
import threading
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import WorkerPlugin, get_worker

from checker.errors import UsageError
from checker.grading.cluster.parcels import Files, Parcel, unpacked
from checker.grading.examiner import Examiner, NoSandbox
from checker.judging.verdict import Verdict
from checker.model.course import BUNDLED
from checker.running.marking import Marked
from checker.running.notebooks import Notebook
from checker.running.student import Program


@dataclass(frozen=True)
class Task:
    student: str
    notebook: Notebook
    files: Files
    folder: str
    known: dict[str, Verdict]


class ClassPlugin(WorkerPlugin):
    """Dask gives it to every worker, also to one that joins or restarts during the run."""

    def __init__(self, parcel: Parcel, modules: list[str]) -> None:
        self._parcel = parcel
        self._modules = modules

    def setup(self, worker: Any) -> None:
        """This holds up the worker's event loop, so the slow part waits for the first task."""
        self._lock = threading.Lock()
        self._resources = ExitStack()
        self._examiner: Examiner | None = None
        self._home = Path(worker.local_directory)

    def teardown(self, worker: Any) -> None:
        self._resources.close()

    def examiner(self) -> Examiner:
        with self._lock:
            if self._examiner is None:
                with ExitStack() as resources:
                    self._examiner = self._start(resources)
                    self._resources = resources.pop_all()
            return self._examiner

    def spare_folder(self) -> "tempfile.TemporaryDirectory[str]":
        return tempfile.TemporaryDirectory(prefix="checker-", dir=self._home)

    def _start(self, resources: ExitStack) -> Examiner:
        paper = self._parcel.open_in(Path(resources.enter_context(self.spare_folder())))
        secrets = [self._home, BUNDLED, *map(Path, self._parcel.secrets)]
        try:
            examiner = resources.enter_context(closing(Examiner(paper, secrets)))
            examiner.prepare(self._modules, [])
        except NoSandbox as reason:
            worker = get_worker().address
            raise UsageError(f"The sandbox does not hold on worker {worker}: {reason}.") from None
        return examiner


def sandbox(plugin: str) -> str:
    return _plugin(plugin).examiner().sandbox


def mark(plugin: str, task: Task) -> Marked:
    with _plugin(plugin).spare_folder() as folder:
        program = Program(task.notebook, unpacked(task.files, Path(folder)), Path(task.folder))
        return _plugin(plugin).examiner().mark(task.student, program, task.known)


def _plugin(name: str) -> ClassPlugin:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, ClassPlugin)
    return plugin
