from collections.abc import Iterable

import numpy as np
import sympy as sp

from checker.model import Array, covariances, matrices, positives, stacked
from checker.proof import Proof, Sym, inv
from exercises.prml.ch10.ex28_exponential_family_form import (
    K,
    Posterior,
    chi_prior,
    mixture_eta,
    mixture_u,
    post_from_chi,
)
from exercises.prml.ch10.variational_mixture import D, PriorTuple
from reference.prml.ch10.exponential_family_symbols import (
    Block,
    any_components,
    block_product,
    chi_block,
    component,
    derive_joint,
    derive_product,
    eta_block,
    log_kernels,
    u_block,
)
from reference.prml.ch10.variational_mixture_symbols import LOG_2PI, Law, Statistics, prior_law


def _joined(blocks: Iterable[tuple[Array | float, ...]]) -> Array:
    return np.concatenate([np.ravel(piece) for block in blocks for piece in block])


def _changed(
    flat: Array, count: int, where: int | slice, times: float = 1, plus: Array | float = 0
) -> Array:
    """With the same change in each of the blocks."""
    blocks = flat.reshape(count, -1).copy()
    blocks[:, where] = times * blocks[:, where] + plus
    return blocks.ravel()


@mixture_eta.derivation(K=2)
def derive_eta(proof: Proof, pi: Sym, mu: list[Sym], Lam: list[Sym]) -> Sym:
    x, z = proof.vector("x", mu[0].rows), [proof.scalar(f"z[{k}]") for k in range(len(mu))]
    return derive_joint(proof, [*map(component, pi, mu, Lam)], x, z)[0]


@mixture_eta.solution
def eta(pi: Array, mu: Array, Lam: Array) -> Array:
    return _joined(
        (np.log(weight), np.linalg.slogdet(P)[1] / 2, -np.dot(m, P @ m) / 2, P @ m, -P / 2)
        for weight, m, P in zip(pi, mu, Lam, strict=True)
    )


@mixture_eta.slip
def factor_left_to_u(pi: Array, mu: Array, Lam: Array) -> Array:
    """Your last D² entries lack their factor. Here u carries no signs or numbers."""
    return _changed(eta(pi, mu, Lam), len(pi), slice(3 + mu.shape[1], None), times=-2)


@mixture_eta.slip
def determinant_of_a_covariance(pi: Array, mu: Array, Lam: Array) -> Array:
    """Check the sign of entry 1. Λ_k is a precision: a larger one makes a higher peak."""
    return _changed(eta(pi, mu, Lam), len(pi), 1, times=-1)


@mixture_eta.slip
def one_cross_term(pi: Array, mu: Array, Lam: Array) -> Array:
    """Your entries for x are half as large as they should be. The square has two cross terms."""
    return _changed(eta(pi, mu, Lam), len(pi), slice(3, 3 + mu.shape[1]), times=0.5)


@mixture_u.derivation(K=2)
def derive_u(proof: Proof, x: Sym, z: Sym) -> Sym:
    return derive_joint(proof, any_components(proof, len(z), x.rows), x, z)[1]


@mixture_u.solution
def u(x: Array, z: Array) -> Array:
    return np.kron(z, np.hstack([np.ones(3), x, np.outer(x, x).ravel()]))


@mixture_u.slip
def label_left_out(x: Array, z: Array) -> Array:
    """Your u does not depend on z, so every component would explain the point at once."""
    return u(x, np.ones_like(z))


@mixture_u.slip
def factor_taken_from_eta(x: Array, z: Array) -> Array:
    """Your last D² entries carry a numerical factor. Here all of those belong to η."""
    return _changed(u(x, z), len(z), slice(3 + len(x), None), times=-0.5)


@mixture_u.slip
def components_interleaved(x: Array, z: Array) -> Array:
    """You group the entries by statistic. The layout groups them by component."""
    return u(x, z).reshape(len(z), -1).T.ravel()


@chi_prior.derivation(K=2)
def derive_prior(proof: Proof, given: Sym, K: int) -> Sym:
    alpha0, law = given("α0", positives(), lambda prior: prior[0]), prior_law(given)
    parts = any_components(proof, K, law.m.rows)
    log_prior = log_kernels(parts, [alpha0] * K, [law] * K)
    title = "ηᵀχ0 is ln p(π, μ, Λ), without the constant"
    return derive_product(proof, title, parts, "χ0", [chi_block(alpha0, law)] * K, log_prior)[1]


@chi_prior.solution
def chi0(prior: PriorTuple, K: int) -> Array:
    alpha0, beta0, m0, W0, nu0 = prior
    second = np.linalg.inv(W0) + beta0 * np.outer(m0, m0)
    return _joined([(alpha0 - 1, nu0 - len(m0), beta0, beta0 * m0, second)] * K)


@chi_prior.slip
def wishart_power_only(prior: PriorTuple, K: int) -> Array:
    """Entry 1 has only the Wishart's power of |Λ_k|. The Gaussian over μ_k brings one too."""
    return _changed(chi0(prior, K), K, 1, plus=-1)


@chi_prior.slip
def square_of_the_mean_left_out(prior: PriorTuple, K: int) -> Array:
    """Your last D² entries are right only for m0 = 0. Multiplied out, the Gaussian over μ_k has a
    term that holds Λ_k but not μ_k."""
    _, beta0, m0, _, _ = prior
    lost = beta0 * np.outer(m0, m0).ravel()
    return _changed(chi0(prior, K), K, slice(3 + len(m0), None), plus=-lost)


