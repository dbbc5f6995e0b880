"""The variational mixture's densities from their definitions, at many parameters at once."""

from typing import NamedTuple

import numpy as np
import scipy

from checker.model import Array
from exercises.prml.ch10.variational_mixture import GaussWishart


class Parameters(NamedTuple):
    """Values of one component's (μ, Λ), along the first axis. `root` is Λ's Cholesky factor."""

    mu: Array
    root: Array

    @property
    def precision(self) -> Array:
        return np.asarray(self.root @ self.root.swapaxes(1, 2))


def log_likelihoods(X: Array, at: Parameters, beta: float = 1.0) -> Array:
    """ln N(x | μ, (βΛ)⁻¹), with a row for each value of the parameters and a column for each x."""
    whitened = (X - at.mu[:, None]) @ at.root
    log_height = _log_det(at.root) + X.shape[1] * np.log(beta / (2 * np.pi))
    return np.asarray((log_height[:, None] - beta * np.square(whitened).sum(axis=2)) / 2)


def log_kernel(at: Parameters, law: GaussWishart) -> Array:
    """The Gaussian–Wishart log density without ln B(W, ν)."""
    gaussian = log_likelihoods(law.m[None], at, law.beta)[:, 0]
    return np.asarray(gaussian + _log_wishart_kernel(at.root, law))


def log_gauss_wishart(at: Parameters, law: GaussWishart) -> Array:
    # scipy takes matrices one by one, so it is asked only for the constant.
    at_w = scipy.stats.wishart.logpdf(law.W, law.nu, law.W)
    constant = at_w - _log_wishart_kernel(np.linalg.cholesky(law.W)[None], law)
    return np.asarray(log_kernel(at, law) + constant)


def log_dirichlet(log_pi: Array, alpha: Array) -> Array:
    """ln Dir(π | α) for each row of ln π. Being affine, it takes E[ln π] to its own mean."""
    centre = np.full(len(alpha), 1 / len(alpha))
    at_centre = scipy.stats.dirichlet.logpdf(centre, alpha)
    return np.asarray(at_centre + (log_pi - np.log(centre)) @ (alpha - 1))


def _log_det(root: Array) -> Array:
    return np.asarray(2 * np.log(np.diagonal(root, axis1=1, axis2=2)).sum(axis=1))


def _log_wishart_kernel(root: Array, law: GaussWishart) -> Array:
    trace = (root * (np.linalg.inv(law.W) @ root)).sum(axis=(1, 2))
    return np.asarray(((law.nu - len(law.m) - 1) * _log_det(root) - trace) / 2)
