"""The closest Gaussian under the reverse KL divergence.

Let p(x) be a fixed density in D dimensions, not necessarily Gaussian, and q(x) = N(x | μ, Σ).
Differentiate KL(p‖q) = ∫ p ln(p/q) dx in μ and in Σ, and so find the q that minimises it.
In code, μ is mu, of shape (D,), and Σ is Sigma, of shape (D, D).
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, covariances, distributions, matrices, part, stacked, vectors
from checker.numeric import (
    Tolerance,
    anywhere,
    gradient,
    log_normal,
    maximiser,
    positive_definite,
    under_gaussian,
)
from checker.numeric.pictures import gaussians

D, K = Dim("D", max=3), Dim("K")
Mean = Annotated[Array, vectors(D)]
Covariance = Annotated[Array, covariances(D)]
# Its terms may cancel to 0, which leaves it no scale of its own.
Signed = Annotated[Array, Tolerance(absolute=1e-9)]


class Gradients(NamedTuple):
    g_mu: Signed
    g_Sigma: Signed


@part
def kl_gradients(mu: Mean, Sigma: Covariance, mean_p: Mean, cov_p: Covariance) -> Gradients:
    """Return (g_mu, g_Sigma), for a p that has the mean mean_p and the covariance cov_p.

    g_mu has shape (D,), and g_Sigma is symmetric, of shape (D, D). A small change dμ and a small
    symmetric change dΣ change KL(p‖q) by g_muᵀdμ + Tr(g_Sigma dΣ).
    """


@kl_gradients.verifier
def by_differences(mu: Array, Sigma: Array, mean_p: Array, cov_p: Array) -> Gradients:
    # Two points an axis: a p with the given moments that is far from Gaussian.
    p = under_gaussian(mean_p, cov_p, order=2)

    def cross_entropy(mean: Array, cov: Array) -> Any:
        return -p.expect(lambda x: log_normal(x, mean, (cov + cov.T) / 2))

    return Gradients(
        gradient(lambda mean: cross_entropy(mean, Sigma), mu),
        gradient(lambda cov: cross_entropy(mu, cov), Sigma, step=1e-3),
    )


class Closest(NamedTuple):
    mu: Signed
    Sigma: Array


Weights = Annotated[Array, distributions(K)]
Means = Annotated[Array, matrices(K, D)]
Covariances = Annotated[Array, stacked(K, covariances(D))]


@part
def closest_gaussian(weights: Weights, means: Means, covs: Covariances) -> Closest:
    """Return the (mu, Sigma) that minimise KL(p‖q) when p is the mixture

    p(x) = ∑ weights[k] N(x | means[k], covs[k]).
    """


closest_gaussian.case("two separate modes", weights=[0.7, 0.3], means=[[-3, 1], [4, 2]])


@closest_gaussian.verifier
def by_minimising_kl(weights: Array, means: Array, covs: Array) -> Closest:
    components = [under_gaussian(*pair, order=2) for pair in zip(means, covs, strict=True)]
    points = np.vstack([component.points for component in components])
    shares = np.outer(weights, components[0].shares).ravel()

    def mean_log_q(mu: Array, precision: Array) -> Any:
        distances = (((points - mu) @ precision) * (points - mu)).sum(axis=1)
        return (np.linalg.slogdet(precision)[1] - shares @ distances) / 2

    size = means.shape[1]
    mu, precision = maximiser(mean_log_q, anywhere(np.zeros(size)), positive_definite(np.eye(size)))
    return Closest(mu, np.linalg.inv(precision))


closest_gaussian.picture(gaussians("x", "mu", "Sigma"))
