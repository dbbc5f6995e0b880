"""Tests the inputs: does the judge reject each small change to a solution?"""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, FunctionType

from checker.judging.judge import Judge
from checker.model.cases import derived_seed
from checker.model.course import Exercise
from checker.model.helpers import with_helpers
from checker.model.part import Part
from checker.time_limit import holds_within
from checker.verifying.mutations import mutations_of

# A mutant that passes is tried on this many more seeds, to see whether it is wrong at all.
FURTHER_SEEDS = 10
_SECONDS_A_SEED = 2.0


@dataclass(frozen=True)
class Mutant:
    function: FunctionType
    code: CodeType
    description: str

    @contextmanager
    def in_place(self) -> Iterator[None]:
        original, self.function.__code__ = self.function.__code__, self.code
        try:
            yield
        finally:
            self.function.__code__ = original


@dataclass
class Survivors:
    """`missed` mutants passed here but fail on another seed; `harmless` ones passed on all."""

    rejected: int = 0
    missed: list[str] = field(default_factory=list)
    harmless: list[str] = field(default_factory=list)


def try_mutants(exercise: Exercise, seed: int) -> Survivors:
    survivors = Survivors()
    for part in exercise.solved_parts():
        _try_part(exercise, part, seed, survivors)
    return survivors


def _try_part(exercise: Exercise, part: Part, seed: int, survivors: Survivors) -> None:
    @cache
    def judge(number: int) -> Judge:
        return Judge(exercise, part, derived_seed(seed, "mutants", number))

    for mutant in (m for function in with_helpers(part.solve) for m in mutants_of(function)):
        if not _passes(mutant, judge(0)):
            survivors.rejected += 1
            continue
        is_harmless = all(_passes(mutant, judge(n)) for n in range(1, FURTHER_SEEDS + 1))
        group = survivors.harmless if is_harmless else survivors.missed
        group.append(f"{part.name}: {mutant.description}")


def _passes(mutant: Mutant, judge: Judge) -> bool:
    solution = with_helpers(judge.part.solve)[0]
    with mutant.in_place():
        return holds_within(
            max(_SECONDS_A_SEED, judge.part.seconds or 0), lambda: judge.accepts(solution)
        )


@cache
def mutants_of(function: FunctionType) -> list[Mutant]:
    if function.__closure__ or function.__name__ == "<lambda>":
        return []
    lines, first_line = inspect.getsourcelines(function)
    definition = ast.parse(textwrap.dedent("".join(lines))).body[0]
    assert isinstance(definition, ast.FunctionDef)
    place = function.__module__.partition(".")[2].replace(".", "/")
    mutants = []
    for node in (node for statement in definition.body for node in ast.walk(statement)):
        for kind, replacement in mutations_of(node):
            # The memo makes the copy take the replacement where the node was.
            changed = deepcopy(definition, {id(node): replacement})
            line = first_line + getattr(node, "lineno", 1) - 1
            change = f"`{ast.unparse(node)}` → `{ast.unparse(replacement)}`"
            mutants.append(Mutant(function, _code(changed), f"{place}.py:{line}, {kind}, {change}"))
    return mutants


def _code(definition: ast.FunctionDef) -> CodeType:
    module = compile(ast.unparse(ast.fix_missing_locations(definition)), "<mutant>", "exec")
    codes = (constant for constant in module.co_consts if isinstance(constant, CodeType))
    return next(code for code in codes if code.co_name == definition.name)
