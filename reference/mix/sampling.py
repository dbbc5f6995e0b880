from collections.abc import Callable

import numpy as np
import sympy as sp

from checker.model import Array, covariances, matrices, probabilities, vectors
from checker.proof import Proof, Sym, det, normal, quad, square
from exercises.mix.sampling import D, Draws, sample_gaussian_mixture

type Hook = Callable[..., Sym]


@sample_gaussian_mixture.derivation
def derive(proof: Proof, given: Hook, implements: Hook) -> None:
    # The same holds for whichever component is drawn.
    weight = given("α_k", probabilities(), value=lambda alpha: alpha[-1])
    mean = given("m_k", vectors(D), value=lambda means: means[-1])
    cov = given("cov_k", covariances(D), value=lambda covs: covs[-1])
    L = given("L", matrices(D, D), value=lambda covs: np.linalg.cholesky(covs[-1]))
    proof.assume("L is a Cholesky factor", L * L.T, cov)
    noise = proof.vector("noise", mean.rows)
    x, S = proof.define("x", mean + L * noise), proof.define("S", L * L.T)

    def weighted(form: Sym) -> Sym:
        return weight * (2 * sp.pi) ** (-mean.rows / 2) * sp.exp(-form / 2) / sp.sqrt(det(S))

    title = "drawing k and then x gives term k of the mixture; L scales volumes by √|S|"
    proof.claim(title, weight * normal(noise, 0, 1) / sp.sqrt(det(S)), weight * normal(x, mean, S))
    proof.step("write out the density of the noise", weighted(square(noise)))
    proof.step("the noise is L⁻¹(x − m_k)", weighted(quad(x - mean, S)))
    proof.step("recognise the component", weight * normal(x, mean, S))
    implements(x, lambda means, covs, noise: _placed(noise.T, np.array([-1]), means, covs)[0])


def _placed(noise: Array, z: Array, means: Array, covs: Array) -> Array:
    """Each row of standard noise, carried to its component."""
    return np.asarray(means[z] + np.einsum("nij,nj->ni", np.linalg.cholesky(covs)[z], noise))


@sample_gaussian_mixture.solution
def sample(n: int, alpha: Array, means: Array, covs: Array, rng: np.random.Generator) -> Draws:
    z = rng.choice(len(alpha), n, p=alpha)
    return Draws(z, _placed(rng.normal(size=(n, means.shape[1])), z, means, covs))


@sample_gaussian_mixture.slip
def weighted_sum_of_draws(
    n: int, alpha: Array, means: Array, covs: Array, rng: np.random.Generator
) -> Draws:
    """You average a draw from each component, which gives one Gaussian between them. A mixture
    weighs densities, not values."""
    each = [rng.multivariate_normal(m, S, n) for m, S in zip(means, covs, strict=True)]
    return Draws(rng.choice(len(alpha), n, p=alpha), np.tensordot(alpha, each, axes=1))


@sample_gaussian_mixture.slip
def equal_weights(
    n: int, alpha: Array, means: Array, covs: Array, rng: np.random.Generator
) -> Draws:
    """You pick each component equally often."""
    return sample(n, np.full_like(alpha, 1 / len(alpha)), means, covs, rng)


@sample_gaussian_mixture.slip
def covariance_as_deviation(
    n: int, alpha: Array, means: Array, covs: Array, rng: np.random.Generator
) -> Draws:
    """You multiply the noise by the covariance itself. What is the covariance of the result?"""
    return sample(n, alpha, means, covs @ covs, rng)


@sample_gaussian_mixture.slip
def factor_transposed(
    n: int, alpha: Array, means: Array, covs: Array, rng: np.random.Generator
) -> Draws:
    """Your points have the covariance LᵀL, for the Cholesky factor L. Is your noise a row or a
    column?"""
    L = np.linalg.cholesky(covs)
    return sample(n, alpha, means, L.transpose(0, 2, 1) @ L, rng)
