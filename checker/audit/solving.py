"""Moves a draw to the nearest values at which stated equations hold, by Gauss-Newton steps."""

from dataclasses import replace
from itertools import product

import numpy as np

from checker.audit.evaluation import Evaluator
from checker.audit.limits import Undefined
from checker.audit.tree import Node, walk
from checker.audit.world import Frame, Key, Value, World

_ITERATIONS = 14
_NUDGE = 1e-7
_MAX_UNKNOWNS = 80
# Moving these would break what is known about them.
_HELD = {"definite", "symmetric", "diagonal", "orthogonal", "skew", "lower", "upper", "unit"}
_HELD |= {"simplex", "binary", "sign", "integer", "orthonormal"}


def satisfy(world: World, residuals: list[Node], ranges: dict[str, int]) -> None:
    """Each residual is brought to zero, for every value of its free indices."""
    evaluate = Evaluator(world)
    instances = []
    for residual in residuals:
        names = sorted({n.name for n in walk(residual) if n.op == "index"} & set(ranges))[:2]
        for values in product(*(range(1, world.sizes[ranges[name]] + 1) for name in names)):
            instances.append((residual, dict(zip(names, values, strict=True))))
    seen: dict[Key, None] = {}
    for residual, indices in instances:
        evaluate(residual, Frame(indices=indices, seen=seen))
    keys = [key for key in seen if not world.leaves[key[0]].traits.flags & _HELD]
    count = sum(world.value(key).size for key in keys)
    if not 0 < count <= _MAX_UNKNOWNS:
        raise Undefined
    nudges = np.vstack([np.zeros(count), _NUDGE * np.eye(count)])
    for _ in range(_ITERATIONS):
        frame = Frame(_moved(world, keys, nudges), depth=1)
        parts = (evaluate(r, replace(frame, indices=indices)) for r, indices in instances)
        errors = np.hstack([Frame().gathered(p, count + 1).reshape(count + 1, -1) for p in parts])
        if not np.isfinite(errors).all():
            break
        if np.abs(errors[0]).max() < 1e-12:
            return
        step = np.linalg.lstsq((errors[1:] - errors[0]).T / _NUDGE, -errors[0], rcond=1e-6)[0]
        world.values |= _moved(world, keys, step / max(1, np.abs(step).max()))
    raise Undefined


def _moved(world: World, keys: list[Key], steps: Value) -> dict[Key, Value]:
    values = [world.value(key) for key in keys]
    parts = np.split(steps, np.cumsum([value.size for value in values])[:-1], axis=-1)
    return {
        key: value + part.reshape(*steps.shape[:-1], *value.shape)
        for key, value, part in zip(keys, values, parts, strict=True)
    }
