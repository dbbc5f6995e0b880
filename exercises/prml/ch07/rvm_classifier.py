"""Relevance vector classification [7.108, 7.109]: its labels, and its likelihood as defined."""

import numpy as np

from checker.model import Array, choices, vectors
from exercises.prml.ch07.rvm import M, N

LABELS = choices([0, 1], N)
PRECISIONS = vectors(M, 0.3, 3.0)


def log_likelihood(w: Array, Phi: Array, t: Array) -> float:
    y = 1 / (1 + np.exp(-Phi @ w))
    return float(np.log(np.where(t == 1, y, 1 - y)).sum())
