"""A data set of which one point's responsibilities change, with the batch M step around it."""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Scale, distributions, matrices, vectors
from exercises.prml.ch09.mixtures import D, K

# Few points, so that one of them moves the parameters far.
N = Dim("N", min=4, max=6)
UNIT = Scale()


def batch_m_step(X: Array, gamma: Array) -> tuple[Array, Array, Array]:
    """N_k, μ_k and Σ_k [9.17–9.19]."""
    means = [np.average(X, axis=0, weights=column) for column in gamma.T]
    covs = [np.atleast_2d(np.cov(X.T, aweights=column, ddof=0)) for column in gamma.T]
    return gamma.sum(axis=0), np.array(means), np.array(covs)


def revisit(draw: Draw) -> dict[str, Any]:
    points, before = draw(matrices(N, D, scale=UNIT)), draw(distributions(N, K))
    after = np.vstack([draw(distributions(K)), before[1:]])
    fitted = dict(zip(("Nk", "mu", "Sigma"), batch_m_step(points, before), strict=True))
    visible = {"x": points[0], "g_old": before[0], "g_new": after[0]}
    return fitted | visible | {"points": points, "after": after}


Counts = Annotated[Array, vectors(K, 0.1, 6.0).taken_from(revisit, "Nk")]
FittedMeans = Annotated[Array, matrices(K, D).taken_from(revisit, "mu")]
Revisited = Annotated[Array, vectors(D).taken_from(revisit, "x")]
OldShares = Annotated[Array, distributions(K).taken_from(revisit, "g_old")]
NewShares = Annotated[Array, distributions(K).taken_from(revisit, "g_new")]
