"""Watches a property test judge a spoilt answer, to see whether it works out a right one itself."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from checker.judging.attempts import hold_to_properties, read_answer, run_here, split_outputs
from checker.judging.judge import Judge
from checker.model.cases import Case
from checker.model.part import Part
from checker.numeric.comparison import STANDARD_ERRORS, is_close
from checker.runtime.plain import Sampled

# The largest cases, where a right answer is least likely to turn up by chance.
_CASES = 6
_MEMBERS = 5
_WATCHED = (
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Lambda, ast.BinOp, ast.UnaryOp),
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp),
)


@dataclass(frozen=True)
class _Trial:
    case: Case
    right: Any
    pieces: list[Any]
    # The values that each expression took, by its source.
    seen: dict[str, list[Any]]


def giveaway(
    judge: Judge, source: str, tests: Sequence[str], others: Sequence[Part] = ()
) -> str | None:
    """An expression of `source` that yields a right answer, or a piece of one, in every trial.

    The answers of `others` count too, where they take some of the same inputs.
    """
    assert judge.part.solve
    cases = [case for case, _ in judge.marked[-_CASES:]]
    answers = [run_here(judge.part.solve, case) for case in cases]
    for is_shortened in (False, True):
        trials = []
        for case, right in zip(cases, answers, strict=True):
            wrong = _spoilt(right, is_shortened, np.random.default_rng(0))
            if not _passes(judge, wrong, case):
                seen = _watch(judge, source, tests, wrong, case)
                trials.append(_Trial(case, right, _telling_pieces(right, case, others), seen))
        for expression in trials[-1].seen if trials else ():
            if all(_gives_away(judge, trial, expression) for trial in reversed(trials)):
                return expression
    return None


def _gives_away(judge: Judge, trial: _Trial, expression: str) -> bool:
    if not (values := trial.seen.get(expression)):
        return False
    if any(_resembles(value, piece) for value in values for piece in trial.pieces):
        return True
    if _is_answer(judge, trial, last := values[-1]):
        return True
    if not isinstance(last, list | set | frozenset) or not last:
        return False
    members = islice(last, _MEMBERS)
    return _is_answer(judge, trial, list(last)) or all(_is_answer(judge, trial, m) for m in members)


def _is_answer(judge: Judge, trial: _Trial, value: Any) -> bool:
    """As the whole answer, or as one output of it."""
    outputs = split_outputs(judge.part, trial.right)
    mixed = [(*outputs[:n], value, *outputs[n + 1 :]) for n in range(len(outputs))]
    for answer in [value, *mixed] if len(outputs) > 1 else [value]:
        # A function of one varied input is pasted as it is.
        is_pasted = judge.part.varied is not None
        pasted: Any = answer if is_pasted else lambda *_, answer=answer: answer
        if _passes(judge, run_here(pasted, trial.case), trial.case):
            return True
    return False


def _passes(judge: Judge, answer: Any, case: Case) -> bool:
    attempt = judge.attempt(answer, case, {})
    return attempt.is_right and all(abs(d.score) < STANDARD_ERRORS for d in attempt.deviations)


def _telling_pieces(right: Any, case: Case, others: Sequence[Part]) -> list[Any]:
    answers = [right]
    for other in others:
        if other.solve and other.signature.keys() <= case.inputs.keys():
            inputs = {name: case.inputs[name] for name in other.signature}
            answers.append(run_here(other.solve, replace(case, inputs=inputs, probes={})))
    pieces = (piece for answer in answers for piece in _pieces(answer))
    return [p for p in pieces if not any(_resembles(x, p) for x in case.inputs.values())]


def _pieces(answer: Any) -> Iterator[Any]:
    """The numbers and arrays in it that no test would come upon by chance."""
    if isinstance(answer, float | np.ndarray):
        if np.isfinite(answer).all() and np.any(np.round(answer, 2) != answer):
            yield np.asarray(answer)
    elif isinstance(answer, Sampled):
        yield from _pieces(answer.values)
    elif isinstance(answer, list | tuple | dict):
        for item in answer.values() if isinstance(answer, dict) else answer:
            yield from _pieces(item)
        with suppress(TypeError, ValueError):
            yield from _pieces(np.array(answer, dtype=float))


def _resembles(value: Any, piece: Any) -> bool:
    """Equal but for signs, order and, in an array, scale."""
    if not isinstance(value, float | np.ndarray) or np.size(value) != piece.size:
        return False
    if np.asarray(value).dtype.kind != "f":
        return False
    ours, its = (np.sort(np.abs(x), axis=None) for x in (value, piece))
    has_proportions = len(np.unique(its[its > 0])) > 1 and 0 < ours[-1] < np.inf
    return is_close(ours * (its[-1] / ours[-1] if has_proportions else 1), its)


def _spoilt(value: Any, is_shortened: bool, rng: np.random.Generator) -> Any:
    """Other numbers in the same form. Labels are changed, or else each collection loses an item."""
    match value:
        case float() | np.ndarray():
            noise = rng.normal(size=np.shape(value))
            return noise if np.ndim(value) else float(noise)
        case Sampled(values):
            return Sampled(_spoilt(values, is_shortened, rng))
        case dict():
            return {key: _spoilt(item, is_shortened, rng) for key, item in value.items()}
        case list() | tuple() | frozenset():
            items = [_spoilt(item, is_shortened, rng) for item in value]
            return type(value)(items[:-1] if is_shortened and type(value) is not tuple else items)
        case bool():
            return not value
        case int() | str() if not is_shortened:
            return value + ("′" if isinstance(value, str) else 1)  # type: ignore[operator]
    return value


def _watch(
    judge: Judge, source: str, tests: Sequence[str], answer: Any, case: Case
) -> dict[str, list[Any]]:
    seen: dict[str, list[Any]] = defaultdict(list)
    given: list[Any] = []

    def note(expression: str, value: Any) -> Any:
        seen[expression].append(value)
        return value

    namespace: dict[str, Any] = {"__name__": __name__, "_note_": note}
    tree = ast.fix_missing_locations(_Watched().visit(ast.parse(source)))
    exec(compile(tree, "<watched>", "exec"), namespace)
    hold_to_properties(
        judge.part, read_answer(judge.part, answer), case, [namespace[t] for t in tests]
    )
    # What the test is handed is data for this case alone, and no working of its own.
    for name in (*case.inputs, *case.context):
        given += seen.get(name, [])[:1]
    return {
        expression: [value for value in values if not any(value is item for item in given)]
        for expression, values in seen.items()
    }


class _Watched(ast.NodeTransformer):
    """Notes each value, and goes on past each rejection and error."""

    def __init__(self) -> None:
        self._is_in_while = False

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern) or (isinstance(node, ast.AnnAssign) and not node.value):
            return node
        source, was_in_while = ast.unparse(node), self._is_in_while
        self._is_in_while |= isinstance(node, ast.While)
        self.generic_visit(node)
        self._is_in_while = was_in_while
        if isinstance(node, _WATCHED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return ast.Call(ast.Name("_note_", ast.Load()), [ast.Constant(source), node], [])
        # Going on past an error there might never end.
        if isinstance(node, ast.stmt) and not self._is_in_while:
            handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
            return ast.Try([node], [handler], [], [])
        return node
