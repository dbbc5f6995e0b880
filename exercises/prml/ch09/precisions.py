"""EM for the precisions of linear regression, by cubature and an optimiser."""

import numpy as np

from checker.model import Array
from checker.numeric import maximiser, positive, under_gaussian
from exercises.gaussians import log_independent_normals
from exercises.prml.ch07.rvm import weight_posterior


def best_precision(errors: Array, shares: Array) -> float:
    """The peak of E[ln N(e | 0, I/precision)], where e is a row of `errors` with that share."""
    start = positive(1 / np.abs(errors).max() ** 2)
    return float(maximiser(lambda p: shares @ log_independent_normals(errors, p), start)[0])


def best_rvm_precisions(Phi: Array, t: Array, alpha: Array, beta: float) -> tuple[Array, float]:
    """One round of EM, with no closed form for either step."""
    mean, precision = weight_posterior(Phi, t, alpha, beta)
    grid = under_gaussian(mean, np.linalg.inv(precision), order=2)
    alpha_new = [best_precision(w_i[:, None], grid.shares) for w_i in grid.points.T]
    return np.array(alpha_new), best_precision(t - grid.points @ Phi.T, grid.shares)
