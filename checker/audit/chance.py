"""Evaluates probabilities and expectations.

An unknown distribution is a random mixture of products. That is one joint table over any number
of variables, whose marginals agree without its ever being written out.
"""

import math
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from checker.audit import calculus
from checker.audit.functions import density
from checker.audit.limits import Undefined, Unreadable
from checker.audit.traits import stem
from checker.audit.tree import NONE, Node
from checker.audit.world import Frame, Key, Value, World, scalar

if TYPE_CHECKING:
    from checker.audit.evaluation import Evaluator

_COMPONENTS = 3
_MAX_POINTS = 70_000
_SUPPORTS = {"Gam": (0, math.inf), "Exp": (0, math.inf), "Beta": (0, 1)}
# Mean 0 and variance 1, but skewed, so that nothing that only a Gaussian has is confirmed.
_SKEWED = np.array([-0.5, 2.0]), np.array([0.8, 0.2])
_hermite = cache(np.polynomial.hermite_e.hermegauss)
States = dict[Key, Value]


def evaluate(evaluator: "Evaluator", node: Node, frame: Frame) -> Value:
    if node.op == "mean":
        return _mean(evaluator, node, frame)
    if node.op == "prob":
        targets, given = (_states(evaluator, listed, frame) for listed in node.args)
        return _conditional(evaluator.world, node.name, targets, given, frame)
    key = evaluator.key(node.args[0], frame)
    states = np.arange(_count(evaluator.world, key))
    inner = _at_states(evaluator.world, {key: states}, frame)
    return np.asarray(frame.gathered(evaluator(node.args[1], inner), len(states)).sum(axis=0))


def _count(world: World, key: Key) -> int:
    return world.sizes[world.states[key[0]]]


def _at_states(world: World, states: States, frame: Frame) -> Frame:
    values, laid_out = dict(frame.values), dict(frame.states)
    for key, chosen in states.items():
        outcomes = np.stack([world.variant(key, n) for n in range(_count(world, key))])
        if "binary" in world.leaves[key[0]].traits.flags:
            outcomes = np.arange(len(outcomes)).reshape(-1, 1, 1) % 2 * 1.0
        values[key] = frame.spread(outcomes[chosen])
        laid_out[key] = frame.spread(chosen.reshape(-1, 1, 1))
    if math.prod(np.broadcast_shapes(*(s.shape for s in laid_out.values()))) > _MAX_POINTS:
        raise Unreadable("the table is too large")
    return replace(frame, values=values, states=laid_out, depth=frame.depth + 1)


def _states(evaluator: "Evaluator", listed: Node, frame: Frame) -> States:
    world, states = evaluator.world, States()
    for leaf, value in (event.args for event in listed.args):
        key = evaluator.key(leaf, frame)
        usual = int(stem(leaf.name) in world.redrawn)
        if value != NONE:
            state = 1 - usual if value.op == "other" else evaluator.integer(value, frame)
            if not 0 <= state < _count(world, key):
                raise Undefined
            states[key] = np.array([[state]])
        elif key in frame.states:
            states[key] = frame.states[key]
        elif key in frame.values and key not in world.parameters:
            raise Unreadable("an unknown density has a continuous variable")
        else:
            evaluator(leaf, frame)
            states[key] = np.array([[usual]])
    return states


def _conditional(world: World, name: str, targets: States, given: States, frame: Frame) -> Value:
    tilt = scalar(0)
    for key in world.parameters:
        value = frame.values.get(key, world.value(key))
        tilt = tilt + (value * world.noise((key, "tilt"), *value.shape[-2:])).sum(
            axis=(-1, -2), keepdims=True
        )
    given = {key: state for key, state in given.items() if key not in world.parameters}
    return np.asarray(_joint(world, name, given | targets, tilt) / _joint(world, name, given, tilt))


def _joint(world: World, name: str, states: States, tilt: Value) -> Value:
    total = scalar(0)
    for component in range(1 if world.is_independent else _COMPONENTS):
        share = scalar(component + 2.0)
        for key, state in states.items():
            world.budget.spend(3)
            level, slope = world.noise((name, component, key), 2, _count(world, key))
            odds = np.exp(1.5 * level + slope * tilt[..., None])
            chosen = np.exp(1.5 * level[state] + slope[state] * tilt)
            share = share * chosen / odds.sum(axis=-1)
        total = total + share
    return total


