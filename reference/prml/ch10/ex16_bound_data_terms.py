import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, dot, trace
from exercises.prml.ch10.ex16_bound_data_terms import DataTerms, bound_data_terms
from exercises.prml.ch10.variational_mixture import PostTuple, components
from reference.prml.ch10.variational_mixture import mean_log_likelihood, mean_log_weights
from reference.prml.ch10.variational_mixture_symbols import (
    Statistics,
    derive_average,
    derive_dirichlet_average,
    derive_split,
    post_laws,
    whole_vector,
)


@bound_data_terms.derivation(K=2)
def derive(proof: Proof, given: Sym, Nk: Sym, xbar: list[Sym], S: list[Sym]) -> tuple[Sym, Sym]:
    N = proof.size("N")
    derive_split(proof, proof.matrix("X", N, xbar[0].rows), proof.vector("r_k", N), "_k")

    def fit(k: int, at: Statistics) -> Sym:
        return Nk[k] * (at.log_likelihood(xbar[k]) - trace(S[k] * at.precision) / 2)

    what = "∑_n r_nk ln N(x_n | μ, Λ⁻¹), with the scatter so split,"
    T1 = derive_average(proof, "T1", what, post_laws(given), fit)
    alpha = whole_vector(proof, given, "α", lambda post: post[0])
    counts = proof.vector("Nk", alpha.rows)
    what = "∑_n ∑_k r_nk ln π_k = ∑_k N_k ln π_k"
    return T1, derive_dirichlet_average(proof, "T2", what, alpha, lambda logs: dot(counts, logs))


@bound_data_terms.solution
def solve(Nk: Array, xbar: Array, S: Array, post: PostTuple) -> DataTerms:
    fits = [
        mean_log_likelihood(mean, law) - law.nu * np.sum(scatter * law.W) / 2
        for mean, scatter, law in zip(xbar, S, components(post), strict=True)
    ]
    return DataTerms(np.dot(Nk, fits), np.dot(Nk, mean_log_weights(post[0])))


@bound_data_terms.slip
def scatter_left_out(Nk: Array, xbar: Array, S: Array, post: PostTuple) -> DataTerms:
    """Your T1 treats every point as if it lay at x̄_k. Their scatter about it costs too."""
    return solve(Nk, xbar, 0 * S, post)


@bound_data_terms.slip
def constant_left_out(Nk: Array, xbar: Array, S: Array, post: PostTuple) -> DataTerms:
    """Your T1 lacks the Gaussians' constant. It cancels in the updates, but not in the bound."""
    T1, T2 = solve(Nk, xbar, S, post)
    return DataTerms(T1 + Nk.sum() * xbar.shape[1] * np.log(2 * np.pi) / 2, T2)


@bound_data_terms.slip
def log_of_mean_weight(Nk: Array, xbar: Array, S: Array, post: PostTuple) -> DataTerms:
    """Your T2 uses ln E[π_k]. The mean of a logarithm is not the logarithm of the mean."""
    return solve(Nk, xbar, S, post)._replace(T2=Nk @ np.log(post[0] / post[0].sum()))


@bound_data_terms.slip
def mean_taken_as_known(Nk: Array, xbar: Array, S: Array, post: PostTuple) -> DataTerms:
    """Your T1 does not depend on β_k, but a less certain μ_k fits the data worse on average."""
    return solve(Nk, xbar, S, (post[0], np.inf * post[1], *post[2:]))
