"""A function that the student writes, with the pieces that are attached to it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, overload

from checker.errors import CourseError
from checker.model.answers import CalledAt, hints_of, note, outputs_of
from checker.model.draws import Inputs

DRAWN_CASES = 24

Function = Callable[..., Any]


@dataclass(frozen=True)
class Verifier:
    function: Function
    when: Callable[..., Any] | None

    @property
    def tests_property(self) -> bool:
        """It takes the `answer` and may reject it, where others compute one of their own."""
        return "answer" in _parameter_names(self.function)


@dataclass(frozen=True)
class Derivation:
    function: Function
    fixed_sizes: Mapping[str, int]


@dataclass(frozen=True)
class Slip:
    function: Function
    sentence: str

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_misprint(self) -> bool:
        """It is the book's own formula, which a verifier must therefore show to be false."""
        return self.name.startswith("printed_")


class Part:
    """Made by `@part`. Its methods attach the verifiers, derivation, solution and slips."""

    def __init__(self, stub: Function, seconds: float | None, cases: int) -> None:
        self.name = stub.__name__
        self.statement = inspect.getdoc(stub) or ""
        self.seconds = seconds
        self.drawn_cases = cases
        self.annotations = hints_of(stub)
        self.signature = {name: self._inputs(name) for name in inspect.signature(stub).parameters}
        self.parameters = dict(self.signature)
        if "return" not in self.annotations:
            raise CourseError(f"{self.name} needs a return annotation.")
        returns = self.annotations["return"]
        # A part that is called at several values of one parameter is a function of that one.
        self.varied: int | None = None
        for position, name in enumerate(self.signature):
            if calls := note(self.annotations[name], CalledAt):
                self.varied, returns = position, Annotated[Callable[..., returns], calls]
                del self.parameters[name]
        self.outputs = outputs_of(returns)
        self.pinned_cases: list[tuple[str, dict[str, Any]]] = []
        self.verifiers: list[Verifier] = []
        self.derive: Derivation | None = None
        self.solve: Function | None = None
        self.slips: list[Slip] = []
        self.pictures: list[Function] = []
        # In a handout, cases and their expected values stand in for the generators and solution.
        self.stored: list[tuple[Any, dict[str, Any]]] = []
        # Or, where those would give the answer away, what the student is told instead.
        self.unchecked = ""

    def case(self, label: str, /, **pins: Any) -> None:
        """Add a case in which the named inputs or sizes are pinned. The rest are drawn."""
        self.pinned_cases.append((label, pins))

    @overload
    def verifier[F: Function](self, function: F, /) -> F: ...
    @overload
    def verifier[F: Function](self, /, *, when: Callable[..., Any]) -> Callable[[F], F]: ...
    def verifier(self, function: Function | None = None, /, *, when: Any = None) -> Any:
        """Attach a check from the definitions. It and `when` take, by name, what they need.

        It either computes the answer another way, or takes `answer` and tests the property
        that makes an answer right. Students are then judged by that property too.
        """

        def attach[F: Function](function: F) -> F:
            verifier = Verifier(function, when)
            if when and verifier.tests_property:
                raise CourseError(f"{function.__name__} judges every case, so it takes no `when`.")
            self.verifiers.append(verifier)
            return function

        return attach(function) if function else attach

    @overload
    def derivation[F: Function](self, function: F, /) -> F: ...
    @overload
    def derivation[F: Function](self, /, **fixed_sizes: int) -> Callable[[F], F]: ...
    def derivation(self, function: Function | None = None, /, **fixed_sizes: int) -> Any:
        """Attach the derivation, for any size except those that are fixed here."""

        def attach[F: Function](function: F) -> F:
            self.derive = Derivation(function, fixed_sizes)
            return function

        return attach(function) if function else attach

    def solution[F: Function](self, function: F) -> F:
        """Attach the solution, which gives the expected values."""
        if self.solve:
            raise CourseError(f"{self.name} has two solutions.")
        self.solve = function
        return function

    def slip[F: Function](self, function: F) -> F:
        """Attach a plausible wrong answer. Its docstring is shown to students who match it."""
        self.slips.append(Slip(function, " ".join((function.__doc__ or "").split())))
        return function

    def picture[F: Function](self, function: F) -> F:
        """Attach a picture of a wrong answer, for where the engine cannot infer one.

        It takes, by name, what it needs of the inputs, `answer` and `expected`, and returns a
        picture, or None where none would help.
        """
        self.pictures.append(function)
        return function

    def _inputs(self, parameter: str) -> Inputs:
        if calls := note(self.annotations.get(parameter), CalledAt):
            return calls.arguments[0]
        if inputs := note(self.annotations.get(parameter), Inputs):
            return inputs
        raise CourseError(
            f"{self.name}: say how to draw {parameter}, as in `{parameter}: "
            "Annotated[float, positives()]`."
        )


@overload
def part(stub: Function, /) -> Part: ...
@overload
def part(*, seconds: float = ..., cases: int = ...) -> Callable[[Function], Part]: ...
def part(
    stub: Function | None = None, /, *, seconds: float | None = None, cases: int = DRAWN_CASES
) -> Any:
    """Declare a function for the student to write.

    `seconds` is a budget of CPU time of its own. Only samplers and training, where one case is
    much work, should ask for fewer `cases`. A part on graphs needs more, since a wrong rule is
    right on most small graphs.
    """
    return Part(stub, seconds, cases) if stub else lambda stub: Part(stub, seconds, cases)


@cache
def _parameter_names(function: Function) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def call_by_name(function: Function, available: Mapping[str, Any]) -> Any:
    """Call an author's function with those of the values that its parameters name."""
    names = _parameter_names(function)
    if unknown := [name for name in names if name not in available]:
        raise CourseError(
            f"{function.__name__} takes {', '.join(unknown)}, but can only be given "
            f"{', '.join(available)}."
        )
    return function(**{name: available[name] for name in names})
