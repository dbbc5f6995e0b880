"""The hidden CRF on one sequence: its features, and its chains in logarithms."""

import numpy as np

from checker.model import Array
from reference.hw.crf_batch import blocks_of, weight_count


def frame_features(y: int, state: int, previous: int, x: Array, k: int, m: int) -> Array:
    """φ_t: the frame, and two indicators, each where the weights that multiply it lie in w."""
    phi = np.zeros(weight_count(len(x), k, m), dtype=x.dtype)
    blocks = blocks_of(phi, k, m)
    blocks.Ws[:, state] = x
    blocks.Wl[state, y] = blocks.Wt[state, previous, y] = 1
    return phi


def log_potentials(w: Array, X: Array, k: int, m: int) -> tuple[Array, Array]:
    """The first frame's scores at [y, state], and the others' at [t − 1, y, previous, state]."""
    Ws, Wl, Wt = blocks_of(w, k, m)
    scores = (X @ Ws)[:, None, None] + Wl.T[:, None] + Wt.T
    return scores[0, :, k], scores[1:, :, :k]
