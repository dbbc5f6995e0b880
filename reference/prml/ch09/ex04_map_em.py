import numpy as np

from checker.model import Array, matrices
from checker.proof import Proof, Sym, derivative, diag, dot, entrywise, ones, square
from exercises.prml.ch09.ex04_map_em import MapStep, map_em_step, old_log_joint
from exercises.prml.ch09.mixtures import K, N
from reference.prml.ch09.mixture_proofs import derive_e_step, derive_prior_free_e_step
from reference.prml.ch09.mixtures import log_normalised


@map_em_step.derivation
def derive(proof: Proof, given: Sym, x: Sym, s2: Sym, m0: Sym, v0: Sym) -> tuple[Sym, Sym]:
    derive_prior_free_e_step(proof)
    joint = given(
        "P", matrices(N, K), lambda x, pi, mu_old, s2: np.exp(old_log_joint(x, pi, mu_old, s2))
    )
    gamma = derive_e_step(proof, joint, "π_k N(x_n | μ_k, s2) at the old means")
    m, h, one = proof.vector("m", joint.cols), proof.vector("h", joint.cols), ones(joint.cols)
    counts, sums = proof.define("counts", gamma.T * ones(x.rows)), proof.define("sums", gamma.T * x)
    peak = entrywise(lambda n, s: (s / s2 + m0 / v0) / (n / s2 + 1 / v0), counts, sums)
    mu_new = proof.define("mu_new", peak)

    # ∑_n ∑_k γ_nk (x_n − m_k)², multiplied out.
    misfit = dot(x, diag(gamma * one) * x) - 2 * dot(sums, m) + dot(m, diag(counts) * m)
    objective = -misfit / (2 * s2) - square(m - m0 * one) / (2 * v0)
    slope = dot(h, entrywise(lambda n, best, m: (n / s2 + 1 / v0) * (best - m), counts, mu_new, m))
    title = "M step: the slope of Q + ln p(θ) in the means m points to mu_new, and is 0 only there"
    proof.claim(title, derivative(objective, m, along=h), slope)
    proof.step("differentiate", dot(h, (sums - diag(counts) * m) / s2 + (m0 * one - m) / v0))
    proof.step("take out each mean's total precision", slope)
    return gamma, mu_new


def _e_step(x: Array, pi: Array, mu: Array, s2: float) -> Array:
    return np.asarray(np.exp(log_normalised(np.log(pi) - (x[:, None] - mu) ** 2 / (2 * s2))))


@map_em_step.solution
def step(x: Array, pi: Array, mu_old: Array, s2: float, m0: float, v0: float) -> MapStep:
    gamma = _e_step(x, pi, mu_old, s2)
    return MapStep(gamma, (x @ gamma / s2 + m0 / v0) / (gamma.sum(axis=0) / s2 + 1 / v0))


@map_em_step.slip
def no_prior(x: Array, pi: Array, mu_old: Array, s2: float, m0: float, v0: float) -> MapStep:
    """Your means are those of maximum likelihood. In which step does the prior belong?"""
    return step(x, pi, mu_old, s2, m0, np.inf)


@map_em_step.slip
def prior_per_point(x: Array, pi: Array, mu_old: Array, s2: float, m0: float, v0: float) -> MapStep:
    """You count the prior once for every point. The means are drawn once, for all the data."""
    return step(x, pi, mu_old, s2, m0, v0 / len(x))


@map_em_step.slip
def prior_in_e_step(x: Array, pi: Array, mu_old: Array, s2: float, m0: float, v0: float) -> MapStep:
    """Your gamma holds the prior density of each mean. The E step takes the means as given."""
    return step(x, pi * np.exp(-((mu_old - m0) ** 2) / (2 * v0)), mu_old, s2, m0, v0)
