"""Compares the two sides of a step, under one reading, at random draws."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Literal

import numpy as np

from checker.audit.evaluation import Evaluator
from checker.audit.leaves import Leaves
from checker.audit.limits import Budget, Misfit, Undefined, Unreadable
from checker.audit.scope import Scope
from checker.audit.shapes import Shapes
from checker.audit.solving import satisfy
from checker.audit.traits import Glossary, stem
from checker.audit.tree import Node, free_letters, has, make, number, walk
from checker.audit.world import Frame, Value, World

Outcome = Literal["equal", "different", "mixed", "undefined"]
_DRAWS, _ATTEMPTS = 3, 9


@dataclass(frozen=True)
class Assumptions:
    glossary: Glossary
    kinds: dict[str, str] = field(default_factory=dict)
    by_rows: bool = False
    is_independent: bool = False


@dataclass
class Result:
    outcome: Outcome
    # The draws at which the sides differ, with the two values.
    failures: list[tuple[World, Value, Value]] = field(default_factory=list)


class Trial:
    """Any expression after the two sides is taken to be zero. May raise `Unreadable`."""

    def __init__(self, sides: list[Node], scope: Scope, given: Assumptions, budget: Budget) -> None:
        self.sides, self._given, self._budget = sides[:2], given, budget
        budget.spend(20 + 2 * sum(1 for _ in walk(*sides)))
        self.leaves = Leaves(sides, scope, given.glossary, given.kinds)
        self.shapes = Shapes(self.leaves, scope.events.spans, given.by_rows)
        self.misfit = ""
        try:
            self.left, self.right = self._typed(sides[:2])
            self._residuals = [self.shapes.of(residual)[0] for residual in sides[2:]]
        except Misfit as error:
            self.misfit = str(error)
            return
        laws = (
            law for n in walk(self.left, self.right) if n.op == "mean" for law in n.args[0].args
        )
        # The parameters of stated distributions, which are free to take any value.
        self.parameters = {n.name for law in laws if law.op == "dist" for n in walk(*law.args[1:])}
        letters = free_letters(make("list", *sides)) | set(self.leaves.dimensions.named)
        limits = [node for node in scope.inequalities[:20] if free_letters(node) <= letters]
        self._limits = [limit for node in limits if (limit := self._limit(node))]
        self._is_numerical = any(has(side, "int", "diff", "mean") for side in sides)
        self._may_be_tiny = any(n.op in ("dist", "prod") or n.name == "exp" for n in walk(*sides))

    def _typed(self, sides: list[Node]) -> tuple[Node, Node]:
        (left, first), (right, second) = map(self.shapes.of, sides)
        is_gradient = any(has(side, "diff") or side.name == "tuple" for side in sides)
        if is_gradient and (
            first[1] == 0 == second[0] != first[0] or first[0] == 0 == second[1] != first[1]
        ):
            right, second = make("T", right), second[::-1]
        both, _ = self.shapes.added([(left, first), (right, second)])
        return both.args[0], both.args[1]

    def _limit(self, inequality: Node) -> Node | None:
        if any(
            n.op in ("sub", "call", "T", "sum", "prob") or n.name[:1] == "!"
            for n in walk(inequality)
        ):
            return None
        try:
            return self.shapes.scalar(inequality)
        except Unreadable:
            return None

    def _identity_links(self) -> list[dict[int, int]]:
        """The I of |βI| touches nothing that gives its size, so it may have any in the step."""
        dimensions = self.leaves.dimensions
        shapes = (leaf.shape for leaf in self.leaves.by_name.values())
        axes = {dimensions.find(axis) for shape in shapes for axis in shape} - {0}
        roots = {*map(dimensions.find, self.shapes.identities)} - axes
        loose = sorted(filter(dimensions.is_free, roots))[:3]
        targets = [*sorted(axes)[:2], *loose[:1]]
        choices = [dict(zip(loose, c, strict=True)) for c in product(targets, repeat=len(loose))]
        return sorted(choices, key=lambda choice: len(set(choice.values())))

    def _letter_links(self) -> list[dict[int, int]]:
        """A letter such as D that nothing ties down may be any of the unnamed dimensions."""
        dimensions = self.leaves.dimensions
        axes = {dimensions.find(axis) for axis in self._used()}
        spans = {
            n.name
            for r in walk(self.left, self.right)
            if r.op in ("sum", "prod")
            for n in walk(r.args[2])
        }
        named = {n.name for n in walk(self.left, self.right) if n.op == "size"}
        loose = [
            name for name in sorted(named) if dimensions.find(dimensions.named[name]) not in axes
        ]
        loose = [name for name in loose if name not in spans][:2]
        unnamed = [axis for axis in sorted(axes) if axis and not dimensions.is_named(axis)][:3]
        if not loose or not unnamed:
            return [{}]
        choices = product([*unnamed, 0], repeat=len(loose))
        return [
            {dimensions.named[n]: axis for n, axis in zip(loose, choice, strict=True) if axis}
            for choice in choices
        ]

    def _used(self) -> set[int]:
        shapes = (axis for leaf in self.leaves.by_name.values() for axis in leaf.shape)
        return {*shapes, *self.shapes.used, *self.shapes.operators.states.values()}

    def _world(self, seed: int, links: dict[int, int], coincide: bool) -> World:
        dimensions = self.leaves.dimensions
        sizes = dimensions.sizes(seed, links, self._used())
        free = sorted(self.shapes.free_indices)
        indices = {
            name: 1 if coincide else 1 + (place + seed) % 2 for place, name in enumerate(free)
        }
        world = World(
            seed,
            self.leaves.by_name,
            sizes,
            dimensions.named,
            self.shapes.operators.states,
            self._budget,
            indices,
            self.leaves.is_zero_based,
            self._given.is_independent,
        )
        derivatives = (n for n in walk(self.left, self.right) if n.op == "diff" and has(n, "prob"))
        world.parameters = sorted(
            {(n.args[0].name, ()) for n in derivatives if n.args[0].op == "leaf"}
        )
        return world

    def _require_limits(self, world: World) -> None:
        if not all(Evaluator(world)(limit, Frame()).all() for limit in self._limits):
            raise Undefined

    def values(self, world: World) -> tuple[Value, Value]:
        evaluate = Evaluator(world)
        try:
            self._require_limits(world)
            left, right = evaluate(self.left, Frame()), evaluate(self.right, Frame())
            if not (np.isfinite(left).all() and np.isfinite(right).all()):
                raise Undefined
        except (np.linalg.LinAlgError, OverflowError):
            raise Undefined from None
        return left, right

    def run(self, varied: str = "", by_ratio: bool = False, hasty: bool = False) -> Result:
        """With `varied`, the sides need only keep their difference or ratio as it changes.

        With `hasty`, one failure is enough: only a step that holds is of interest.
        """
        results: list[Result] = []
        for identities, letters in product(self._identity_links(), self._letter_links()):
            links = identities | letters
            results.append(self._draws(links, varied, by_ratio, hasty or bool(results)))
            if results[-1].outcome in ("equal", "undefined"):
                return results[-1]
        return next((r for r in results if r.outcome != "different"), results[0])

    def _draws(self, links: dict[int, int], varied: str, by_ratio: bool, hasty: bool) -> Result:
        result, agreed, tried = Result("undefined"), 0, 0
        has_cases = len(self.shapes.free_indices) > 1
        # With roots and absolute values, signs matter.
        is_real = any("real" in leaf.traits.flags for leaf in self.leaves.by_name.values())
        has_kink = any(
            n.op == "abs" or (n.op == "pow" and n.args[1].op == "div") for n in walk(*self.sides)
        )
        wanted = 2 * _DRAWS if is_real and has_kink else _DRAWS
        for seed in range(_ATTEMPTS * (4 if self._limits else 1)):
            is_costly = self._residuals or (self._is_numerical and not self._limits)
            if tried >= (2 if hasty else 5) and is_costly and not (agreed or result.failures):
                break
            done = agreed + len(result.failures)
            world = self._world(seed, links, has_cases and done == 2 and seed < 6)
            try:
                self._require_limits(world)
                tried += 1
                if self._residuals:
                    satisfy(world, self._residuals, self.shapes.free_indices)
                left, right = self.values(world)
                if varied:
                    other = replace(world, redrawn=frozenset(varied.split()), values={})
                    moved = zip((left, right), self.values(other), strict=True)
                    left, right = (a / b if by_ratio else a - b for a, b in moved)
                agrees = self._agree(left, right, bool(varied))
            except (Undefined, np.linalg.LinAlgError):
                continue
            agreed += agrees
            result.failures += [] if agrees else [(world, left, right)]
            if hasty and not agreed:
                return Result("different", result.failures)
            if len(result.failures) >= 2 or done + 1 >= wanted:
                if not result.failures:
                    return Result("equal")
                result.outcome = (
                    "mixed" if agreed and (has_cases or len(result.failures) < 2) else "different"
                )
                if result.outcome == "different" or has_cases or done >= 4:
                    return result
        return result

    def _agree(self, left: Value, right: Value, is_change: bool) -> bool:
        gap, size = np.abs(left - right).max(), max(np.abs(left).max(), np.abs(right).max())
        tolerance = 2e-6 if self._is_numerical else 1e-8
        is_zero = number(0) in (self.left, self.right)
        if gap <= tolerance * size or (
            size < tolerance and (is_zero or is_change or not self._may_be_tiny)
        ):
            return True
        if not gap > 100 * tolerance * size or size < 1e-13:
            raise Undefined
        return False

    def symbols(self, side: Node) -> set[str]:
        """The quantities that a typed side is made of, leaving out what it binds."""
        if side.op in ("leaf", "size"):
            return {side.name}
        if side.op == "prob":
            return {f"{side.name}(…)"}
        found = set[str]().union(*map(self.symbols, side.args))
        if side.op == "apply":
            found.add(side.name)
        if side.op in ("int", "total") or (side.op == "diff" and side.args[2].op != "none"):
            found.discard(side.args[0].name)
        if side.op == "mean":
            found -= {part.args[0].name for part in side.args[0].args if part.op == "dist"}
        return found

    def letters(self) -> set[str]:
        return {stem(name).removesuffix("()") for name in self.leaves.by_name}
