"""The variational mixture's closed forms, for solutions and slips."""

import numpy as np
import scipy

from checker.model import Array
from exercises.prml.ch10.variational_mixture import GaussWishart, PostTuple, components


def mean_log_weights(alpha: Array) -> Array:
    """E[ln π_k] [10.66]."""
    return np.asarray(scipy.special.digamma(alpha) - scipy.special.digamma(alpha.sum()))


def half_degrees(law: GaussWishart) -> Array:
    return np.asarray((law.nu - np.arange(len(law.m))) / 2)


def mean_log_det(law: GaussWishart) -> float:
    """E[ln |Λ|] [10.65]."""
    return float(scipy.special.digamma(half_degrees(law)).sum() + np.linalg.slogdet(2 * law.W)[1])


def mean_square(x: Array, law: GaussWishart) -> Array:
    """E[(x − μ)ᵀΛ(x − μ)] [10.64], for a point or for each row."""
    offsets = x - law.m
    return np.asarray(len(law.m) / law.beta + law.nu * (offsets @ law.W * offsets).sum(axis=-1))


def mean_log_likelihood(x: Array, law: GaussWishart) -> Array:
    """E[ln N(x | μ, Λ⁻¹)], for a point or for each row."""
    log_height = mean_log_det(law) - len(law.m) * np.log(2 * np.pi)
    return np.asarray((log_height - mean_square(x, law)) / 2)


def log_rho(X: Array, post: PostTuple) -> Array:
    """The logarithms of the responsibilities before they are normalised [10.46]."""
    columns = [mean_log_likelihood(X, law) for law in components(post)]
    return np.asarray(np.column_stack(columns) + mean_log_weights(post[0]))


def inverse_scale(X: Array, r_k: Array, centre: Array, prior: GaussWishart) -> Array:
    """W0⁻¹ plus the scatter about `centre` of the points and of the prior's mean."""
    offsets, shift = X - centre, prior.m - centre
    scatter = (r_k * offsets.T) @ offsets + prior.beta * np.outer(shift, shift)
    return np.asarray(np.linalg.inv(prior.W) + scatter)


def updated(X: Array, r_k: Array, prior: GaussWishart) -> GaussWishart:
    """[10.60–10.63], in a form that never divides by N_k."""
    beta = prior.beta + r_k.sum()
    m = (prior.beta * prior.m + r_k @ X) / beta
    return GaussWishart(
        beta, m, np.linalg.inv(inverse_scale(X, r_k, m, prior)), prior.nu + r_k.sum()
    )


def log_c(alpha: Array) -> float:
    """The logarithm of the Dirichlet's constant."""
    return float(scipy.special.gammaln(alpha.sum()) - scipy.special.gammaln(alpha).sum())


def log_b(law: GaussWishart) -> float:
    """The logarithm of the Wishart's constant."""
    log_volume = law.nu * np.linalg.slogdet(2 * law.W)[1] / 2
    return float(-log_volume - scipy.special.multigammaln(law.nu / 2, len(law.m)))


def mean_log_dirichlet(alpha: Array, under: Array) -> float:
    """E[ln Dir(π | alpha)] under Dir(`under`) [10.73, 10.76]."""
    return float(log_c(alpha) + np.dot(alpha - 1, mean_log_weights(under)))


def mean_log_gauss_wishart(law: GaussWishart, under: GaussWishart) -> float:
    """The mean of one Gaussian–Wishart log density under another [10.74, 10.77]."""
    D = len(law.m)
    gaussian = D * np.log(law.beta / (2 * np.pi)) - law.beta * mean_square(law.m, under)
    trace = under.nu * np.trace(np.linalg.solve(law.W, under.W))
    return float(log_b(law) + (gaussian + (law.nu - D) * mean_log_det(under) - trace) / 2)