@chi_prior.slip
def one_shared_count(prior: PriorTuple, K: int) -> Array:
    """You use one count three times, as the general form suggests. α0, ν0 and β0 are independent,
    which is why the layout keeps three entries apart."""
    return _changed(chi0(prior, K), K, slice(3), times=0, plus=prior[1])


@chi_prior.slip
def printed_count_dropped(prior: PriorTuple, K: int) -> Array:
    """You factor ν0 out as in [10.114], and then leave it off as [10.118–10.121] do, and the book
    is wrong there. The vector to which the data are added is all that multiplies η."""
    return chi0(prior, K) / prior[4]


@chi_prior.slip
def concentration_as_power(prior: PriorTuple, K: int) -> Array:
    """Check entry 0 with α0 = 1, when the prior on π is flat."""
    return _changed(chi0(prior, K), K, 0, plus=1)


def _pieces(chi: Array, K: int, D: int) -> tuple[Array, Array, Array]:
    blocks = chi.reshape(K, 3 + D + D**2)
    return blocks[:, :3], blocks[:, 3 : 3 + D], blocks[:, 3 + D :].reshape(K, D, D)


def _given_blocks(given: Sym) -> list[Block]:
    counts = given("c", matrices(K, 3), lambda chi, K, D: _pieces(chi, K, D)[0])
    firsts = given("b", matrices(K, D), lambda chi, K, D: _pieces(chi, K, D)[1])
    seconds = given("M", stacked(K, covariances(D)), lambda chi, K, D: _pieces(chi, K, D)[2])
    return [(*counts[k, :], firsts[k], seconds[k]) for k in range(len(firsts))]


@post_from_chi.derivation(K=2)
def derive_post(proof: Proof, given: Sym, K: int, D: Sym) -> tuple[Sym, ...]:
    blocks, alphas, laws = _given_blocks(given), [], []
    for k, (power, degrees, strength, first, second) in enumerate(blocks):
        alphas.append(proof.define(f"α[{k}]", power + 1))
        beta, m = proof.define(f"β[{k}]", strength), proof.define(f"m[{k}]", first / strength)
        W = proof.define(f"W[{k}]", inv(second - first * first.T / strength))
        laws.append(Law(beta, m, W, proof.define(f"ν[{k}]", degrees + D)))
    parts = any_components(proof, K, D)
    title = "ηᵀχ is ln q(π, μ, Λ), without the constant"
    derive_product(proof, title, parts, "χ", blocks, log_kernels(parts, alphas, laws))

    # The two updates that the exercise set out to recover.
    x, r, law = proof.vector("x", D), proof.scalar("r", positive=True), laws[0]
    moved = [a + b for a, b in zip(chi_block(alphas[0], law), u_block(x, r), strict=True)]
    update = inv(law.W) + law.beta * r / (law.beta + r) * (x - law.m) * (x - law.m).T
    title = "adding r·u for a point adds r to α, ν and β, and makes W⁻¹ that of [10.62]"
    proof.claim(title, moved[4] - moved[3] * moved[3].T / moved[2], update)
    proof.step("multiply out, and gather the terms in x − m", update)
    mean = Statistics(law.m, law.nu * law.W, proof.scalar("lnΛ̃"), D / law.beta)
    log_pi, origin = proof.scalar("lnπ̃"), sp.ZeroMatrix(D, 1)
    natural = eta_block(log_pi, mean)
    mean_eta = (*natural[:2], -mean.square(origin) / 2, *natural[3:])
    log_rho = log_pi + mean.log_likelihood(x) + D * LOG_2PI / 2
    proof.claim(
        "E[η]ᵀu is ln ρ of [10.46], without the constant",
        block_product(mean_eta, u_block(x, 1)),
        log_rho,
    )
    proof.step("complete the square in x", log_rho)
    return alphas, *([getattr(law, name) for law in laws] for name in Posterior._fields[1:])


@post_from_chi.solution
def posterior(chi: Array, K: int, D: int) -> Posterior:
    counts, first, second = _pieces(chi, K, D)
    power, degrees, beta = counts.T
    m = first / beta[:, None]
    W = np.linalg.inv(second - np.einsum("ki,kj->kij", first, m))
    return Posterior(power + 1, beta, m, W, degrees + D)


@post_from_chi.slip
def degrees_of_the_wishart_only(chi: Array, K: int, D: int) -> Posterior:
    """Your nu gives the whole power of |Λ_k| to the Wishart. The Gaussian over μ_k needs some."""
    right = posterior(chi, K, D)
    return right._replace(nu=right.nu + 1)


@post_from_chi.slip
def square_not_completed(chi: Array, K: int, D: int) -> Posterior:
    """Your W inverts the last D² entries as they are. Completing the square in μ_k takes part of
    them."""
    return posterior(chi, K, D)._replace(W=np.linalg.inv(_pieces(chi, K, D)[2]))


@post_from_chi.slip
def power_as_concentration(chi: Array, K: int, D: int) -> Posterior:
    """Your alpha is the power of π_k. Compare that with the Dirichlet's density."""
    right = posterior(chi, K, D)
    return right._replace(alpha=right.alpha - 1)
