"""Runs notebooks on the workers of a Dask cluster. The gradebook stays on this machine."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import distributed

from checker.errors import UsageError
from checker.grading.cluster import worker as cluster_worker
from checker.grading.cluster.parcels import Parcel, packed
from checker.grading.examiner import Paper
from checker.grading.fingerprints import digest
from checker.judging.verdict import Verdict
from checker.running.marking import Marked
from checker.running.student import Program

_CONNECTING_SECONDS = 5
_WITHOUT_WORKERS_SECONDS = 60
_POLL_SECONDS = 5
# A worker that is shutting down fails the notebooks that it is running.
_RETRIES = 2


class Cluster:
    """An `Examining` whose every worker tries its own sandbox before its first notebook."""

    def __init__(self, address: str, paper: Paper, secrets: Sequence[Path]) -> None:
        self._address = address
        self._parcel = Parcel.of(paper, secrets)
        # The same for a run that resumes, which then replaces what a killed one left behind.
        self._name = f"checker-{digest(paper.seed, [*map(str, secrets[:1])])[:16]}"
        self.sandbox, self.capacity = "", 1
        with self._explained():
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=_CONNECTING_SECONDS, set_as_default=False
            )

    def prepare(self, modules: Iterable[str], canaries: Sequence[Path]) -> None:
        with self._explained():
            self._await_a_worker()
            plugin = cluster_worker.ClassPlugin(self._parcel, list(modules))
            self._client.register_plugin(plugin, self._name)
            threads = self._client.nthreads()
            sandboxes = [
                self._submit(cluster_worker.sandbox, workers=[worker], allow_other_workers=True)
                for worker in threads
            ]
            self.sandbox = "; ".join(sorted({*map(self._result, sandboxes)}))
        # Twice the threads, so that none waits for the network.
        self.capacity = 2 * sum(threads.values())

    def mark(self, student: str, program: Program, known: Mapping[str, Verdict]) -> Marked:
        sent = cluster_worker.Task(
            student, program.notebook, packed(program.files), program.folder.as_posix(), dict(known)
        )
        with self._explained():
            marked: Marked = self._result(self._submit(cluster_worker.mark, sent))
        return marked

    def close(self) -> None:
        with suppress(Exception):  # The scheduler may be gone, or never have had the plugin.
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def _submit(self, task: Any, *arguments: Any, **options: Any) -> Any:
        return self._client.submit(
            task, self._name, *arguments, pure=False, retries=_RETRIES, **options
        )

    def _result(self, future: Any) -> Any:
        while not future.done():
            try:
                return future.result(_POLL_SECONDS)
            except TimeoutError:
                self._await_a_worker()
        return future.result()

    def _await_a_worker(self) -> None:
        deadline = time.monotonic() + _WITHOUT_WORKERS_SECONDS
        while not self._client.nthreads():
            if time.monotonic() > deadline:
                raise OSError(f"it has had no workers for {_WITHOUT_WORKERS_SECONDS} s")
            time.sleep(0.2)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UsageError:
            raise
        except Exception as error:
            cause = str(error).rstrip(".") or type(error).__name__
            raise UsageError(
                f"The cluster at {self._address} failed: {cause}. What is graded is kept."
            ) from None
