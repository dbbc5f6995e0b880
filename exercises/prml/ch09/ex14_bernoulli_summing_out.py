"""Summing out z for Bernoulli components.

x is a vector of D zeros and ones, and p(x | μ_k) = ∏_i μ_ki^(x_i) (1 − μ_ki)^(1 − x_i), with
0⁰ = 1. The latent vector z has K entries, of which one is 1 and the rest are 0, and

    p(x | z) = ∏_k p(x | μ_k)^(z_k) [9.52],    p(z) = ∏_k π_k^(z_k) [9.53].

Find the joint probability, and sum it over z [9.47]. z and pi have shape (K,), and mu (K, D).
An entry of mu may be exactly 0 or 1. Return probabilities, not their logarithms.
"""

from typing import Annotated

import numpy as np

from checker.model import Array, choices, part
from exercises.prml.ch09.bernoulli_mixture import Biases, component_probabilities
from exercises.prml.ch09.mixtures import D, OneHot, Weights, product_form

Bits = Annotated[Array, choices([0, 1], D)]
_CERTAIN = [[1, 0, 0.3], [0, 0.5, 0.8]]


@part
def bernoulli_joint(x: Bits, z: OneHot, pi: Weights, mu: Biases) -> float:
    """Return p(x, z)."""


bernoulli_joint.case("one with certain entries", x=[1, 0, 1], z=[1, 0], mu=_CERTAIN)
bernoulli_joint.case("an impossible pair", x=[1, 0, 1], z=[0, 1], mu=_CERTAIN)


@bernoulli_joint.verifier
def by_the_product_rule(x: Array, z: Array, pi: Array, mu: Array) -> float:
    return product_form(z, pi, component_probabilities(x, mu))


@part
def bernoulli_marginal(x: Bits, pi: Weights, mu: Biases) -> float:
    """Return p(x)."""


bernoulli_marginal.case("one with certain entries", x=[1, 0, 1], mu=_CERTAIN)
bernoulli_marginal.case("a long vector", D=60, K=2)


@bernoulli_marginal.verifier
def by_the_sum_rule(x: Array, pi: Array, mu: Array) -> float:
    return sum(by_the_product_rule(x, z, pi, mu) for z in np.eye(len(pi)))
