"""Evaluates a typed expression in one world."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

import numpy as np

from checker.audit import calculus, chance
from checker.audit.functions import apply_function, density, power
from checker.audit.limits import MAX_ARRAY, Undefined, Unreadable
from checker.audit.tree import NONE, Node, walk
from checker.audit.world import Frame, Key, Value, World, scalar

_MAX_TERMS = 1000
_SERIES_TERMS = 160
_WORTH_KEEPING = ("pow", "sum", "apply", "int", "diff", "mean")
_COMPARISONS: dict[str, Callable[[Value, Value], Value]] = {
    "=": np.equal, "≠": np.not_equal, "<": np.less, ">": np.greater,
    "≤": np.less_equal, "≥": np.greater_equal,
}  # fmt: skip


class Evaluator:
    def __init__(self, world: World) -> None:
        self.world = world
        self._indices: dict[int, list[str]] = {}
        self._known: dict[tuple[int | None, ...], Value] = {}

    def __call__(self, node: Node, frame: Frame) -> Value:
        is_plain = not frame.values and frame.seen is None
        if not (frame.indices and is_plain and node.op in _WORTH_KEEPING):
            return self._counted(node, frame)
        # Inside a sum, what does not depend on its index is worked out once.
        if id(node) not in self._indices:
            self._indices[id(node)] = sorted({n.name for n in walk(node) if n.op == "index"})
        key = (id(node), *map(frame.indices.get, self._indices[id(node)]))
        if key not in self._known:
            self._known[key] = self._counted(node, frame)
        return self._known[key]

    def _counted(self, node: Node, frame: Frame) -> Value:
        value = self._evaluate(node, frame)
        self.world.budget.spend(1 + value.size / 1500)
        if value.size > MAX_ARRAY:
            raise Unreadable("the step is too large to evaluate")
        return value

    def key(self, leaf: Node, frame: Frame) -> Key:
        return leaf.name, tuple(self.integer(index, frame) for index in leaf.args)

    def integer(self, node: Node, frame: Frame) -> int:
        if node.op == "index":
            return frame.indices.get(node.name, self.world.indices.get(node.name, 1))
        value = self(node, frame)
        if value.size != 1 or not math.isfinite(value.item()) or value.item() % 1:
            raise Undefined
        return int(value.item())

    def _evaluate(self, node: Node, frame: Frame) -> Value:
        world = self.world
        match node.op:
            case "leaf":
                return self._leaf(self.key(node, frame), frame)
            case "num":
                return scalar(float(node.name))
            case "index":
                return scalar(self.integer(node, frame))
            case "size":
                return scalar(world.sizes[world.named[node.name]])
            case "extent":
                return scalar(world.sizes[int(node.name)])
            case "constant":
                return scalar(math.pi if node.name == "π" else math.e)
            case "const" | "infty":
                return scalar(0 if node.op == "const" else math.inf)
            case "eye" | "ones" | "zeros":
                rows, columns = (world.sizes[int(axis)] for axis in node.name.split())
                is_eye = node.op == "eye"
                return (
                    np.eye(rows) if is_eye else np.full((rows, columns), float(node.op == "ones"))
                )
            case "sum" | "prod":
                return self._range(node, frame)
            case "rows":
                count = self.integer(node.args[1], frame)
                frames = (_with_index(frame, node.args[0], n + 1) for n in range(count))
                rows_ = np.broadcast_arrays(*(self(node.args[2], inner) for inner in frames))
                return np.concatenate(rows_, axis=-1).swapaxes(-1, -2)
            case "entry":
                whole = self(node.args[0], frame)
                row, column = self.position(node, whole.shape[-2:], frame)
                return whole[..., row : row + 1, column : column + 1]
            case "matrix":
                return _blocks([[self(cell, frame) for cell in row.args] for row in node.args])
            case "apply":
                return self._unknown_function(node, frame)
            case "diff":
                return calculus.derivative(self, node, frame)
            case "int" | "between":
                return calculus.integral(self, node, frame)
            case "prob" | "total" | "mean":
                return chance.evaluate(self, node, frame)
        return _combine(node, [self(part, frame) for part in node.args])

    def position(self, entry: Node, shape: tuple[int, ...], frame: Frame) -> tuple[int, ...]:
        places = [self.integer(index, frame) for index in entry.args[1:]]
        first = 1 - self.world.is_zero_based
        if not all(first <= place <= size for place, size in zip(places, shape, strict=True)):
            raise Undefined
        return tuple((place - 1) % size for place, size in zip(places, shape, strict=True))

    def _leaf(self, key: Key, frame: Frame) -> Value:
        if key in frame.values:
            return frame.values[key]
        if frame.seen is not None:
            frame.seen[key] = None
        value = self.world.value(key)
        if frame.drift is None:
            return value
        if "orthonormal" in self.world.leaves[key[0]].traits.flags:
            turn = self.world.noise((key[0], "drift"), len(value), len(value))
            return np.asarray(value + frame.drift * ((turn - turn.T) @ value))
        return np.asarray(value + frame.drift * self.world.noise((key, "drift"), *value.shape))

    def _range(self, node: Node, frame: Frame) -> Value:
        index, low, high, condition, body = node.args
        first, is_series = self.integer(low, frame), high.op == "infty"
        last = first + _SERIES_TERMS if is_series else self.integer(high, frame)
        if last - first > _MAX_TERMS:
            raise Unreadable("the sum has too many terms")
        total, small_terms = scalar(float(node.op == "prod")), 0
        for value in range(first, last + 1):
            self.world.budget.spend(1)
            inner = _with_index(frame, index, value)
            if condition != NONE and not self(condition, inner).all():
                continue
            term = self(body, inner)
            total = total * term if node.op == "prod" else total + term
            if is_series:
                is_small = np.abs(term).max() <= 1e-15 * np.abs(total).max() > 0
                small_terms = small_terms + 1 if is_small else 0
                if small_terms > 3:
                    return total
        if is_series:
            raise Undefined
        return total

    def _unknown_function(self, node: Node, frame: Frame) -> Value:
        """Smooth, positive if scalar, and decaying so that it can be integrated."""
        label = (node.name, self.key(node.args[0], frame)[1])
        rows, columns = self.world.shape(node.name)
        phase, spread = self.world.noise(label, rows, columns), scalar(0)
        for place, part in enumerate(node.args[1:]):
            value = self(part, frame)
            flat = value.reshape(*value.shape[:-2], 1, -1)
            mixed = flat @ self.world.noise((label, place), flat.shape[-1], rows * columns)
            phase = phase + mixed.reshape(*value.shape[:-2], rows, columns)
            spread = spread + (flat**2).sum(axis=-1, keepdims=True)
        shape = np.exp(np.sin(phase) / 2) if rows * columns == 1 else np.sin(2 * phase)
        return np.asarray(shape * np.exp(-spread / 16))


def _with_index(frame: Frame, index: Node, value: int) -> Frame:
    return replace(frame, indices=frame.indices | {index.name: value})


def _blocks(rows: list[list[Value]]) -> Value:
    batch = np.broadcast_shapes(*(cell.shape[:-2] for row in rows for cell in row))
    return np.block([[np.broadcast_to(c, batch + c.shape[-2:]) for c in row] for row in rows])


def _combine(node: Node, parts: list[Value]) -> Value:
    batches = [part.shape[:-2] for part in parts if part.ndim > 2]
    if len(batches) > 1 and math.prod(np.broadcast_shapes(*batches)) > MAX_ARRAY:
        raise Unreadable("the step is too large to evaluate")
    first = parts[0]
    match node.op:
        case "add":
            return reduce(np.add, parts)
        case "mul" | "hadamard" | "dot":
            return reduce(np.multiply, parts)
        case "matmul":
            return np.asarray(first @ parts[1])
        case "neg":
            return -first
        case "div":
            return np.asarray(first / parts[1])
        case "T":
            return first.swapaxes(-1, -2)
        case "pow":
            return power(first, parts[1])
        case "inner":
            return np.asarray((first * parts[1]).sum(axis=(-1, -2), keepdims=True))
        case "compare":
            return 1.0 * _COMPARISONS[node.name](first, parts[1])
        case "dist":
            return density(node.name, *parts)
        case "abs" | "norm":
            return apply_function(f"{node.op}{node.name}", parts)
        case "fn":
            return apply_function(node.name, parts)
    raise Unreadable(f"cannot evaluate {node.op}")
