"""Runs a part's derivation, and ties its result to its claims and to the solution."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from checker.errors import CourseError
from checker.judging.attempts import run_here
from checker.judging.judge import Judge
from checker.model.answers import CalledAt, Output, note
from checker.model.cases import Case, derived_seed, drawn_cases
from checker.model.draws import Inputs
from checker.model.helpers import with_helpers
from checker.model.part import Function, Part, call_by_name
from checker.numeric.comparison import is_close
from checker.proof.arithmetic import DIGITS, PRECISE
from checker.proof.evaluation import Evaluator, OutOfReach
from checker.proof.notation import Sym, is_matrix, ones
from checker.proof.points import Point
from checker.proof.proof import Evidence, Proof, ProofError
from checker.proof.spot_checks import gap_between
from checker.verifying.symbols import symbol_for, values_by_name

_MIN_POINTS = 8


class DerivedResult:
    """A derivation that has been run, with every step checked.

    It returns its result; or takes the `solution` and proves claims about that; or, for a sampler
    or a training, shows with `implements` that the solution is built from what it derives.
    """

    def __init__(self, part: Part, seed: int, solution: Function | None = None) -> None:
        if part.derive is None:
            raise CourseError("There is no derivation.")
        self._part, self._seed = part, seed
        self._fixed = part.derive.fixed_sizes
        # Many different sizes come first: those points show most.
        self._cases = sorted(drawn_cases(part, seed, self._fixed), key=_dullness)
        self._cases *= -(-_MIN_POINTS // len(self._cases))
        rng = np.random.default_rng(derived_seed(seed, part.name, "derivation"))
        known = (case.sizes | values_by_name(case.context | case.inputs) for case in self._cases)
        self.proof = Proof([Point(values, rng) for values in known])

        wanted = inspect.signature(part.derive.function).parameters
        self._runs_solution = "solution" in wanted
        available = {"proof": self.proof, "given": self._given, "solution": solution or part.solve}
        self._implemented: list[tuple[Sym, Function]] = []
        available["implements"] = lambda name, value: self._implemented.append((name, value))
        for name, inputs in part.parameters.items():
            if name in wanted and inputs.kind != "data":
                available[name] = symbol_for(self.proof, name, inputs, self._fixed)
        self._result = call_by_name(part.derive.function, available)
        is_general = not self._fixed and not self._runs_solution
        strongest = Evidence.PROVED if is_general else Evidence.PROVED_FIXED
        self.evidence = min(self.proof.conclude(), strongest)

    def check_against(self, judge: Judge) -> None:
        """The claims must pin each output down, and its value must be a right answer."""
        if self._runs_solution:
            if not any(self._refutes(slip.function) for slip in self._part.slips):
                raise ProofError("No slip makes a claim false, so the claims say too little.")
            return
        for name, value in self._implemented:
            self._check_implementation(name, value)
        if self._implemented and self._result is None:
            return
        outputs = self._part.outputs
        results = [*zip(outputs, self._result if len(outputs) > 1 else [self._result], strict=True)]
        for output, result in results:
            if not self._claims_depend_on(self._names_of(output, result)):
                raise ProofError(f"No claim depends on {output.name}: it is stated, not derived.")
        for case, point in zip(self._cases, self.proof.points, strict=True):
            answer = run_here(self._as_function(results, point), case)
            attempt = judge.attempt(answer, case, judge.solve(case))
            if not attempt.is_right:
                problem = attempt.raised or next(iter(attempt.faults.values())).problem
                raise ProofError(f"The derived result differs from the solution: {problem}.")

    def _check_implementation(self, name: Sym, value: Function) -> None:
        if not set(with_helpers(value)) & set(with_helpers(self._part.solve)):
            raise ProofError(f"The value of {name} comes from no function that the solution uses.")
        if name not in self.proof.scope.definitions or not self._claims_depend_on([name]):
            raise ProofError(f"No claim depends on {name}: it is stated, not derived.")
        for case, point in zip(self._cases, self.proof.points, strict=True):
            with mpmath.workdps(DIGITS):
                derived = Evaluator(self.proof.scope, point).as_floats(name)
            if not is_close(call_by_name(value, point.known | case.copied_inputs()), derived):
                raise ProofError(f"The derived {name} differs from the solution's.")

    def _given(self, name: str, inputs: Inputs, value: Function | None = None) -> Sym:
        """A symbol for a piece of the scenario, or for what `value` computes from the inputs."""
        for case, point in zip(self._cases, self.proof.points, strict=True):
            if value:
                computed = call_by_name(value, case.context | case.copied_inputs())
                point.known |= values_by_name({name: computed})
            elif name not in case.context:
                raise CourseError(f"No scenario has a piece called {name}.")
            for dim, length in zip(inputs.shape, np.shape(point.known[name]), strict=False):
                point.known.setdefault(str(dim), length)
        return symbol_for(self.proof, name, inputs, self._fixed)

    def _refutes(self, slip: Function) -> bool:
        try:
            DerivedResult(self._part, self._seed, slip)
        except Exception as error:
            # A slip that merely cannot run on symbols shows nothing.
            return isinstance(error, ProofError) and "is false" in str(error)
        return False

    def _names_of(self, output: Output, result: Sym) -> list[Sym]:
        if note(output.annotation, CalledAt):
            function = self._applied(output, result)[0].name.partition("(")[0]
            return [n for n in self.proof.scope.definitions if n.name.startswith(f"{function}(")]
        names = [*_leaves(result)]
        if not all(isinstance(n, sp.Basic) and n in self.proof.scope.definitions for n in names):
            raise ProofError(f"Return {output.name} as a name made by `proof.define`.")
        return names

    def _claims_depend_on(self, names: list[Sym]) -> bool:
        """Whether some claim turns false when those names mean something slightly different."""
        scope = self.proof.scope
        definitions = scope.definitions | {name: _moved(scope.definitions[name]) for name in names}
        for point in self.proof.points:
            for claim in (chain for chain in self.proof.chains if chain.goal is not None):
                altered = replace(scope, definitions=definitions, condition=claim.condition)
                with suppress(OutOfReach):
                    if gap_between(Evaluator(altered, point), claim.start, claim.goal):
                        return True
        return False

    def _applied(self, output: Output, function: Callable[..., Sym]) -> tuple[Sym, list[Sym]]:
        calls = note(output.annotation, CalledAt)
        arguments = [
            symbol_for(self.proof, f"{output.name} argument {number}", inputs, {})
            for number, inputs in enumerate(calls.arguments if calls else ())
        ]
        return function(*arguments), arguments

    def _as_function(self, results: list[tuple[Output, Sym]], point: Point) -> Function:
        """The derived result at a point, as a function that the judge can call."""

        def value_of(result: Sym, evaluate: Evaluator) -> Any:
            if isinstance(result, dict):
                return {key: value_of(item, evaluate) for key, item in result.items()}
            if isinstance(result, list | tuple):
                return [value_of(item, evaluate) for item in result]
            with mpmath.workdps(DIGITS):
                return evaluate.as_floats(result)

        def answer(output: Output, result: Sym) -> Any:
            evaluate = Evaluator(self.proof.scope, point)
            if not note(output.annotation, CalledAt):
                return value_of(result, evaluate)
            expression, symbols = self._applied(output, result)

            def function(*arguments: Any) -> Any:
                shaped = (np.reshape(x, (len(x), -1)) if np.ndim(x) else x for x in arguments)
                values = dict(zip(symbols, map(PRECISE.given, shaped), strict=True))
                return value_of(expression, evaluate.with_values(values))

            return function

        answers = [answer(*pair) for pair in results]
        if (varied := self._part.varied) is not None:
            return lambda *arguments: answers[0](arguments[varied])
        return lambda *_: answers if len(answers) > 1 else answers[0]


def _leaves(result: Any) -> Iterator[Sym]:
    if isinstance(result, dict | list | tuple):
        for item in result.values() if isinstance(result, dict) else result:
            yield from _leaves(item)
    else:
        yield result


def _moved(meaning: Sym) -> Sym:
    """Scaled and shifted, since either alone leaves some answers right."""
    if not is_matrix(meaning):
        return (9 * meaning + 1) / 8
    shift = sp.MatMul(ones(meaning.rows), sp.Transpose(ones(meaning.cols)))
    return sp.MatMul(sp.Rational(1, 8), sp.MatAdd(sp.MatMul(9, meaning), shift))


def _dullness(case: Case) -> tuple[bool, int]:
    sizes = case.sizes.values()
    return 1 in sizes, -len(set(sizes))
