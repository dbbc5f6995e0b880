from collections.abc import Callable

import numpy as np
import scipy

from checker.model import Array, Dim, distributions
from checker.proof import Proof, Sym, derivative, dot, entrywise, ones, total, trace
from exercises.prml.ch10.ex03_reverse_kl_marginals import Factor, best_factor
from reference.expressions import logs
from reference.prml.ch10.finite_bounds import divergence

OWN, OTHERS = Dim("own"), Dim("others")


def _table(P: Array, j: int) -> Array:
    """A row for each value of variable j, and a column for each pair of the other two."""
    return np.moveaxis(P, j, 0).reshape(P.shape[j], -1)


def _others(factors: list[Array], j: int) -> Array:
    return np.outer(*factors[:j], *factors[j + 1 :]).ravel()


@best_factor.derivation
def derive(proof: Proof, given: Callable[..., Sym]) -> tuple[Sym, Sym]:
    table = given("table", distributions(OWN, OTHERS, joint=True), value=_table)
    q = given("q", distributions(OWN), value=lambda factors, j: factors[j])
    rest = given("q_others", distributions(OTHERS), value=_others)
    own, others, h = ones(table.rows), ones(table.cols), proof.vector("h", table.rows)
    multiplier = proof.scalar("λ")
    marginal = proof.define("marginal", table * others)

    cross_entropy = -trace(table.T * (logs(q) * others.T + own * logs(rest).T))
    constant = proof.define("const", -dot(table.T * own, logs(rest)))
    proof.lemma("the KL divergence, less ∑ P ln P [10.16]", cross_entropy)
    proof.step("sum out the other variables", constant - dot(marginal, logs(q)))

    def slope(at: Sym, lam: Sym) -> Sym:
        return lam * total(h) - dot(h, entrywise(lambda p, ours: p / ours, marginal, at))

    lagrangian = constant - dot(marginal, logs(q)) + multiplier * (total(q) - 1)
    proof.lemma("the Lagrangian's slope along any h", derivative(lagrangian, q, along=h))
    proof.step("differentiate entry by entry", slope(q, multiplier))

    lam = proof.define("lam", total(marginal))
    q_j = proof.define("q_j", marginal / lam)
    proof.claim("it vanishes at q_j and lam", slope(q_j, lam), 0)
    proof.step("marginal / q_j is lam in every entry", 0)
    proof.claim("q_j meets the constraint", total(q_j), 1)
    proof.step("lam is the marginal's sum", 1)

    proof.assume("P sums to 1", dot(own, table * others), 1)
    proof.claim("so λ = 1, and q_j is the marginal [10.17]", lam, 1)
    proof.step("P sums to 1", 1)
    excess = dot(marginal, logs(marginal)) - dot(marginal, logs(q))
    proof.lemma("any other q does worse, by a KL divergence", excess)
    proof.step("join the logarithms", divergence(marginal, q))
    proof.cite("Jensen's inequality")
    return q_j, lam


@best_factor.solution
def solve(P: Array, factors: list[Array], j: int) -> Factor:
    return Factor(_table(P, j).sum(axis=1), 1.0)


@best_factor.slip
def mean_field_update(P: Array, factors: list[Array], j: int) -> Factor:
    """That is the mean-field update, which minimises KL(q‖P). Here the average is under P."""
    return Factor(scipy.special.softmax(np.log(_table(P, j)) @ _others(factors, j)), 1.0)


@best_factor.slip
def weighted_by_the_others(P: Array, factors: list[Array], j: int) -> Factor:
    """You weight the table by the other factors. The logarithm of a product splits: where do
    those factors end up?"""
    weighted = _table(P, j) @ _others(factors, j)
    return Factor(weighted / weighted.sum(), 1.0)


@best_factor.slip
def axis_summed_out(P: Array, factors: list[Array], j: int) -> Factor:
    """You sum over axis j, which is the one axis that q_j keeps."""
    return Factor(P.sum(axis=j), 1.0)


@best_factor.slip
def multiplier_sign(P: Array, factors: list[Array], j: int) -> Factor:
    """Your λ has the wrong sign. The constraint is added to the KL divergence, as λ(∑ q_j − 1)."""
    return solve(P, factors, j)._replace(lam=-1.0)
