import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, total
from exercises.prml.ch09.ex12_mixture_moments import MixtureMoments, mixture_moments
from reference.expressions import centred, scatter
from reference.prml.ch09.mixture_proofs import trial


def _derive_one_component(proof: Proof, D: Sym) -> None:
    """Moments about any point c, for a distribution on the rows of Y."""
    Y, c = proof.matrix("Y", proof.size("values"), D), proof.vector("c", D)
    w = trial(proof, "w", Y.rows)
    m = proof.define("m", Y.T * w / total(w))
    proof.claim("within a component of mean m, E[x − c]", centred(Y, c).T * w / total(w), m - c)
    proof.step("the probabilities sum to 1", m - c)
    shifted = scatter(Y, w, m) / total(w) + (m - c) * (m - c).T
    title = "E[(x − c)(x − c)ᵀ] is its covariance plus (m − c)(m − c)ᵀ"
    proof.claim(title, scatter(Y, w, c) / total(w), shifted)
    proof.step("write x − c as (x − m) + (m − c); the cross terms have mean 0", shifted)


@mixture_moments.derivation(K=3)
def derive(proof: Proof, pi: Sym, mu: Sym, Sigma: Sym) -> tuple[Sym, Sym]:
    _derive_one_component(proof, mu[0].rows)
    proof.assume("the weights sum to 1", sum(pi), 1)

    def averaged(term: Sym) -> Sym:
        return sp.MatAdd(*(p * term(m, S) for p, m, S in zip(pi, mu, Sigma, strict=True)))

    mean = proof.define("mean", averaged(lambda m, _: m))
    second = averaged(lambda m, S: S + m * m.T)
    cov = proof.define("cov", second - mean * mean.T)
    zero = sp.ZeroMatrix(*mean.shape)
    proof.claim(
        "E[x − mean] = 0, over the components [9.49]", averaged(lambda m, _: m - mean), zero
    )
    proof.step("collect", (1 - sum(pi)) * mean)
    proof.step("the weights sum to 1", zero)
    about_the_mean = averaged(lambda m, S: S + (m - mean) * (m - mean).T)
    proof.claim("E[(x − mean)(x − mean)ᵀ], over the components [9.50]", about_the_mean, cov)
    proof.step("multiply out", second + (sum(pi) - 2) * mean * mean.T)
    proof.step("the weights sum to 1", cov)
    return mean, cov


@mixture_moments.solution
def within_plus_between(pi: Array, mu: Array, Sigma: Array) -> MixtureMoments:
    mean = pi @ mu
    offsets = mu - mean
    return MixtureMoments(mean, np.tensordot(pi, Sigma, axes=1) + (pi * offsets.T) @ offsets)


@mixture_moments.slip
def within_only(pi: Array, mu: Array, Sigma: Array) -> MixtureMoments:
    """You average the covariances. A mixture also varies because its means differ."""
    return MixtureMoments(pi @ mu, np.tensordot(pi, Sigma, axes=1))


@mixture_moments.slip
def second_moment(pi: Array, mu: Array, Sigma: Array) -> MixtureMoments:
    """You return E[xxᵀ]. A covariance does not change when every mean is shifted alike."""
    mean, cov = within_plus_between(pi, mu, Sigma)
    return MixtureMoments(mean, cov + np.outer(mean, mean))


@mixture_moments.slip
def sum_of_variables(pi: Array, mu: Array, Sigma: Array) -> MixtureMoments:
    """Your cov is that of a weighted sum of independent variables. A mixture picks one of them."""
    return MixtureMoments(pi @ mu, np.tensordot(pi**2, Sigma, axes=1))
