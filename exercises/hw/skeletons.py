"""A seeded simulator of people who make gestures, as a depth camera would report them.

A recording has shape (T, 13, 3): each joint's place in metres from the pelvis, along the viewer's
right, up, and towards the viewer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from checker.model import Array

# The postures of a limb: where its upper and its lower bone point, as (outward, up, forward).
_POSTURES = {
    "down": [(0.15, -1, 0), (0.05, -1, 0.1)],
    "out": [(1, 0, 0), (1, 0, 0)],
    "up": [(0.2, 1, 0), (0, 1, 0)],
    "forward": [(0, 0, 1), (0, 0, 1)],
    "across": [(-0.5, -0.2, 1), (-1, 0, 0.4)],
    "raised": [(1, 0, 0.2), (-0.3, 1, 0)],
    "guard": [(0.2, -1, 0.3), (-0.2, 0.8, 1)],
    "knee": [(0, -0.1, 1), (0, -1, 0)],
    "kick": [(0, -0.6, 1), (0, -0.4, 1)],
    "aside": [(0.8, -1, 0), (0.8, -1, 0)],
}


class _Limb(NamedTuple):
    side: int
    root: tuple[float, float, float]
    bone_length: float


_LIMBS = {
    "right arm": _Limb(-1, (-0.19, 0.5, 0), 0.29),
    "left arm": _Limb(1, (0.19, 0.5, 0), 0.29),
    "right leg": _Limb(-1, (0, 0, 0), 0.45),
    "left leg": _Limb(1, (0, 0, 0), 0.45),
}
# The pelvis, neck, head and shoulders. Each limb then adds its middle and its end.
_TRUNK = np.array([(0, 0, 0), (0, 0.52, 0), (0, 0.72, 0), (-0.19, 0.5, 0), (0.19, 0.5, 0)])


def _both_arms(postures: str) -> dict[str, str]:
    return {"right arm": postures, "left arm": postures}


# The postures that each limb passes through. It starts and ends down.
GESTURES = {
    "circle outward": {"right arm": "out up forward"},
    "circle inward": {"right arm": "forward up out"},
    "wave": {"right arm": "raised out raised"},
    "punch": {"right arm": "guard forward guard"},
    "sweep across": {"right arm": "out forward across"},
    "sweep away": {"right arm": "across forward out"},
    "throw": {"right arm": "raised up forward"},
    "left circle": {"left arm": "out up forward"},
    "left wave": {"left arm": "raised out raised"},
    "left punch": {"left arm": "guard forward guard"},
    "clap": _both_arms("out forward across"),
    "open arms": _both_arms("across forward out"),
    "cheer": _both_arms("guard up guard"),
    "flex": _both_arms("out raised out"),
    "push": _both_arms("guard forward guard"),
    "box": {"right arm": "guard forward guard guard", "left arm": "guard guard forward guard"},
    "kick": {"right leg": "knee kick"},
    "side kick": {"left leg": "knee aside"},
    "march": {"right leg": "knee down down", "left leg": "down down knee"},
    "star jump": _both_arms("out up out") | {"right leg": "aside", "left leg": "aside"},
}
TWENTY_GESTURES = tuple(GESTURES)
# The first two pass through the same postures, so only their order tells them apart.
THREE_GESTURES = TWENTY_GESTURES[:3]

_SHORTEST, _LONGEST = 12, 20


class Conditions(NamedTuple):
    """How far a performer strays from a posture, and the camera's error in metres."""

    posture_noise: float
    sensor_noise: float


STUDIO = Conditions(0.15, 0.015)


def simulate(
    gestures: Sequence[str], repeats: int, rng: np.random.Generator
) -> tuple[list[Array], Array]:
    """`repeats` recordings of each gesture, shuffled, and their labels: indices into `gestures`."""
    labels = rng.permutation(np.repeat(np.arange(len(gestures)), repeats))
    return [perform(gestures[label], rng) for label in labels.tolist()], labels


def perform(gesture: str, rng: np.random.Generator) -> Array:
    return record(key_postures(gesture), STUDIO, rng)


def key_postures(gesture: str) -> list[Array]:
    """For each limb, where its two bones point at each posture that it passes through."""
    routes = (GESTURES[gesture].get(limb, "").split() for limb in _LIMBS)
    return [np.array([_POSTURES[name] for name in ("down", *route, "down")]) for route in routes]


def record(postures: list[Array], conditions: Conditions, rng: np.random.Generator) -> Array:
    """One recording. The performer's pace, postures, height and bearing are drawn afresh."""
    length = int(rng.integers(_SHORTEST, _LONGEST + 1))
    progress = np.linspace(0, 1, length) ** np.exp(rng.uniform(-0.3, 0.3))
    limbs = [
        _move(limb, keys + rng.normal(0, conditions.posture_noise, keys.shape), progress)
        for limb, keys in zip(_LIMBS.values(), postures, strict=True)
    ]
    joints = np.hstack([np.tile(_TRUNK, (length, 1, 1)), *limbs])
    bearing = rng.uniform(-0.35, 0.35)
    cos, sin = np.cos(bearing), np.sin(bearing)
    turned = joints @ np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    height = rng.uniform(0.85, 1.15)
    return np.asarray(height * turned + rng.normal(0, conditions.sensor_noise, joints.shape))


def _move(limb: _Limb, keys: Array, progress: Array) -> Array:
    """The places of the limb's two joints in each frame."""
    keys = keys * (limb.side, 1, 1)
    blend = np.maximum(1 - np.abs(progress[:, None] * (len(keys) - 1) - np.arange(len(keys))), 0)
    bones = np.einsum("tk,kba->tba", blend, keys)
    bones *= limb.bone_length / np.linalg.norm(bones, axis=2, keepdims=True)
    return np.asarray(limb.root + bones.cumsum(axis=1))
