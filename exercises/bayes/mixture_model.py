"""The Bayesian Gaussian mixture: its inputs, and its densities from their definitions."""

from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import Array, Dim, data, distributions, positives, vectors
from checker.numeric import WeightedSample

PRIOR_MEAN, PRIOR_PRECISION, MAX_SIGMA = 170.0, 0.01, 10.0
_PRIOR_DRAWS = 150_000

K = Dim("K", max=4, min=2)
N = Dim("N", max=8)
S = Dim("S", max=5)

Points = Annotated[Array, vectors(N, 150, 190)]
Labels = Annotated[
    Array, data("integer array of shape (N,)", lambda draw: draw.rng.integers(0, draw(K), draw(N)))
]
Weights = Annotated[Array, distributions(K)]
Means = Annotated[Array, vectors(K, 155, 185)]
Deviations = Annotated[Array, vectors(K, 3.0, 9.5)]
Concentration = Annotated[float, positives(0.5, 5.0)]


def log_mean_prior(mu: Array) -> Any:
    return scipy.stats.norm.logpdf(mu, PRIOR_MEAN, PRIOR_PRECISION**-0.5).sum(axis=-1)


def log_joint(x: Array, z: Array, pi: Array, mu: Array, sigma: Array, alpha: float) -> float:
    """One factor for each line of the model."""
    stats = scipy.stats
    return float(
        stats.dirichlet.logpdf(pi, np.full(len(pi), alpha))
        + log_mean_prior(mu)
        + stats.uniform.logpdf(sigma, 0, MAX_SIGMA).sum()
        + np.log(pi[z]).sum()
        + stats.norm.logpdf(x, mu[z], sigma[z]).sum()
    )


def _deviations(shape: tuple[int, int], rng: np.random.Generator) -> tuple[Array, Array]:
    """Rows of σ, with weights that make them uniform.

    A narrow component on one point has a likelihood like 1/σ. Drawing a tenth of the σ evenly in
    the logarithm cancels that, where otherwise one draw could outweigh all the rest.
    """
    span, even = 10.0, rng.random(shape)
    shares = np.where(rng.random(shape) < 0.1, np.exp(-span * even), 1 - even)
    density = 0.9 + 0.1 * (shares >= np.exp(-span)) / (span * shares)
    return MAX_SIGMA * shares, 1 / density.prod(axis=1)


def ordered_posterior(
    x: Array, size: int, alpha: float, rng: np.random.Generator
) -> WeightedSample:
    """Rows (π, μ, σ) from the prior with sorted means, weighted by their likelihood.

    Unlike a fitted proposal, the prior can miss none of the posterior's many modes.
    """
    shape = (_PRIOR_DRAWS, size)
    pi = rng.dirichlet(np.full(size, alpha), _PRIOR_DRAWS)
    mu = np.sort(rng.normal(PRIOR_MEAN, PRIOR_PRECISION**-0.5, shape))
    sigma, weights = _deviations(shape, rng)
    for point in x:
        weights *= np.einsum("sk,sk->s", pi / sigma, np.exp(-(((point - mu) / sigma) ** 2) / 2))
    # Most draws weigh next to nothing. Keeping a few of those, at a greater weight, adds no bias.
    floor = 4 * weights.mean()
    kept = rng.uniform(0, floor, _PRIOR_DRAWS) < weights
    points = np.hstack([pi[kept], mu[kept], sigma[kept]])
    return WeightedSample(points, np.log(np.maximum(weights[kept], floor)))
