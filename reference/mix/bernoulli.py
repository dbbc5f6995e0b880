from itertools import product

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.mix.bernoulli import Moments, bernoulli_mixture_moments, bernoulli_mixture_pmf
from reference.prml.ch09.bernoulli_mixture import likelihoods


def _outcomes(proof: Proof, alpha: Sym, theta: Sym) -> dict[tuple[int, ...], Sym]:
    """The probability of each string of bits, summed over the component that drew it."""

    def chance(bits: tuple[int, ...], k: int) -> Sym:
        return alpha[k] * sp.prod(
            p if bit else 1 - p for bit, p in zip(bits, theta[k, :], strict=True)
        )

    return {
        bits: proof.define(
            f"p_{''.join(map(str, bits))}", sum(chance(bits, k) for k in range(theta.rows))
        )
        for bits in product((0, 1), repeat=theta.cols)
    }


@bernoulli_mixture_pmf.derivation(K=2, D=3)
def derive_pmf(proof: Proof, x: Sym, alpha: Sym, theta: Sym) -> Sym:
    outcomes = _outcomes(proof, alpha, theta)

    def agreement(chances: Sym) -> Sym:
        return sp.prod(b * p + (1 - b) * (1 - p) for b, p in zip(x, chances, strict=True))

    pmf = proof.define("pmf", sum(alpha[k] * agreement(theta[k, :]) for k in range(theta.rows)))
    picked = sum(agreement(bits) * chance for bits, chance in outcomes.items())
    proof.claim("the probability of the one outcome that equals x", picked, pmf)
    proof.step("within each component, the sum over outcomes factorises bit by bit", pmf)

    proof.assume("the weights sum to 1", sum(alpha), 1)
    proof.claim("the outcomes have mass 1", sum(outcomes.values()), 1)
    proof.step("each bit gives θ + (1 − θ) = 1", sum(alpha))
    proof.step("the weights sum to 1", 1)
    return pmf


@bernoulli_mixture_pmf.solution
def pmf(x: Array, alpha: Array, theta: Array) -> float:
    return float(alpha @ likelihoods(x, theta))


@bernoulli_mixture_pmf.slip
def mixed_bit_by_bit(x: Array, alpha: Array, theta: Array) -> float:
    """You pick a new component for each bit. One component draws the whole vector."""
    return float(likelihoods(x, (alpha @ theta)[None])[0])


@bernoulli_mixture_pmf.slip
def zeros_ignored(x: Array, alpha: Array, theta: Array) -> float:
    """Only the 1s count in your product. A 0 has a probability too."""
    return float(alpha @ np.prod(theta**x, axis=1))


@bernoulli_mixture_moments.derivation(K=2, D=2)
def derive_moments(proof: Proof, alpha: Sym, theta: Sym) -> tuple[Sym, Sym]:
    outcomes = [(sp.Matrix(bits), p) for bits, p in _outcomes(proof, alpha, theta).items()]
    first, second = theta.T * alpha, theta.T * sp.diag(*alpha) * theta
    own_noise = sp.diag(*(first - second.diagonal().T))
    mean = proof.define("mean", first)
    cov = proof.define("cov", second + own_noise - first * first.T)

    proof.claim("the mean", sum((p * x for x, p in outcomes), sp.zeros(2, 1)), mean)
    proof.step("the other bits sum out, leaving each component's θ", mean)
    raw = sum((p * x * x.T for x, p in outcomes), sp.zeros(2, 2))
    proof.claim("the covariance, E[xxᵀ] − E[x]E[x]ᵀ", raw - first * first.T, cov)
    proof.step("given k, two bits are independent; but a bit's square is the bit itself", cov)
    return mean, cov


def _within(alpha: Array, theta: Array) -> Array:
    return np.diag(alpha @ (theta * (1 - theta)))


def _between(alpha: Array, theta: Array) -> Array:
    offsets = theta - alpha @ theta
    return np.asarray(alpha * offsets.T @ offsets)


@bernoulli_mixture_moments.solution
def moments(alpha: Array, theta: Array) -> Moments:
    return Moments(alpha @ theta, _within(alpha, theta) + _between(alpha, theta))


@bernoulli_mixture_moments.slip
def bits_independent(alpha: Array, theta: Array) -> Moments:
    """Your cov is diagonal. One bit says something about the component, and so about the others."""
    mean = alpha @ theta
    return Moments(mean, np.diag(mean * (1 - mean)))


@bernoulli_mixture_moments.slip
def within_only(alpha: Array, theta: Array) -> Moments:
    """You average the components' covariances. Their means differ, and that is spread too."""
    return Moments(alpha @ theta, _within(alpha, theta))


@bernoulli_mixture_moments.slip
def between_only(alpha: Array, theta: Array) -> Moments:
    """Your diagonal is too small: a bit is not independent of itself. What is E[x_j²]?"""
    return Moments(alpha @ theta, _between(alpha, theta))
