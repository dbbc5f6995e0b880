"""Summing out z gives the Gaussian mixture.

The latent vector z has K entries, of which one is 1 and the rest are 0. With N the Gaussian
density,

    p(z) = ∏_k π_k^(z_k) [9.10],    p(x | z) = ∏_k N(x | μ_k, Σ_k)^(z_k) [9.11].

Find the joint density, and sum it over z [9.7]. x has shape (D,), z and pi (K,), mu (K, D) and
Sigma (K, D, D). Return densities, not their logarithms; they may be very small.
"""

from typing import Annotated

import numpy as np

from checker.model import Array, part, vectors
from exercises.prml.ch09.gaussian_mixture import Covariances, log_joint
from exercises.prml.ch09.mixtures import D, Means, OneHot, Weights, product_form

Point = Annotated[Array, vectors(D)]


@part
def gmm_joint(x: Point, z: OneHot, pi: Weights, mu: Means, Sigma: Covariances) -> float:
    """Return p(x, z)."""


gmm_joint.case("a distant point", x=[7, -6])


@gmm_joint.verifier
def by_the_product_rule(x: Array, z: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    return product_form(z, pi, np.exp(log_joint(x[None], np.ones(len(pi)), mu, Sigma)[0]))


@part
def gmm_marginal(x: Point, pi: Weights, mu: Means, Sigma: Covariances) -> float:
    """Return p(x)."""


gmm_marginal.case("a distant point", x=[7, -6])
gmm_marginal.case("a single component", K=1)


@gmm_marginal.verifier
def by_the_sum_rule(x: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    return sum(by_the_product_rule(x, z, pi, mu, Sigma) for z in np.eye(len(pi)))
