from itertools import product

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, positives
from checker.proof import Proof, Sym, dot, ones, total
from exercises.prml.ch10.ex17_bound_other_terms import OtherTerms, bound_other_terms
from exercises.prml.ch10.variational_mixture import (
    PostTuple,
    PriorTuple,
    component_prior,
    components,
)
from reference.prml.ch10 import variational_mixture_symbols as symbols
from reference.prml.ch10.variational_mixture import (
    log_b,
    log_c,
    mean_log_det,
    mean_log_dirichlet,
    mean_log_gauss_wishart,
)


def _derive_labels(proof: Proof, r: Sym) -> Sym:
    rows = r.tolist()
    for n, row in enumerate(rows):
        proof.assume(f"row {n} of r sums to 1", sum(row), 1)
    T5 = proof.define("T5", sum(share * sp.log(share) for share in r))
    over_labels = sum(a * b * sp.log(a * b) for a, b in product(*rows))
    proof.claim("the sum of q(Z) ln q(Z) over every Z is T5 [10.75]", over_labels, T5)
    first, second = (sum(share * sp.log(share) for share in row) for row in rows)
    proof.step("split each logarithm by point", first * sum(rows[1]) + second * sum(rows[0]))
    proof.step("the other point's label sums out", T5)
    return T5


@bound_other_terms.derivation(N=2, K=2)
def derive(proof: Proof, given: Sym, r: Sym) -> tuple[Sym, ...]:
    prior, laws = symbols.prior_law(given), symbols.post_laws(given)
    alpha0 = given("α0", positives(), lambda prior: prior[0])
    alpha, K = symbols.whole_vector(proof, given, "α", lambda post: post[0]), len(laws)
    log_c0 = proof.define("lnC0", sp.loggamma(K * alpha0) - K * sp.loggamma(alpha0))
    log_cq = proof.define("lnC", symbols.log_c(alpha))
    T3 = symbols.derive_dirichlet_average(
        proof, "T3", "ln p(π)", alpha, lambda logs: log_c0 + (alpha0 - 1) * total(logs)
    )
    T6 = symbols.derive_dirichlet_average(
        proof, "T6", "ln q(π)", alpha, lambda logs: log_cq + dot(alpha - ones(K), logs)
    )
    T4 = symbols.derive_average(
        proof, "T4", "ln p(μ, Λ)", laws, lambda _, at: symbols.log_density(proof, prior, at)
    )
    T7 = symbols.derive_average(
        proof, "T7", "ln q(μ, Λ)", laws, lambda k, at: symbols.log_density(proof, laws[k], at)
    )

    law, at = laws[0], symbols.averaged(proof, laws[0])
    D = law.m.rows
    entropy = -symbols.log_b(proof, law) - (law.nu - D - 1) * at.log_det / 2 + law.nu * D / 2
    H = proof.define("H[0]", entropy)
    tidy = (at.log_det + D * (sp.log(law.beta) - symbols.LOG_2PI - 1)) / 2 - H
    proof.claim("a term of T7 is as in [10.77]", symbols.log_density(proof, law, at), tidy)
    proof.step("Tr(W⁻¹ νW) is νD, and the Wishart's terms are minus its entropy H", tidy)
    return T3, T4, _derive_labels(proof, r), T6, T7


@bound_other_terms.solution
def solve(r: Array, post: PostTuple, prior: PriorTuple) -> OtherTerms:
    alpha, laws = post[0], components(post)
    return OtherTerms(
        mean_log_dirichlet(np.full(len(alpha), prior[0]), alpha),
        sum(mean_log_gauss_wishart(component_prior(prior), law) for law in laws),
        scipy.special.xlogy(r, r).sum(),
        mean_log_dirichlet(alpha, alpha),
        sum(mean_log_gauss_wishart(law, law) for law in laws),
    )


@bound_other_terms.slip
def constant_counted_once(r: Array, post: PostTuple, prior: PriorTuple) -> OtherTerms:
    """Your T4 is right only for one component. Each has its own Wishart prior, constant and all."""
    right = solve(r, post, prior)
    return right._replace(T4=right.T4 - (r.shape[1] - 1) * log_b(component_prior(prior)))


@bound_other_terms.slip
def entropy_added(r: Array, post: PostTuple, prior: PriorTuple) -> OtherTerms:
    """Your T7 has the Wishart's entropy with the wrong sign. An entropy is −E[ln q]."""
    right, D = solve(r, post, prior), len(prior[2])
    entropy = sum(
        -log_b(law) - (law.nu - D - 1) * mean_log_det(law) / 2 + law.nu * D / 2
        for law in components(post)
    )
    return right._replace(T7=right.T7 + 2 * entropy)


@bound_other_terms.slip
def scale_not_inverted(r: Array, post: PostTuple, prior: PriorTuple) -> OtherTerms:
    """Check the trace in T4: W0 and Λ_k both have the units of a precision."""
    right, W0 = solve(r, post, prior), prior[3]
    excess = np.einsum("k,ij,kji->", post[4], W0 - np.linalg.inv(W0), post[3])
    return right._replace(T4=right.T4 - excess / 2)


@bound_other_terms.slip
def log_of_zero(r: Array, post: PostTuple, prior: PriorTuple) -> OtherTerms:
    """Your T5 breaks where r_nk = 0. A label that never occurs adds nothing to the mean."""
    return solve(r, post, prior)._replace(T5=np.sum(r * np.log(r)))


@bound_other_terms.slip
def constant_of_the_prior(r: Array, post: PostTuple, prior: PriorTuple) -> OtherTerms:
    """Your T6 has the prior's normalising constant, but q(π) has its own."""
    right, alpha = solve(r, post, prior), post[0]
    return right._replace(T6=right.T6 - log_c(alpha) + log_c(np.full(len(alpha), prior[0])))


@bound_other_terms.slip
def signs_of_the_bound(r: Array, post: PostTuple, prior: PriorTuple) -> OtherTerms:
    """You return the entropies, −T5, −T6 and −T7. The minus signs belong to the bound."""
    T3, T4, T5, T6, T7 = solve(r, post, prior)
    return OtherTerms(T3, T4, -T5, -T6, -T7)
