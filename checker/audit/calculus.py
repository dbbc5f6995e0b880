"""Derivatives by finite differences, and integrals by rules that estimate their own error."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from checker.audit.limits import MAX_ARRAY, Undefined, Unreadable
from checker.audit.tree import NONE, Node
from checker.audit.world import Frame, Value, scalar

if TYPE_CHECKING:
    from checker.audit.evaluation import Evaluator

_STEP = 2e-3
_OFFSETS = np.array([-3.0, -2, -1, 1, 2, 3]) * _STEP
_STENCIL = np.array([-1.0, 9, -45, 45, -9, 1]) / (60 * _STEP)
# The error of a rule is far below its difference from the rule with half the points.
_AGREEMENT = 3e-5
Integrand = Callable[[Value], Value]


def derivative(evaluate: "Evaluator", node: Node, frame: Frame) -> Value:
    target, body, point = node.args
    leaf = target if target.op == "leaf" else target.args[0]
    key, centre = evaluate.key(leaf, frame), evaluate(leaf if point == NONE else point, frame)
    shape = centre.shape[-2:]
    directions = np.eye(math.prod(shape)).reshape(-1, *shape)
    if target.op == "entry":
        row, column = evaluate.position(target, shape, frame)
        directions = directions[[row * shape[1] + column]]
    moves = frame.spread((_OFFSETS[:, None, None, None] * directions).reshape(-1, *shape))
    _check_size(len(moves), frame)
    inner = replace(frame, values=frame.values | {key: centre + moves}, depth=frame.depth + 1)
    if node.name == "implicit":
        inner = replace(inner, drift=moves if frame.drift is None else frame.drift + moves)
    values = frame.gathered(evaluate(body, inner), len(moves))
    values = values.reshape(len(_OFFSETS), len(directions), *values.shape[1:])
    slopes = np.tensordot(_STENCIL, values, axes=1)
    # A kink or a pole within the stencil shows as disagreement with a shorter one.
    rough = (8 * (values[3] - values[2]) - (values[4] - values[1])) / (12 * _STEP)
    noise = 1e-11 * np.abs(values).max(axis=(0, 1)).max(axis=(-1, -2), keepdims=True)
    slopes = np.where(
        np.abs(slopes - rough) > 1e-5 * np.abs(slopes).max(axis=0) + noise, np.nan, slopes
    )
    slopes = np.moveaxis(np.where(np.abs(slopes) < noise, 0, slopes), 0, -1)
    if node.name == "gradient":
        return slopes.reshape(*slopes.shape[:-3], *shape)
    if node.name == "jacobian":
        return slopes.reshape(*slopes.shape[:-3], -1, len(directions))
    return slopes[..., 0]


def _check_size(count: int, frame: Frame) -> None:
    batch = np.broadcast_shapes(*(value.shape[:-2] for value in frame.values.values()))
    if count * math.prod(batch) > MAX_ARRAY / 4 or frame.depth > 5:
        raise Unreadable("too many integrals or derivatives are nested")


def integral(evaluate: "Evaluator", node: Node, frame: Frame) -> Value:
    leaf, low, high, body = node.args
    key = evaluate.key(leaf, frame)

    def integrand(points: Value) -> Value:
        _check_size(len(points), frame)
        inner = replace(frame, values=frame.values | {key: points}, depth=frame.depth + 1)
        return frame.gathered(evaluate(body, inner), len(points))

    if node.op == "between":
        ends = [np.clip(evaluate(end, frame), -200, 200) for end in (low, high)]
        first, last = (integrand(frame.gathered(end, 1))[0] for end in ends)
        return np.asarray(last - first)
    size = evaluate.world.shape(leaf.name)[0]
    if size > 2:
        raise Unreadable("the integral has too many dimensions")
    if size == 2:
        return _over_the_plane(integrand, frame)
    if low != NONE:
        return over_interval(integrand, evaluate(low, frame), evaluate(high, frame), frame)
    start, end = support(integrand, frame)
    return over_interval(integrand, scalar(start), scalar(end), frame)


def support(integrand: Integrand, frame: Frame) -> tuple[float, float]:
    """Where the formula has a value: the line, the positive half or the unit interval."""
    values = integrand(frame.spread(np.array([-0.7, 1.7]).reshape(-1, 1, 1)))
    below, above = (np.isnan(value).all() for value in values)
    return 0 if below else -math.inf, 1 if below and above else math.inf


def rule(low: Value, high: Value, frame: Frame, count: int = 401) -> tuple[Value, Value]:
    """Points and weights of the double-exponential rule, which bears singular ends."""
    has_low, has_high = np.isfinite(low).all(), np.isfinite(high).all()
    start, end = (-3.2, 3.2) if has_low and has_high else (-5.0, 5.0)
    if has_low != has_high:
        start, end = -5.0, 3.0
    t = frame.spread(np.linspace(start, end, count).reshape(-1, 1, 1))
    step = (end - start) / (count - 1)
    if has_low and has_high:
        t = t * 1.3 - 0.9
        step *= 1.3
        share = 1 / (1 + np.exp(-math.pi * np.sinh(t)))
        rest = 1 / (1 + np.exp(math.pi * np.sinh(t)))
        return low + (high - low) * share, (high - low) * step * math.pi * np.cosh(t) * share * rest
    if has_low or has_high:
        distance = np.exp(math.pi / 2 * np.sinh(t))
        weights = step * math.pi / 2 * np.cosh(t) * distance
        if (high if has_low else -low).min() < 0:
            raise Undefined
        return (low + distance if has_low else high - distance), weights
    if (low > high).any():
        raise Undefined
    inner = t + np.sinh(t) / 6
    return np.sinh(inner), step * np.cosh(inner) * (1 + np.cosh(t) / 6)


def over_interval(integrand: Integrand, low: Value, high: Value, frame: Frame) -> Value:
    points, weights = rule(low, high, frame)
    terms = integrand(points) * weights
    if not frame.depth and np.isinf(low).all() and np.isinf(high).all():
        # A second pass, centred where the first found the mass.
        mass = np.nan_to_num(np.abs(terms).sum(axis=(1, 2)), posinf=0)
        peak = int(np.clip(mass.argmax(), 1, len(mass) - 2))
        width = weights[peak] * mass.sum() / mass.max() / 2
        terms = integrand(points[peak] + width * points) * width * weights
    return checked_sum(terms)


def checked_sum(terms: Value) -> Value:
    """Overflow far out, as in ∞ × 0, is dropped if the terms had died away before it."""
    is_finite = np.isfinite(terms)
    terms = np.where(is_finite, terms, 0)
    scale = np.abs(terms).sum(axis=0)
    padded = np.pad(is_finite, [(1, 1)] + [(0, 0)] * (terms.ndim - 1))
    edges = np.where(padded[:-2] & padded[2:], 0, np.abs(terms)).max(axis=0)
    total = terms.sum(axis=0)
    largest = scale.max(axis=(-1, -2), keepdims=True)
    has_converged = (np.abs(total - 2 * terms[::2].sum(axis=0)) <= _AGREEMENT * largest) & (
        edges <= 1e-7 * largest
    )
    total = np.where(np.abs(total) < 1e-9 * scale, 0, total)
    return np.where(has_converged & (is_finite.mean(axis=0) > 0.2), total, np.nan)


def _over_the_plane(integrand: Integrand, frame: Frame) -> Value:
    """A trapezoid rule, moved and scaled to the mass that the previous pass found."""
    count = 41
    t = np.linspace(-2, 2, count)
    line, line_weights = 2.2 * np.sinh(t), 2.2 * np.cosh(t) * (t[1] - t[0])
    grid = frame.spread(np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2, 1))
    weights = frame.spread(np.outer(line_weights, line_weights).reshape(-1, 1, 1))
    centre, scale = np.zeros((2, 1)), np.eye(2)
    for _ in range(3):
        points = centre + scale @ grid
        terms = integrand(points) * weights * np.expand_dims(np.linalg.det(scale), (-2, -1))
        mass = np.abs(terms).sum(axis=(-1, -2), keepdims=True) + 1e-300
        mass = mass / mass.sum(axis=0)
        centre = (mass * points).sum(axis=0)
        offsets = points - centre
        spread = (mass * offsets * offsets.swapaxes(-1, -2)).sum(axis=0)
        if not np.isfinite(spread).all():
            raise Undefined
        scale = np.linalg.cholesky(spread + 1e-3 * scale @ scale.swapaxes(-1, -2))
    table = terms.reshape(count, count, *terms.shape[1:])
    total, size = terms.sum(axis=0), np.abs(terms).sum(axis=0).max(axis=(-1, -2), keepdims=True)
    rim = sum(np.abs(edge).sum(axis=0) for edge in (table[0], table[-1], table[:, 0], table[:, -1]))
    error = np.abs(total - 4 * table[::2, ::2].sum(axis=(0, 1)))
    total = np.where(np.abs(total) < 1e-9 * size, 0, total)
    return np.asarray(np.where((error <= _AGREEMENT * size) & (rim <= 1e-7 * size), total, np.nan))
