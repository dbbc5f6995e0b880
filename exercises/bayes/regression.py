"""The linear predictor and the prior that the linear and the logistic model share."""

from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Draw, matrices, positives

N = Dim("N", max=8)
D = Dim("D", max=3)
WEIGHTS = Dim("D + 1")

Predictors = Annotated[Array, matrices(N, D)]
Precision = Annotated[float, positives()]


def linear_predictor(w: Array, X: Array) -> Array:
    """w₀ + ∑ w_k x_k for each row of X, and for each row of w if it has several."""
    return np.asarray(w[..., :1] + w[..., 1:] @ X.T)


def telling_precision(draw: Draw) -> float:
    """Far enough from 1 that it cannot pass for a variance."""
    return float(draw(positives(0.15, 0.25) if draw.number % 2 else positives(2.0, 4.0)))
