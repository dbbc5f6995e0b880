"""The calls of one function, encoded once for a whole class."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from checker.judging.judge import Judge, Solved
from checker.running.limits import Limits
from checker.running.replies import Reply
from checker.runtime.calls import Probes
from checker.runtime.channel import framed
from checker.runtime.wire import Proxies, decode, encode


class Calls:
    """Inputs only: no expected value is ever sent."""

    def __init__(self, name: str, cases: Iterable[tuple[Sequence[Any], Probes]]) -> None:
        self.name = name
        self.proxies: Proxies = []
        encoded = [encode((list(inputs), dict(probes)), self.proxies) for inputs, probes in cases]
        self.count = len(encoded)
        self.frame = framed({"name": name, "cases": encoded})


@dataclass(eq=False)
class Question:
    """A judge, with its cases ready to send."""

    judge: Judge

    @property
    def name(self) -> str:
        return self.judge.part.name

    @cached_property
    def calls(self) -> Calls:
        return self._calls_of(self.judge.marked)

    @cached_property
    def unmarked_calls(self) -> Calls:
        return self._calls_of(self.judge.unmarked)

    def _calls_of(self, solved: Sequence[Solved]) -> Calls:
        return Calls(self.name, ((list(case.inputs.values()), case.probes) for case, _ in solved))

    def seconds(self, limits: Limits) -> float:
        return max(limits.part_seconds, self.judge.part.seconds or 0)


def _refuse(call: Reply, ask_student: Callable[[bytes], Reply]) -> bytes:
    return framed({"type": "Failed", "message": ""})


@dataclass
class Loan:
    """Parts that `relay` answers in the place of the student's own, and those that were called."""

    questions: Sequence[Question] = ()
    relay: Callable[[Reply, Callable[[bytes], Reply]], bytes] = _refuse
    used: set[str] = field(default_factory=set)

    @cached_property
    def outputs(self) -> dict[str, list[str]]:
        return {q.name: [output.name for output in q.judge.part.outputs] for q in self.questions}


def answer_proxy(proxies: Proxies, number: int, arguments: Any) -> bytes:
    """Call, for the student, a function of ours that was among the inputs."""
    try:
        positional, named = decode(arguments)
        return framed({"value": encode(proxies[number](*positional, **named))})
    except Exception as error:
        return framed({"error": str(error)[:500]})
