import numpy as np
import scipy
import sympy as sp

from checker.model import Array, positives, vectors
from checker.proof import Proof, Sym, derivative
from exercises.prml.ch10.ex18_bound_gradients import Gradients, vb_bound, vb_bound_gradients
from exercises.prml.ch10.variational_mixture import (
    GaussWishart,
    K,
    PostTuple,
    PriorTuple,
    component_prior,
    components,
)
from reference.prml.ch10 import variational_mixture_symbols as symbols
from reference.prml.ch10.mixture_bound_symbols import component_terms, weight_terms
from reference.prml.ch10.variational_mixture import (
    half_degrees,
    inverse_scale,
    log_b,
    log_c,
    log_rho,
    mean_log_dirichlet,
    mean_log_gauss_wishart,
)


@vb_bound.derivation(N=2, K=2)
def derive_bound(proof: Proof, given: Sym, X: list[Sym], r: Sym) -> Sym:
    alpha0 = given("α0", positives(), lambda prior: prior[0])
    alpha = symbols.whole_vector(proof, given, "α", lambda post: post[0])
    counts = symbols.whole_vector(proof, given, "N_k", lambda r: r.sum(axis=0))
    what = "∑_k N_k ln π_k + ln p(π) − ln q(π)"
    in_pi = symbols.derive_dirichlet_average(
        proof, "L_π", what, alpha, lambda logs: weight_terms(alpha0, counts, alpha, logs)
    )
    entropy = proof.define("H_Z", -sum(share * sp.log(share) for share in r))
    parts = component_terms(proof, given, X, r)
    what = "∑_n r_nk ln N(x_n | μ, Λ⁻¹) + ln p(μ, Λ) − ln q(μ, Λ)"
    laws = [part.law for part in parts]
    in_laws = symbols.derive_average(proof, "L_μΛ", what, laws, lambda k, at: parts[k].terms(at))
    L = proof.define("L", sum(part.closed_form() for part in parts) + in_pi + entropy)
    proof.claim("the bound [10.70]", in_laws + in_pi + entropy, L)
    proof.step("each square is a trace with W, and a component's add up to its F", L)
    return L


def _expected_log_prior(post: PostTuple, prior: PriorTuple) -> float:
    of_laws = (mean_log_gauss_wishart(component_prior(prior), law) for law in components(post))
    return mean_log_dirichlet(np.full(len(post[0]), prior[0]), post[0]) + sum(of_laws)


def _entropy(r: Array, post: PostTuple) -> float:
    of_laws = sum(mean_log_gauss_wishart(law, law) for law in components(post))
    return float(-scipy.special.xlogy(r, r).sum() - mean_log_dirichlet(post[0], post[0]) - of_laws)


