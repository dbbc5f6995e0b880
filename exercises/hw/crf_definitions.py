"""The hidden CRF from its definition, with no messages, for verifiers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from checker.model import Array
from exercises.hw.paths import all_paths

MAX_ENUMERATED_FRAMES = 4


def frame_scores(w: Array, X: Array, k: int, m: int) -> Array:
    """At [y, t, i, j], what frame t adds to the score if it is in state i after state j."""
    d = X.shape[1]
    Ws, Wl, Wt = w[: d * k], w[d * k : (d + m) * k], w[(d + m) * k :]
    by_class = Wl.reshape(k, 1, m) + Wt.reshape(k, k + 1, m)
    return np.asarray((X @ Ws.reshape(d, k))[:, :, None] + by_class.transpose(2, 0, 1)[:, None])


def path_scores(scores: Array, paths: Array, before: int) -> Array:
    """At [y, p], the total of the frames' `scores` along path p, which follows state `before`."""
    previous = np.column_stack([np.full(len(paths), before), paths])[:, :-1]
    return np.asarray(scores[:, np.arange(paths.shape[1]), paths, previous].sum(axis=2))


def log_partitions(w: Array, X: Array, k: int, m: int) -> Any:
    """ln Z(y, X) for each y."""
    scores = frame_scores(w, X, k, m)
    if len(X) <= MAX_ENUMERATED_FRAMES:
        return np.logaddexp.reduce(path_scores(scores, all_paths(k, len(X)), k), axis=1)
    return np.logaddexp.reduce(_across(scores[:, 1:, :, :k]) + scores[:, :1, :, k], axis=(1, 2))


def _across(scores: Array) -> Array:
    """At [y, i, j], ln ∑ exp(score) over the paths that follow state j and end in state i."""
    # Neighbouring stretches are joined in pairs, so the work is a few large operations.
    while (length := scores.shape[1]) > 1:
        earlier, later = scores[:, : length - 1 : 2], scores[:, 1::2]
        joined = np.logaddexp.reduce(later[..., None] + earlier[:, :, None], axis=3)
        scores = np.concatenate([joined, scores[:, length - length % 2 :]], axis=1)
    return scores[:, 0]


def objective(
    w: Array, sequences: Sequence[Array], labels: Array, k: int, m: int, lam: float
) -> float:
    log_Z = np.array([log_partitions(w, X, k, m) for X in sequences])
    surprises = np.logaddexp.reduce(log_Z, axis=1) - log_Z[np.arange(len(labels)), labels]
    return float(lam / 2 * np.sum(w**2) + surprises.mean())


def likeliest_classes(w: Array, sequences: Sequence[Array], k: int, m: int) -> Array:
    return np.array([log_partitions(w, X, k, m).argmax() for X in sequences])
