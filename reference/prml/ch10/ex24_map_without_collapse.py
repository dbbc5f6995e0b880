from dataclasses import replace

import numpy as np
import sympy as sp

from checker.model import Array, matrices, positives, vectors
from checker.proof import Proof, Sym, derivative, dot, identity, inv, square, trace
from exercises.prml.ch10.ex24_map_without_collapse import Mode, map_component, variance_floor
from exercises.prml.ch10.variational_mixture import D, PriorTuple, component_prior
from reference.prml.ch10.variational_mixture import updated
from reference.prml.ch10.variational_mixture_symbols import derive_update, prior_law, unaveraged


@map_component.derivation
def derive_mode(proof: Proof, given: Sym, X: Sym, r_k: Sym) -> tuple[Sym, Sym]:
    law, V = derive_update(proof, X, r_k, prior_law(given), "_k")
    at, size = unaveraged(proof, X.cols), X.cols
    h, H = proof.vector("h", size), proof.covariance("H", size)
    in_mu = law.beta * dot(h, at.precision * (law.m - at.mu))
    title = "the slope in μ vanishes at m_k, whatever Λ is"
    proof.claim(title, derivative(at.log_kernel(law), at.mu, along=h), in_mu)
    proof.step("only the square holds μ", in_mu)

    def in_lambda(covariance: Sym) -> Sym:
        return trace(((law.nu - size) * covariance - V) * H) / 2

    on_peak = replace(at, mu=law.m).log_kernel(law)
    slope = derivative(on_peak, at.precision, along=H)
    proof.claim("the slope in Λ, with μ = m_k", slope, in_lambda(inv(at.precision)))
    proof.step("the slope of ln |Λ| is Tr(Λ⁻¹H)", in_lambda(inv(at.precision)))
    Sigma = proof.define("Σ", V / (law.nu - size))
    proof.claim("it vanishes at Λ⁻¹ = Σ", in_lambda(Sigma), 0)
    proof.step("substitute Σ", 0)

    t, power, rate = (proof.scalar(name, positive=True) for name in ("t", "c", "w"))
    collapse = sp.Limit(t**power * sp.exp(-rate * t), t, sp.oo)
    proof.claim("as an eigenvalue t of Λ grows, the posterior falls to 0: no collapse", collapse, 0)
    proof.step("the prior's exponential beats any power of |Λ|", 0)
    return law.m, Sigma


def _with_divisor(X: Array, r_k: Array, prior: PriorTuple, less: float) -> Mode:
    law = updated(X, r_k, component_prior(prior))
    return Mode(law.m, np.linalg.inv(law.W) / (law.nu - less))


@map_component.solution
def mode(X: Array, r_k: Array, prior: PriorTuple) -> Mode:
    return _with_divisor(X, r_k, prior, X.shape[1])


@map_component.slip
def inverse_of_the_mean(X: Array, r_k: Array, prior: PriorTuple) -> Mode:
    """Your Sigma inverts the posterior mean of Λ_k. MAP takes the mode."""
    return _with_divisor(X, r_k, prior, 0)


@map_component.slip
def mode_of_the_wishart(X: Array, r_k: Array, prior: PriorTuple) -> Mode:
    """You take the mode of the Wishart alone. The Gaussian over μ_k holds |Λ_k| too."""
    return _with_divisor(X, r_k, prior, X.shape[1] + 1)


@map_component.slip
def printed_degrees(X: Array, r_k: Array, prior: PriorTuple) -> Mode:
    """Your divisor is too large by 1. If it comes from [10.63] as some printings have it, the
    book is wrong there: with no data, the posterior must be the prior."""
    return _with_divisor(X, r_k, prior, X.shape[1] - 1)


@map_component.slip
def maximum_likelihood(X: Array, r_k: Array, prior: PriorTuple) -> Mode:
    """That is maximum likelihood, which collapses on a single point. Include the prior."""
    mean = r_k @ X / r_k.sum()
    return Mode(mean, (r_k * (X - mean).T) @ (X - mean) / r_k.sum())


def _eigen(prior: PriorTuple) -> tuple[Array, Array]:
    return np.linalg.eigh(np.linalg.inv(prior[3]))


def _root_of_excess(prior: PriorTuple) -> Array:
    values, axes = _eigen(prior)
    return np.asarray(axes * np.sqrt(values - values[0]))


@variance_floor.derivation
def derive_floor(proof: Proof, given: Sym, N: Sym) -> Sym:
    V0 = inv(prior_law(given).W)
    size = V0.rows
    spare = given("(ν0 − D)", positives(), lambda prior: prior[4] - len(prior[2]))
    lam = given("λ", positives(), lambda prior: _eigen(prior)[0][0])
    v = given("v", vectors(D), lambda prior: _eigen(prior)[1][:, 0])
    G = given("G", matrices(D, D), _root_of_excess)
    reason = "λ is the smallest eigenvalue of W0⁻¹, so what is left over is a square"
    proof.assume(reason, V0, lam * identity(size) + G * G.T, citing="the spectral theorem")
    proof.assume("v is its eigenvector", V0 * v, lam * v)
    floor = proof.define("floor", lam / (spare + N))

    # Σ's numerator is W0⁻¹ plus weighted outer products, and any N_k < N is N/(1 + s).
    Z, s = proof.matrix("Z", size, N + 1), proof.scalar("s", positive=True)
    divisor = proof.define("divisor", spare + N / (1 + s))
    Sigma, h = proof.define("Σ", (V0 + Z * Z.T) / divisor), proof.vector("h", size)
    title = "with the scatter ZZᵀ and N_k = N/(1 + s), no direction h has less than the floor"
    proof.claim_sign(title, dot(h, Sigma * h) - floor * square(h), ">=")
    squares = (square(G.T * h) + square(Z.T * h)) / divisor
    proof.step("split off λI", squares + (lam / divisor - floor) * square(h))
    proof.step("N_k is at most N", squares + floor * N * s / ((1 + s) * divisor) * square(h))

    proof.claim("N points at m0, each with r = 1, reach it", V0 * v / (spare + N), floor * v)
    proof.step("v is an eigenvector", floor * v)
    return floor


@variance_floor.solution
def lowest(prior: PriorTuple, N: int) -> float:
    _, m0, W0, nu0 = component_prior(prior)
    return float(1 / (np.linalg.eigvalsh(W0).max() * (nu0 + N - len(m0))))


@variance_floor.slip
def no_floor(prior: PriorTuple, N: int) -> float:
    """0 is a lower bound, but not the largest. Which part of Sigma can no data remove?"""
    return 0.0


@variance_floor.slip
def wrong_end(prior: PriorTuple, N: int) -> float:
    """You take the wrong eigenvalue. Inverting a matrix reverses their order."""
    return float(lowest(prior, N) * np.linalg.cond(prior[3]))


@variance_floor.slip
def data_left_out(prior: PriorTuple, N: int) -> float:
    """That is the floor with no data. Points that add no scatter still add to the divisor."""
    return lowest(prior, 0)


@variance_floor.slip
def floor_of_the_mean(prior: PriorTuple, N: int) -> float:
    """Your floor is for the inverse of the posterior mean of Λ_k. MAP takes the mode."""
    return lowest(prior, N + len(prior[2]))