def _mean(evaluator: "Evaluator", node: Node, frame: Frame) -> Value:
    over, given, body = node.args
    world = evaluator.world
    laws = {part.args[0].name: part for part in over.args}
    frame = replace(
        frame,
        values={key: value for key, value in frame.values.items() if key[0] not in laws},
        states={key: state for key, state in frame.states.items() if key[0] not in laws},
    )
    seen: dict[Key, None] = {}
    constant = evaluator(body, replace(frame, seen=seen))
    keys = [key for key in seen if key[0] in laws]
    if frame.seen is not None:
        frame.seen.update({key: None for key in seen if key[0] not in laws})
    if not keys:
        return constant
    if all(laws[key[0]].op == "state" for key in keys):
        counts = [_count(world, key) for key in keys]
        states = dict(zip(keys, _grid(counts), strict=True))
        inner = _at_states(world, states, frame)
        targets = {key: inner.states[key] for key in keys}
        weights = _conditional(world, node.name, targets, _states(evaluator, given, frame), frame)
        terms = frame.gathered(evaluator(body, inner) * weights, math.prod(counts))
        return np.asarray(terms.sum(axis=0))
    fine, coarse = (_by_quadrature(evaluator, body, keys, laws, frame, less) for less in (0, 1))
    return np.where(np.abs(fine - coarse) <= 1e-6 * np.abs(fine).max() + 1e-12, fine, np.nan)


def _grid(counts: list[int]) -> list[Value]:
    if math.prod(counts) > _MAX_POINTS:
        raise Unreadable("the expectation is over too many variables")
    return list(np.indices(counts).reshape(len(counts), -1))


def _by_quadrature(
    evaluator: "Evaluator",
    body: Node,
    keys: list[Key],
    laws: dict[str, Node],
    frame: Frame,
    less: int,
) -> Value:
    size = sum(evaluator.world.shape(key[0])[0] for key in keys)
    order = {1: 60, 2: 20, 3: 8, 4: 6, 5: 4, 6: 4}.get(size, 3)
    order -= less * max(1, order // 4)
    rules = [_rule(evaluator, key, laws[key[0]], frame, order, less) for key in keys]
    values, weights = dict(frame.values), scalar(1)
    choices = _grid([len(points) for points, _ in rules])
    for key, (points, own), chosen in zip(keys, rules, choices, strict=True):
        values[key], weights = points[chosen], weights * own[chosen]
    inner = replace(frame, values=values, depth=frame.depth + 1)
    terms = frame.gathered(evaluator(body, inner) * weights, len(choices[0]))
    terms = np.where(np.isfinite(terms) | (weights > 1e-13), terms, 0)
    total = terms.sum(axis=0)
    return np.where(np.abs(total) < 1e-11 * np.abs(terms).sum(axis=0), 0, total)


def _rule(
    evaluator: "Evaluator", key: Key, law: Node, frame: Frame, order: int, less: int
) -> tuple[Value, Value]:
    """Points and weights for one random variable."""
    world = evaluator.world
    if law.op == "state":
        points = np.stack([world.variant(key, n) for n in range(2)])
        return frame.spread(points), frame.spread(np.array([0.3, 0.7]).reshape(2, 1, 1))
    named = {
        i.name: value for i, value in zip(law.args[0].args, key[1], strict=True) if i.op == "index"
    }
    own = replace(frame, indices=frame.indices | named)
    parameters = [evaluator(part, own) for part in law.args[1:]]
    if law.name in ("N", "Moments"):
        size = world.shape(key[0])[0]
        line, masses = _hermite(order) if law.name == "N" else _SKEWED
        chosen = np.stack(_grid([len(line)] * size), axis=-1)
        mean, spread = parameters
        root = np.linalg.cholesky(spread * np.eye(size) if spread.shape[-1] == 1 else spread)
        weights = (masses / masses.sum())[chosen].prod(axis=-1).reshape(-1, 1, 1)
        return mean + root @ frame.spread(line[chosen][..., None]), frame.spread(weights)
    if law.name in ("Bern", "Bin", "Poi"):
        points = frame.spread(
            np.arange(2.0 if law.name == "Bern" else 60 - 10 * less).reshape(-1, 1, 1)
        )
        return points, density(law.name, points, *parameters)
    if law.name == "Dir":
        raise Unreadable("expectations under a Dirichlet law are not evaluated")
    ends = (
        parameters
        if law.name == "U"
        else map(scalar, _SUPPORTS.get(law.name, (-math.inf, math.inf)))
    )
    low, high = ends
    points, widths = calculus.rule(low, high, frame, 241 - 60 * less)
    weights = np.nan_to_num(density(law.name, points, *parameters) * widths, posinf=0)
    if np.abs(weights.sum(axis=0) - 1).max() > 1e-7:
        raise Undefined
    return points, weights
