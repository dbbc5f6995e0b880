"""The variational mixture as a conjugate exponential model.

{model}

{prior}

{post}

{dirichlet}

{wishart}

Write the model for one point x and its label z, with K ≥ 2, in the form [10.113, 10.114]

    p(x, z | π, μ, Λ) = (2π)^(−D/2) exp(ηᵀu(x, z)),    p(π, μ, Λ) ∝ exp(ηᵀχ0),

where the π in 2π is the number, and the prior is a density in (π, μ, Λ). The variational update
is then just q(π, μ, Λ) ∝ exp(ηᵀχ), with χ = χ0 + ∑_n E[u(x_n, z_n)].

Layout. η, u and χ are flat vectors of K blocks, one for each component in turn, and a block has
3 + D + D² entries. Multiply out the exponent in powers of the entries of x. Within block k, the
product of η's entry and u's is the term that

    at 0:                  holds π_k;
    at 1:                  holds Λ_k, but neither μ_k nor x;
    at 2:                  holds μ_k, but not x;
    at 3 + i:              is of degree one in x, and holds x_i;
    at 3 + D + i·D + j:    holds x_i x_j. For i ≠ j, (i, j) and (j, i) take equal shares.

Each entry of u is a plain product of entries of z and x, so all signs and numerical factors
belong to η. No constant is moved from one entry to another. In χ too, (i, j) and (j, i) are equal.

Erratum: The book's [10.114] has a count as a factor in the exponent, which it also calls ν0, and
early printings wrongly drop it in [10.118–10.121]. Here χ0 and χ include any such factor. [10.116]
is wrong too: g(E[η]) does not normalise q(z_n).
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    covariances,
    data,
    distributions,
    matrices,
    part,
    positives,
    rounded,
    sizes,
    stacked,
    vectors,
)
from checker.numeric import expect_constant, log_normal
from exercises.prml.ch09.mixtures import one_hots
from exercises.prml.ch10.variational_mixture import D, Prior, component_prior, with_model
from exercises.prml.ch10.variational_mixture_densities import (
    Parameters,
    log_dirichlet,
    log_kernel,
    log_likelihoods,
)
from exercises.prml.ch10.variational_mixture_fitting import (
    PROBES,
    coefficients,
    fitted_gauss_wishart,
    probes,
    statistics,
    unit_of,
)

__doc__ = with_model(__doc__)

K = Dim("K", max=4, min=2)

ComponentCount = Annotated[int, sizes(K)]


def _block_of_eta(log_pi: Array, at: Parameters) -> Array:
    """At many parameters. The other three parts are defined by their products with it."""
    size = at.mu.shape[1]
    factors = np.repeat([0.5, -0.5, 1, -0.5], [1, 1, size, size**2])
    return np.column_stack([log_pi, factors * statistics(at)])


def _fitted_to_eta(
    log_density: Callable[[Array, list[Parameters]], Array],
    shape: tuple[int, int],
    unit: float,
    rng: np.random.Generator,
) -> Array:
    """The vector whose product with η is this function of ln π and the rest, up to a constant."""
    count, size = shape
    log_pi = np.log(rng.dirichlet(np.full(count, 2.0), PROBES))
    at = [probes(size, unit, rng) for _ in range(count)]
    return coefficients(np.hstack([*map(_block_of_eta, log_pi.T, at)]), log_density(log_pi, at))


@part
def mixture_eta(
    pi: Annotated[Array, distributions(K)],
    mu: Annotated[Array, matrices(K, D)],
    Lam: Annotated[Array, stacked(K, covariances(D))],
) -> Array:
    """Return η, for π_k = pi[k], μ_k = mu[k] and Λ_k = Lam[k]."""


@mixture_eta.verifier
def by_fitting_a_polynomial(pi: Array, mu: Array, Lam: Array, rng: np.random.Generator) -> Array:
    X, origin = rng.normal(size=(PROBES, mu.shape[1])), np.zeros(mu.shape[1])
    monomials = np.hstack([X, (X[:, :, None] * X[:, None]).reshape(PROBES, -1)])
    log_h = log_normal(origin, origin, 1.0)

    def block(weight: float, mean: Array, cov: Array) -> Array:
        without_x, without_mu = log_normal(origin, [mean, origin], cov)
        in_x = coefficients(monomials, log_normal(X, mean, cov))
        return np.hstack([np.log(weight), without_mu - log_h, without_x - without_mu, in_x])

    return np.concatenate([*map(block, pi, mu, np.linalg.inv(Lam))])


Label = Annotated[Array, one_hots(K)]


@part
def mixture_u(x: Annotated[Array, vectors(D)], z: Label) -> Array:
    """Return u(x, z)."""


@mixture_u.verifier
def by_fitting_the_joint(x: Array, z: Array, rng: np.random.Generator) -> Array:
    def log_joint(log_pi: Array, at: list[Parameters]) -> Array:
        return np.asarray(log_pi[:, z.argmax()] + log_likelihoods(x[None], at[z.argmax()])[:, 0])

    return _fitted_to_eta(log_joint, (len(z), len(x)), 1.0, rng)


@part
def chi_prior(prior: Prior, K: ComponentCount) -> Array:
    """Return χ0, for a mixture of K components."""


@chi_prior.verifier
def by_fitting_the_prior(prior: Prior, K: int, rng: np.random.Generator) -> Array:
    law = component_prior(prior)

    def log_prior(log_pi: Array, at: list[Parameters]) -> Array:
        of_laws = sum(log_kernel(parameters, law) for parameters in at)
        return np.asarray(log_dirichlet(log_pi, np.full(K, prior[0])) + of_laws)

    return _fitted_to_eta(log_prior, (K, len(law.m)), unit_of(law), rng)


def _proper_chi(draw: Draw) -> Any:
    def block() -> Array:
        counts, first = draw(vectors(2, -0.7, 6.0)), draw(vectors(D, -3.0, 3.0))
        strength = draw(positives(0.5, 6.0))
        second = draw(covariances(D)) + np.outer(first, first) / strength
        return np.hstack([counts, strength, first, rounded(second, 4).ravel()])

    return np.concatenate([block() for _ in range(draw(K))])


Chi = Annotated[Array, data("array of shape (K·(3 + D + D²),)", _proper_chi)]


class Posterior(NamedTuple):
    alpha: Array
    beta: Array
    m: Array
    W: Array
    nu: Array


@part
def post_from_chi(chi: Chi, K: ComponentCount, D: Annotated[int, sizes(D)]) -> Posterior:
    """Return post = (alpha, beta, m, W, nu) such that q(π, μ, Λ) ∝ exp(ηᵀχ), for χ = chi.

    That is always a proper density. Do not assume that alpha, beta and nu share one count.
    """


@post_from_chi.verifier
def by_fitting_the_factors(chi: Array, K: int, D: int, rng: np.random.Generator) -> Posterior:
    blocks, points = chi.reshape(K, -1), probes(D, 1.0, rng)

    def factor(block: Array) -> Any:
        return fitted_gauss_wishart(lambda at: _block_of_eta(np.zeros(PROBES), at) @ block, points)

    # With μ and Λ held still, only the factor over π varies.
    log_pi = np.log(rng.dirichlet(np.full(K, 2.0), PROBES))
    still = Parameters(*(np.broadcast_to(values[0], values.shape) for values in points))
    log_q = np.hstack([_block_of_eta(column, still) for column in log_pi.T]) @ chi
    alpha = 1 + coefficients(log_pi, log_q)
    expect_constant("q(π) over that Dirichlet", log_q - log_dirichlet(log_pi, alpha))
    return Posterior(alpha, *map(np.array, zip(*map(factor, blocks), strict=True)))
