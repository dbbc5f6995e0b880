from itertools import product

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, dot
from exercises.prml.ch10.ex12_responsibilities import vb_responsibilities
from exercises.prml.ch10.variational_mixture import PostTuple, components
from reference.prml.ch10.variational_mixture import log_rho, mean_log_det, mean_log_weights
from reference.prml.ch10.variational_mixture_symbols import (
    averaged,
    derive_average,
    derive_dirichlet_average,
    mean_logs,
    post_laws,
    whole_vector,
)


@vb_responsibilities.derivation(N=2, K=2)
def derive(proof: Proof, given: Sym, X: list[Sym]) -> list[list[Sym]]:
    laws, alpha = post_laws(given), whole_vector(proof, given, "α", lambda post: post[0])
    x, z = proof.vector("x", X[0].rows), proof.vector("z", alpha.rows)
    derive_dirichlet_average(proof, "label", "ln p(z | π)", alpha, lambda logs: dot(z, logs))
    derive_average(proof, "fit", "ln N(x | μ, Λ⁻¹)", laws[:1], lambda _, at: at.log_likelihood(x))

    log_pi = proof.define("lnπ̃", mean_logs(alpha))
    logs = [
        [
            proof.define(
                f"lnρ[{n}][{k}]", log_pi[k, 0] + averaged(proof, law).log_likelihood(point)
            )
            for k, law in enumerate(laws)
        ]
        for n, point in enumerate(X)
    ]
    sums = [sum(map(sp.exp, row)) for row in logs]
    r = [
        [proof.define(f"r[{n}][{k}]", sp.exp(log) / sums[n]) for k, log in enumerate(row)]
        for n, row in enumerate(logs)
    ]
    # ln q(Z) = ∑∑ z_nk ln ρ_nk + const picks one ln ρ from each row.
    heights = {(j, k): sp.exp(logs[0][j] + logs[1][k]) for j, k in product(range(2), repeat=2)}
    for (j, k), height in heights.items():
        title = f"q(Z) ∝ exp ∑∑ z_nk ln ρ_nk gives the labels ({j}, {k}) a product [10.48]"
        proof.claim(title, height / sum(heights.values()), r[0][j] * r[1][k])
        proof.step("the sum over Z is a product of sums over k", height / sp.Mul(*sums))
        proof.step("give each point its own sum", r[0][j] * r[1][k])
    return r


def _normalised(logs: Array) -> Array:
    return np.asarray(scipy.special.softmax(logs, axis=1))


@vb_responsibilities.solution
def solve(X: Array, post: PostTuple) -> Array:
    return _normalised(log_rho(X, post))


@vb_responsibilities.slip
def log_of_mean_weight(X: Array, post: PostTuple) -> Array:
    """You use ln E[π_k]. The update averages the logarithm, and the two differ for small α_k."""
    return _normalised(log_rho(X, post) - mean_log_weights(post[0]) + np.log(post[0]))


@vb_responsibilities.slip
def log_det_of_mean_precision(X: Array, post: PostTuple) -> Array:
    """You use ln |E[Λ_k]|. The update needs the mean of ln |Λ_k|, which is smaller."""
    gaps = [np.linalg.slogdet(law.nu * law.W)[1] - mean_log_det(law) for law in components(post)]
    return _normalised(log_rho(X, post) + np.array(gaps) / 2)


@vb_responsibilities.slip
def mean_taken_as_known(X: Array, post: PostTuple) -> Array:
    """You put m_k for μ_k. Its uncertainty adds to the expected distance, and does not cancel
    when the β_k differ."""
    return _normalised(log_rho(X, post) + X.shape[1] / (2 * post[1]))


@vb_responsibilities.slip
def not_normalised(X: Array, post: PostTuple) -> Array:
    """Your rows do not sum to 1. The constant in ln q(Z) is still to be found."""
    return np.exp(log_rho(X, post))


@vb_responsibilities.slip
def densities_underflow(X: Array, post: PostTuple) -> Array:
    """Far out, every term of a row underflows and you divide 0 by 0. Normalise in logarithms."""
    rho = np.exp(log_rho(X, post))
    return np.asarray(rho / rho.sum(axis=1, keepdims=True))
