import numpy as np
import sympy as sp

from checker.proof import Proof, Sym, dot, entrywise, integral, normal, total
from exercises.prml.ch10.ex01_bound_and_kl import Decomposition, gaussian_bound_and_kl
from reference.expressions import logs
from reference.prml.ch10.finite_bounds import any_distribution, bound, divergence


def _derive_for_any_model(proof: Proof) -> None:
    states = proof.size("states")
    q, log_joint = any_distribution(proof, "q", states), proof.vector("log_joint", states)
    joint = entrywise(sp.exp, log_joint)
    evidence = proof.define("evidence", total(joint))
    posterior = proof.define("posterior", joint / evidence)
    both = bound(q, log_joint) + divergence(q, posterior)
    proof.claim("L + KL = ln p(X), over any number of states [10.2]", both, sp.log(evidence))
    proof.step("ln q cancels", dot(q, log_joint - logs(posterior)))
    proof.step("the joint over the posterior is the evidence", total(q) * sp.log(evidence))
    proof.step("q sums to 1", sp.log(evidence))


@gaussian_bound_and_kl.derivation
def derive(proof: Proof, x: Sym, v0: Sym, s2: Sym, m_q: Sym, v_q: Sym) -> tuple[Sym, Sym]:
    _derive_for_any_model(proof)
    z = proof.scalar("z")
    q = normal(z, m_q, v_q)

    def mean_log(centre: Sym, variance: Sym) -> Sym:
        return -(sp.log(2 * sp.pi * variance) + ((m_q - centre) ** 2 + v_q) / variance) / 2

    log_joint = normal(x, z, s2).logarithm() + normal(z, 0, v0).logarithm()
    prior_cost = (sp.log(v0 / v_q) + (m_q**2 + v_q) / v0 - 1) / 2
    L = proof.define("L", mean_log(x, s2) - prior_cost)
    proof.claim("the Gaussian model's bound", integral(q * (log_joint - q.logarithm()), z), L)
    proof.step(
        "the mean of (z − c)² is (m_q − c)² + v_q",
        mean_log(x, s2) + mean_log(0, v0) - mean_log(m_q, v_q),
    )
    proof.step("collect", L)

    v_p = proof.define("v_p", 1 / (1 / v0 + 1 / s2))
    m_p = proof.define("m_p", v_p * x / s2)
    log_posterior, log_evidence = normal(z, m_p, v_p).logarithm(), normal(x, 0, v0 + s2).logarithm()
    proof.claim("its posterior and evidence", log_joint, log_posterior + log_evidence)
    proof.step("complete the square in z", log_posterior + log_evidence)

    KL = proof.define("KL", (sp.log(v_p / v_q) + (v_q + (m_q - m_p) ** 2) / v_p - 1) / 2)
    proof.claim("its KL divergence", integral(q * (q.logarithm() - log_posterior), z), KL)
    proof.step("take the same means", mean_log(m_q, v_q) - mean_log(m_p, v_p))
    proof.step("collect", KL)

    proof.claim("the two add up to ln p(x)", L + KL, log_evidence)
    proof.step("m_q and v_q cancel", log_evidence)
    return L, KL


def _kl(mean: float, variance: float, other_mean: float, other_variance: float) -> float:
    spread = (variance + (mean - other_mean) ** 2) / other_variance
    return float(np.log(other_variance / variance) + spread - 1) / 2


def _posterior(x: float, v0: float, s2: float) -> tuple[float, float]:
    gain = v0 / (v0 + s2)
    return gain * x, gain * s2


@gaussian_bound_and_kl.solution
def solve(x: float, v0: float, s2: float, m_q: float, v_q: float) -> Decomposition:
    fit = -(np.log(2 * np.pi * s2) + ((x - m_q) ** 2 + v_q) / s2) / 2
    return Decomposition(fit - _kl(m_q, v_q, 0, v0), _kl(m_q, v_q, *_posterior(x, v0, s2)))


@gaussian_bound_and_kl.slip
def kl_against_the_prior(x: float, v0: float, s2: float, m_q: float, v_q: float) -> Decomposition:
    """Your KL compares q with the prior. The gap in the bound compares it with the posterior."""
    return solve(x, v0, s2, m_q, v_q)._replace(KL=_kl(m_q, v_q, 0, v0))


@gaussian_bound_and_kl.slip
def kl_reversed(x: float, v0: float, s2: float, m_q: float, v_q: float) -> Decomposition:
    """Your KL averages under the posterior. It is not symmetric, and this one averages under q."""
    return solve(x, v0, s2, m_q, v_q)._replace(KL=_kl(*_posterior(x, v0, s2), m_q, v_q))


@gaussian_bound_and_kl.slip
def entropy_left_out(x: float, v0: float, s2: float, m_q: float, v_q: float) -> Decomposition:
    """Your L is the mean of ln p(x, z) alone. The q in the denominator contributes too."""
    L, KL = solve(x, v0, s2, m_q, v_q)
    return Decomposition(L - (np.log(2 * np.pi * v_q) + 1) / 2, KL)
