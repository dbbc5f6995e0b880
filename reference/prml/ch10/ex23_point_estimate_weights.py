import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, dot, entrywise, ones, total
from exercises.prml.ch10.ex23_point_estimate_weights import Reestimate, reestimate_weights


@reestimate_weights.derivation
def derive(proof: Proof, r: Sym, pi_old: Sym) -> tuple[Sym, Sym]:
    N, K = r.shape
    counts, h = proof.define("N_k", r.T * ones(N)), proof.vector("h", K)

    def objective(weights: Sym) -> Sym:
        """E[ln p(Z | π)], the only term of L that holds π."""
        return total(r * entrywise(sp.log, weights))

    def slope(weights: Sym, multiplier: Sym) -> Sym:
        return dot(h, entrywise(lambda count, weight: count / weight + multiplier, counts, weights))

    lam = proof.scalar("λ")
    lagrangian = objective(pi_old) + lam * (total(pi_old) - 1)
    title = "the slope of E[ln p(Z | π)] + λ(∑π − 1), at any π such as the old one"
    proof.claim(title, derivative(lagrangian, pi_old, along=h), slope(pi_old, lam))
    proof.step("differentiate each ln π_k, and sum over the points", slope(pi_old, lam))
    bend = derivative(slope(pi_old, lam), pi_old, along=h)
    losses = entrywise(lambda count, weight, step: count * (step / weight) ** 2, counts, pi_old, h)
    proof.claim("no N_k is negative, so it is concave and has no other peak", bend, -total(losses))
    proof.step("differentiate again", -total(losses))

    pi_new = proof.define("pi_new", counts / N)
    proof.claim("with λ = −N the slope vanishes at pi_new [10.83]", slope(pi_new, -N), 0)
    proof.step("each N_k/π_k is N", 0)
    ratios = entrywise(lambda new, old: sp.log(new / old), pi_new, pi_old)
    gain = proof.define("gain", N * dot(pi_new, ratios))
    proof.claim("the gain is N times a KL divergence", objective(pi_new) - objective(pi_old), gain)
    proof.step("sum over the points", dot(counts, ratios))
    proof.step("N_k is N times the new weight", gain)

    proof.assume("each row of r sums to 1", r * ones(K), ones(N))
    proof.claim("that λ meets the constraint", total(pi_new), 1)
    proof.step("sum over the components first", 1)
    return pi_new, gain


@reestimate_weights.solution
def solve(r: Array, pi_old: Array) -> Reestimate:
    pi_new = r.mean(axis=0)
    return Reestimate(pi_new, len(r) * scipy.special.rel_entr(pi_new, pi_old).sum())


@reestimate_weights.slip
def pseudo_counts(r: Array, pi_old: Array) -> Reestimate:
    """You add a count to each component, as a Dirichlet prior would. Here π has no prior."""
    counts = r.sum(axis=0)
    pi_new = (counts + 1) / (counts + 1).sum()
    return Reestimate(pi_new, counts @ np.log(pi_new / pi_old))


@reestimate_weights.slip
def divergence_reversed(r: Array, pi_old: Array) -> Reestimate:
    """Your gain weights the log ratios by pi_old. In L, what multiplies ln π_k?"""
    pi_new = r.mean(axis=0)
    return Reestimate(pi_new, len(r) * scipy.special.rel_entr(pi_old, pi_new).sum())


@reestimate_weights.slip
def gain_per_point(r: Array, pi_old: Array) -> Reestimate:
    """Your gain is that of one point, but L sums over them all."""
    pi_new, gain = solve(r, pi_old)
    return Reestimate(pi_new, gain / len(r))


@reestimate_weights.slip
def log_of_zero(r: Array, pi_old: Array) -> Reestimate:
    """Your gain breaks when a component has no points. Take 0 ln 0 as 0."""
    pi_new = r.mean(axis=0)
    return Reestimate(pi_new, r.sum(axis=0) @ np.log(pi_new / pi_old))
