import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, dot, entrywise, ones, total
from exercises.prml.ch10.ex11_model_posterior import ModelPosterior, model_posterior
from reference.expressions import logs
from reference.prml.ch10.finite_bounds import any_distribution, derive_best_distribution, divergence


@model_posterior.derivation
def derive(proof: Proof, p_m: Sym, L_m: Sym) -> tuple[Sym, Sym]:
    states = proof.size("S")
    q_z, log_joint = any_distribution(proof, "q_z", states), proof.vector("log_joint", states)
    share, prior = proof.scalar("q(m)", True), proof.scalar("p(m)", True)
    proof.lemma(
        "one model's terms of [10.35]",
        -divergence(share * q_z, prior * entrywise(sp.exp, log_joint)),
    )
    own = dot(q_z, log_joint - logs(q_z))
    proof.step("split the logarithm", share * (own + total(q_z) * sp.log(prior / share)))
    proof.step(
        "q_z sums to 1, which leaves L_m + ln p(m) − ln q(m)", share * (own + sp.log(prior / share))
    )

    q_m, L_max = derive_best_distribution(proof, "q_m", L_m + logs(p_m))
    log_share = logs(p_m) + L_m - L_max * ones(p_m.rows)
    proof.claim("q(m) is proportional to p(m) exp(L_m) [10.36]", logs(q_m), log_share)
    proof.step("take logarithms", log_share)
    return q_m, L_max


@model_posterior.solution
def solve(p_m: Array, L_m: Array) -> ModelPosterior:
    log_weights = np.log(p_m) + L_m
    return ModelPosterior(scipy.special.softmax(log_weights), scipy.special.logsumexp(log_weights))


@model_posterior.slip
def prior_left_out(p_m: Array, L_m: Array) -> ModelPosterior:
    """You leave out p(m). L_m is conditional on the model, so it does not hold the prior."""
    return solve(np.ones_like(p_m), L_m)


@model_posterior.slip
def exponent_negated(p_m: Array, L_m: Array) -> ModelPosterior:
    """You favour the models with the lowest bounds. L_m is like a log evidence, not an energy."""
    return solve(p_m, -L_m)


@model_posterior.slip
def weights_underflow(p_m: Array, L_m: Array) -> ModelPosterior:
    """exp(L_m) can underflow to 0 for every model. Shift the logarithms before you normalise."""
    weights = p_m * np.exp(L_m)
    return ModelPosterior(weights / weights.sum(), np.log(weights.sum()))


@model_posterior.slip
def best_single_bound(p_m: Array, L_m: Array) -> ModelPosterior:
    """Your L_max is the best model's own bound. Put your q(m) back into L, prior and all."""
    return solve(p_m, L_m)._replace(L_max=L_m.max())


@model_posterior.slip
def printed_common_exponent(p_m: Array, L_m: Array) -> ModelPosterior:
    """Your q(m) is the prior, as [10.36] gives with the L_m printed in [10.35], and the book is
    wrong there: that sum is the same for every m. The exponent has to tell the models apart."""
    return ModelPosterior(p_m, float(p_m @ L_m))
