"""What a student's process sends back, from the socket to the verdict, gradebook and page."""

import atexit
import gc
import socket
import sqlite3
import subprocess
import tempfile
import threading
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from benchmarks.fuzz.answers import Spoiling, spoilings, wire_noise
from benchmarks.fuzz.texts import ODD, Damage, damaged, damages, runs_of
from checker.grading.book.gradebook import Gradebook
from checker.grading.book.records import Basis, Enrolment, Graded, Judged, Run, Work
from checker.grading.config.deadline import Lateness
from checker.grading.config.scheme import Item, Kind, Scheme
from checker.grading.intake.identity import Identity, Origin
from checker.judging.attempts import run_here
from checker.judging.judge import Judge
from checker.model.course import Library
from checker.reports.files import refresh_reports
from checker.running.limits import Limits
from checker.running.marking import Marked, mark
from checker.running.notebooks import Cell, Notebook
from checker.running.process import StudentProcess
from checker.running.requests import Question
from checker.running.stand_ins import StandIns
from checker.running.student import Program, StudentCode
from checker.runtime.channel import framed
from checker.runtime.plain import TooLarge, plain
from checker.runtime.wire import encode

_LIBRARY = Library()
_NOTEBOOK = Notebook("a.ipynb", [Cell("cell 1", "")], [])


@dataclass(frozen=True)
class Script:
    part: str
    spoilings: list[Spoiling]
    # Each case whose number this divides is spoilt.
    stride: int
    # Messages that are slipped in, each before the message of that number.
    strays: list[tuple[int, Any]]
    damage: Damage
    said: bytes = field(default=b"", repr=False)


@cache
def _solved(name: str) -> tuple[Question, list[Any]]:
    exercise = _LIBRARY.by_part[name]
    judge = Judge(exercise, part := exercise.solved_part(name), 1)
    assert part.solve
    judge.judge([None] * len(judge.cases))  # Runs the slips, as a class does once.
    gc.collect()
    gc.freeze()  # A class has a few judges. Collections would go through hundreds here.
    return Question(judge), [run_here(part.solve, case) for case in judge.cases]


def _prepared(script: Script) -> Script:
    """Building the judge and the replies is not the grader's cost, so it comes before the cap."""
    _, right = _solved(script.part)
    messages: list[Any] = [{"type": "Loaded", "defined_in": {script.part: [0]}, "problems": []}]
    room = 2 * 10**7
    for number, answer in enumerate(right):
        try:
            for spoiling in script.spoilings if number % script.stride == 0 and room > 0 else ():
                answer = spoiling.of(answer)
            messages.append({"type": "Answer", "value": encode(plain(answer))})
        except (TooLarge, MemoryError):
            room = 0  # Making it again for each case would be slow.
            messages.append({"type": "Failed", "kind": "ValueError", "message": "", "where": ""})
        room -= len(framed(messages[-1]))
    for place, message in script.strays:
        messages.insert(place, message)
    return replace(script, said=damaged(b"".join(map(framed, messages)), script.damage))


_text, _number = runs_of(ODD, 3), st.sampled_from([-2, -1, 0, 1, 10**9, 0.5])
_problems = st.fixed_dictionaries(
    dict.fromkeys(["cell", "statement", "line"], _number)
    | {"code": _text, "cause": _text, "binds": st.lists(_text, max_size=1)}
)
_FIELDS: dict[str, dict[str, st.SearchStrategy[Any]]] = {
    "Ready": {},
    "At": {"cell": _number, "statement": _number},
    "Loaded": {"defined_in": st.just({}), "problems": st.lists(_problems, max_size=2)},
    "Answer": {"value": wire_noise},
    "Failed": {"kind": _text, "message": _text, "where": _text},
    "Ask": {"proxy": _number, "arguments": wire_noise},
    "Borrow": {"function": _text | _number, "arguments": wire_noise},
    "Exhausted": {"resource": st.sampled_from(["memory", "disk", ""])},
}
_messages = st.one_of(
    *(st.fixed_dictionaries({"type": st.just(kind), **its}) for kind, its in _FIELDS.items()),
    wire_noise.map(lambda value: {"type": "Answer", "value": value}),
)
_parts, _strides = st.sampled_from(sorted(_LIBRARY.by_part)), st.sampled_from([1, 1, 2, 7, 100])
_spoilt = st.lists(spoilings, min_size=1, max_size=2)
_strays = st.lists(st.tuples(st.integers(0, 4), _messages), max_size=3)
inputs = st.one_of(
    *(st.builds(Script, _parts, _spoilt, _strides, st.just([]), st.just(())) for _ in range(3)),
    st.builds(Script, _parts, st.just([]), _strides, _strays, damages),
).map(_prepared)


def run(script: Script) -> list[str]:
    question, _ = _solved(script.part)
    launcher = _Playback(script.said)
    with StudentCode(launcher, Program(_NOTEBOOK), [script.part], 0) as code:
        marked = mark(code, lambda _: [question], StandIns(None))
    # Only the cap stopped this allocation, and the judge took that for an answer that does not fit.
    assert "Unable to allocate" not in marked.verdicts[0].message
    _store_and_report(marked)
    return [marked.verdicts[0].status.value]


def _store_and_report(marked: Marked) -> None:
    (verdict,) = marked.verdicts
    judged = {verdict.part: Judged(Basis("1", "", "", ""), verdict)}
    work = Work("", _NOTEBOOK.name, marked.notes, False, marked.advice, judged)
    scheme = Scheme("", [Item(Kind.PART, verdict.part, 1, verdict.exercise)])
    roll = {"a": Enrolment("a", "", True, Identity(), Lateness(), [], False)}
    database = sqlite3.connect(":memory:", isolation_level=None)
    with closing(database), tempfile.TemporaryDirectory() as out:
        book = Gradebook(Path(out), database)
        book.save([Graded("a", "", work)])
        book.finish(Run(scheme, "", [], Origin(), "", []), roll)
        assert book.result("a").marks[0].verdict.message == verdict.message
        refresh_reports(book, Path(out))
        assert "<script" not in Path(out, "feedback/a.html").read_text(encoding="utf-8")


class _Playback:
    """A launcher whose processes say these bytes, whatever they are asked."""

    limits = Limits(submission_seconds=1)

    def __init__(self, said: bytes) -> None:
        self._said = said

    def preload(self, modules: Iterable[str]) -> None:
        """There is no process to load them."""

    def close(self) -> None:
        """Each socket is closed by its connection."""

    def start(self, scratch: Path) -> StudentProcess:
        ours, theirs = socket.socketpair()
        theirs.sendall(framed({"type": "Ready"}))
        threading.Thread(target=self._play, args=[theirs]).start()
        return _Imagined(_idler(), ours, lambda: 0, True)

    def _play(self, line: socket.socket) -> None:
        def listen() -> None:
            with suppress(OSError):
                while line.recv(2**20):
                    pass

        with line, suppress(OSError):
            line.recv(1)
            (listener := threading.Thread(target=listen)).start()
            line.sendall(self._said)
            line.shutdown(socket.SHUT_WR)
            listener.join()


class _Imagined(StudentProcess):
    def end(self) -> int:
        self.connection.close()
        return 0


@cache
def _idler() -> int:
    """A process for the grader to measure."""
    process = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    atexit.register(process.communicate)
    return process.pid