@vb_bound.solution
def bound(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> float:
    fit = np.sum(r * log_rho(X, post))
    return float(fit + _expected_log_prior(post, prior) + _entropy(r, post))


@vb_bound.slip
def only_after_an_update(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> float:
    """You use the short form, in which only normalising constants are left. The other terms
    cancel only when post is the update for this r."""
    law0, D = component_prior(prior), X.shape[1]
    constants = log_c(np.full(r.shape[1], prior[0])) - log_c(post[0])
    for law in components(post):
        constants += log_b(law0) - log_b(law) + D * np.log(law0.beta / law.beta) / 2
    return float(constants - scipy.special.xlogy(r, r).sum() - X.size * np.log(2 * np.pi) / 2)


@vb_bound.slip
def entropy_subtracted(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> float:
    """You add the means of ln q. The bound rewards a broad q, so it subtracts them."""
    return bound(X, r, post, prior) - 2 * _entropy(r, post)


@vb_bound.slip
def gaussian_constant_left_out(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> float:
    """You lack the constant of each point's Gaussian. It cancels in r, but not in the bound."""
    return float(bound(X, r, post, prior) + X.size * np.log(2 * np.pi) / 2)


@vb_bound.slip
def log_of_zero(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> float:
    """Your bound breaks where r_nk = 0. Take 0 ln 0 as 0."""
    return float(bound(X, r, post, prior) + np.sum(scipy.special.xlogy(r, r) - r * np.log(r)))


@vb_bound_gradients.derivation(N=2, K=2)
def derive_gradients(proof: Proof, given: Sym, X: list[Sym], r: Sym) -> tuple[Sym, ...]:
    parts = component_terms(proof, given, X, r)
    # The components differ only in their symbols, so the first stands for each.
    parts[0].derive_closed_form()
    parts[0].derive_slopes()
    g_beta, g_m, g_W, g_nu = zip(*(part.slopes() for part in parts), strict=True)

    alpha0 = given("α0", positives(), lambda prior: prior[0])
    alpha = given("α", vectors(K, 1, 2), lambda post: post[0])
    counts, logs = sp.ImmutableMatrix([part.count for part in parts]), symbols.mean_logs(alpha)
    in_pi = proof.define("L_π", weight_terms(alpha0, counts, alpha, logs))
    spare = [proof.define(f"e_α[{k}]", alpha0 + counts[k] - own) for k, own in enumerate(alpha)]
    shared = sp.polygamma(1, sum(alpha)) * sum(spare)
    g_alpha = [
        proof.define(f"g_α[{k}]", spare[k] * sp.polygamma(1, own) - shared)
        for k, own in enumerate(alpha)
    ]
    proof.claim("the slope in α, zero at [10.58]", derivative(in_pi, alpha[0]), g_alpha[0])
    proof.step("the slope of lnC cancels the ψ terms, and every E[ln π_j] holds ∑α", g_alpha[0])

    def slope_in_r(n: int, k: int) -> Sym:
        fit = symbols.averaged(proof, parts[k].law).log_likelihood(X[n])
        log_rho = proof.define(f"lnρ[{n}][{k}]", logs[k] + fit)
        return proof.define(f"g_r[{n}][{k}]", log_rho - sp.log(r[n, k]) - 1)

    g_r = [[slope_in_r(n, k) for k in range(r.cols)] for n in range(r.rows)]
    in_r = parts[0].closed_form() + in_pi - r[0, 0] * sp.log(r[0, 0])
    title = "the slope in r_nk, equal along a row when r_nk ∝ ρ_nk [10.49]"
    proof.claim(title, derivative(in_r, r[0, 0]), g_r[0][0])
    proof.step("apart from r ln r, the bound is linear in r", g_r[0][0])
    return g_alpha, g_beta, g_m, g_W, g_nu, g_r


def _slopes(X: Array, r_k: Array, law: GaussWishart, prior: GaussWishart) -> tuple[Array, ...]:
    D, count, F = len(law.m), r_k.sum(), inverse_scale(X, r_k, law.m, prior)
    pull = r_k @ (X - law.m) + prior.beta * (prior.m - law.m)
    bend = (prior.nu + count - law.nu) * scipy.special.polygamma(1, half_degrees(law)).sum()
    return (
        D * (prior.beta + count - law.beta) / (2 * law.beta**2),
        law.nu * law.W @ pull,
        ((prior.nu + count) * np.linalg.inv(law.W) - law.nu * F) / 2,
        bend / 4 + (D - np.sum(F * law.W)) / 2,
    )


@vb_bound_gradients.solution
def gradients(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> Gradients:
    pairs = zip(r.T, components(post), strict=True)
    slopes = [_slopes(X, r_k, law, component_prior(prior)) for r_k, law in pairs]
    g_beta, g_m, g_W, g_nu = map(np.array, zip(*slopes, strict=True))
    alpha, spare = post[0], prior[0] + r.sum(axis=0) - post[0]
    shared = scipy.special.polygamma(1, alpha.sum()) * spare.sum()
    g_alpha = spare * scipy.special.polygamma(1, alpha) - shared
    return Gradients(g_alpha, g_beta, g_m, g_W, g_nu, log_rho(X, post) - np.log(r) - 1)


@vb_bound_gradients.slip
def cross_terms_left_out(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> Gradients:
    """Your g_alpha vanishes in the right place, but is not the slope. α_k enters E[ln π_j] for
    every j."""
    alpha = post[0]
    bend = scipy.special.polygamma(1, alpha) - scipy.special.polygamma(1, alpha.sum())
    return gradients(X, r, post, prior)._replace(g_alpha=(prior[0] + r.sum(axis=0) - alpha) * bend)


@vb_bound_gradients.slip
def entropy_slope_short(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> Gradients:
    """Your g_r is off by a constant. Differentiate r ln r as a product."""
    right = gradients(X, r, post, prior)
    return right._replace(g_r=right.g_r + 1)


@vb_bound_gradients.slip
def off_diagonal_doubled(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> Gradients:
    """Your g_W counts each entry off the diagonal twice. Tr(g_W dW) already visits both (i, j)
    and (j, i)."""
    right = gradients(X, r, post, prior)
    return right._replace(g_W=right.g_W * (2 - np.eye(X.shape[1])))


@vb_bound_gradients.slip
def inner_half_left_out(X: Array, r: Array, post: PostTuple, prior: PriorTuple) -> Gradients:
    """Check the chain rule in g_nu: the argument of each ψ moves half as fast as ν."""
    right = gradients(X, r, post, prior)
    bends = [scipy.special.polygamma(1, half_degrees(law)).sum() for law in components(post)]
    return right._replace(g_nu=right.g_nu + (prior[4] + r.sum(axis=0) - post[4]) * bends / 4)
