from checker.model import Array
from checker.proof import Proof, Sym, diag, total
from exercises.prml.ch07.ex12_reestimation import Gradient, evidence_gradient, reestimate
from exercises.prml.ch07.reestimation import Precisions
from reference.prml.ch07.evidence_slopes import derive_alpha_step, derive_beta_step, derive_slopes
from reference.prml.ch07.rvm import Regression, fit_summary


@evidence_gradient.derivation
def derive_gradient(proof: Proof, Phi: Sym, t: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym]:
    slopes = derive_slopes(Regression(proof, Phi, t, alpha, beta))
    return slopes.d_alpha, slopes.d_beta


@evidence_gradient.solution
def slopes(Phi: Array, t: Array, alpha: Array, beta: float) -> Gradient:
    m, gamma, misfit = fit_summary(Phi, t, alpha, beta)
    return Gradient((gamma / alpha - m**2) / 2, ((len(t) - gamma.sum()) / beta - misfit) / 2)


@evidence_gradient.slip
def covariance_held_fixed(Phi: Array, t: Array, alpha: Array, beta: float) -> Gradient:
    """You treat Σ as a constant. Its determinant in L depends on both α and β."""
    m, _, misfit = fit_summary(Phi, t, alpha, beta)
    return Gradient((1 / alpha - m**2) / 2, (len(t) / beta - misfit) / 2)


@evidence_gradient.slip
def in_the_logarithms(Phi: Array, t: Array, alpha: Array, beta: float) -> Gradient:
    """Your derivatives are with respect to ln α and ln β, not α and β."""
    d_alpha, d_beta = slopes(Phi, t, alpha, beta)
    return Gradient(alpha * d_alpha, beta * d_beta)


@evidence_gradient.slip
def half_missing(Phi: Array, t: Array, alpha: Array, beta: float) -> Gradient:
    """Your derivatives are twice too large. The ½ cancels only once they are set to 0."""
    d_alpha, d_beta = slopes(Phi, t, alpha, beta)
    return Gradient(2 * d_alpha, 2 * d_beta)


@reestimate.derivation
def derive_step(proof: Proof, Phi: Sym, t: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym]:
    model = Regression(proof, Phi, t, alpha, beta)
    d_alpha, d_beta, gamma, misfit = derive_slopes(model)
    alpha_new = derive_alpha_step(proof, d_alpha, alpha, gamma, diag(model.m) * model.m)
    return alpha_new, derive_beta_step(proof, d_beta, beta, t.rows - total(gamma), misfit)


@reestimate.solution
def step(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    m, gamma, misfit = fit_summary(Phi, t, alpha, beta)
    return Precisions(gamma / m**2, (len(t) - gamma.sum()) / misfit)


@reestimate.slip
def no_degrees_of_freedom_used(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    """Your beta_new is the maximum-likelihood one. Fitting the weights uses up some of the N
    degrees of freedom."""
    return step(Phi, t, alpha, beta)._replace(beta_new=len(t) / fit_summary(Phi, t, alpha, beta)[2])


@reestimate.slip
def every_weight_counted(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    """You subtract all M weights from N. A weight counts only so far as the data determine it."""
    misfit = fit_summary(Phi, t, alpha, beta)[2]
    return step(Phi, t, alpha, beta)._replace(beta_new=(len(t) - len(alpha)) / misfit)


@reestimate.slip
def variance_for_precision(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    """Your beta_new is the variance of the noise. The question asks for its precision."""
    alpha_new, beta_new = step(Phi, t, alpha, beta)
    return Precisions(alpha_new, 1 / beta_new)


@reestimate.slip
def em_step(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    """You hold Σ_ii fixed, which gives the EM step. It has the same fixed points, but the question
    holds γ_i fixed."""
    m, gamma, _ = fit_summary(Phi, t, alpha, beta)
    return step(Phi, t, alpha, beta)._replace(alpha_new=1 / (m**2 + (1 - gamma) / alpha))
