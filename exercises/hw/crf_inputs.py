"""The inputs of the hidden CRF's parts: small random models, and the gesture task."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, data, indices, matrices, positives, sizes, vectors
from exercises.hw.crf_definitions import MAX_ENUMERATED_FRAMES
from exercises.hw.pose_features import PoseFeatures
from exercises.hw.skeletons import THREE_GESTURES, simulate

D, K, M = Dim("d", max=3), Dim("k", max=3), Dim("m", min=2, max=3)
T, N = Dim("T", max=MAX_ENUMERATED_FRAMES), Dim("n", max=3)
# With one state or one frame, two classes could tie.
SEVERAL_STATES, SEVERAL_FRAMES = replace(K, min=2), replace(T, min=2)
P = Dim("P")

_WEIGHTS = "array of shape (d·k + k·m + k·(k + 1)·m,)"
_SEQUENCES = "list of n arrays, each of shape (T, d) with a T of its own"
_LABELS = "int array of shape (n,), each entry from 0 to m − 1"


def _weights(draw: Draw) -> Any:
    d, k, m = draw(D), draw["k"], draw["m"]
    return draw(vectors(d * k + k * m + k * (k + 1) * m, -1.0, 1.0))


def _sequences(draw: Draw, frames: Dim) -> list[Array]:
    """The first has the case's own length."""
    others = draw.rng.integers(frames.min, frames.max + 1, draw(N) - 1)
    return [draw(matrices(length, D)) for length in (draw(frames), *others)]


def _integers(description: str, values: Dim, length: Dim) -> Any:
    return data(description, lambda draw: draw.rng.integers(draw(values), size=draw(length)))


W = Annotated[Array, vectors(P).drawn_by(_weights).described(_WEIGHTS)]
States = Annotated[int, sizes(K)]
SeveralStates = Annotated[int, sizes(SEVERAL_STATES)]
Classes = Annotated[int, sizes(M)]
Label = Annotated[int, indices(M)]
Frames = Annotated[Array, matrices(T, D)]
SeveralFrames = Annotated[Array, matrices(SEVERAL_FRAMES, D)]
Path = Annotated[Array, _integers("int array of shape (T,), each entry from 0 to k − 1", K, T)]
Sequences = Annotated[list[Array], data(_SEQUENCES, lambda draw: _sequences(draw, T))]
LongerSequences = Annotated[
    list[Array], data(_SEQUENCES, lambda draw: _sequences(draw, SEVERAL_FRAMES))
]
Labels = Annotated[Array, _integers(_LABELS, M, N)]
ManyLabels = Annotated[Array, _integers(_LABELS, M, Dim("n", max=12))]
Penalty = Annotated[float, positives(0.001, 0.5)]


def gesture_task(draw: Draw) -> dict[str, Any]:
    """The classes are renumbered and the features turned, so that no stored w can pass."""
    gestures = draw.rng.permutation(THREE_GESTURES).tolist()
    training, labels = simulate(gestures, 10, draw.rng)
    held_out, held_out_labels = simulate(gestures, 30, draw.rng)
    features, turn = PoseFeatures(training, components=4), np.eye(5)
    turn[:4, :4] = np.linalg.qr(draw.rng.normal(size=(4, 4)))[0]
    return {
        "sequences": [np.round(X @ turn, 3) for X in features(training)],
        "labels": labels,
        "held_out": [X @ turn for X in features(held_out)],
        "held_out_labels": held_out_labels,
    }


GestureSequences = Annotated[list[Array], data(_SEQUENCES).taken_from(gesture_task, "sequences")]
GestureLabels = Annotated[Array, data(_LABELS).taken_from(gesture_task, "labels")]
GestureStates = Annotated[int, sizes(Dim("k", min=6, max=6))]
GestureClasses = Annotated[int, sizes(Dim("m", min=3, max=3))]
GesturePenalty = Annotated[float, positives().drawn_by(lambda _: 0.001)]
