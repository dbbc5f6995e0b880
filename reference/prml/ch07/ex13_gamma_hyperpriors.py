from checker.model import Array
from checker.proof import Proof, Sym, derivative, diag, dot, entrywise, ones, total
from exercises.prml.ch07.ex13_gamma_hyperpriors import reestimate_map
from exercises.prml.ch07.reestimation import Precisions
from reference.expressions import log_gamma
from reference.prml.ch07.evidence_slopes import derive_alpha_step, derive_beta_step, derive_slopes
from reference.prml.ch07.rvm import Regression, fit_summary


@reestimate_map.derivation
def derive(
    proof: Proof, Phi: Sym, t: Sym, alpha: Sym, beta: Sym, a: Sym, b: Sym, c: Sym, d: Sym
) -> tuple[Sym, Sym]:
    model = Regression(proof, Phi, t, alpha, beta)
    d_alpha, d_beta, gamma, misfit = derive_slopes(model)
    h, one = proof.vector("h", alpha.rows), ones(alpha.rows)

    log_prior = total(entrywise(lambda x: log_gamma(x, a, b), alpha))
    alpha_pull, beta_pull = entrywise(lambda x: (a - 1) / x - b, alpha), (c - 1) / beta - d
    proof.lemma("what the hyperprior adds to the slope in α", derivative(log_prior, alpha, along=h))
    proof.step("differentiate term by term", dot(h, alpha_pull))
    proof.lemma("what it adds to the slope in β", derivative(log_gamma(beta, c, d), beta))
    proof.step("differentiate", beta_pull)

    above, below = gamma + 2 * (a - 1) * one, diag(model.m) * model.m + 2 * b * one
    alpha_new = derive_alpha_step(proof, d_alpha + alpha_pull, alpha, above, below)
    above, below = t.rows - total(gamma) + 2 * (c - 1), misfit + 2 * d
    return alpha_new, derive_beta_step(proof, d_beta + beta_pull, beta, above, below)


@reestimate_map.solution
def step(
    Phi: Array, t: Array, alpha: Array, beta: float, a: float, b: float, c: float, d: float
) -> Precisions:
    m, gamma, misfit = fit_summary(Phi, t, alpha, beta)
    alpha_new = (gamma + 2 * (a - 1)) / (m**2 + 2 * b)
    return Precisions(alpha_new, (len(t) - gamma.sum() + 2 * (c - 1)) / (misfit + 2 * d))


@reestimate_map.slip
def mode_of_the_logarithms(
    Phi: Array, t: Array, alpha: Array, beta: float, a: float, b: float, c: float, d: float
) -> Precisions:
    """You find the mode of the density of ln α and ln β. A mode moves under a change of variable,
    and J is the density of α and β themselves."""
    return step(Phi, t, alpha, beta, a + 1, b, c + 1, d)


@reestimate_map.slip
def factors_two_missing(
    Phi: Array, t: Array, alpha: Array, beta: float, a: float, b: float, c: float, d: float
) -> Precisions:
    """Your hyperpriors have only half their weight. The slopes of L have a factor ½, and theirs do
    not."""
    return step(Phi, t, alpha, beta, (a + 1) / 2, b / 2, (c + 1) / 2, d / 2)


@reestimate_map.slip
def rates_subtracted(
    Phi: Array, t: Array, alpha: Array, beta: float, a: float, b: float, c: float, d: float
) -> Precisions:
    """Your b and d have the wrong sign. A larger rate should pull a precision down."""
    return step(Phi, t, alpha, beta, a, -b, c, -d)


@reestimate_map.slip
def rates_as_scales(
    Phi: Array, t: Array, alpha: Array, beta: float, a: float, b: float, c: float, d: float
) -> Precisions:
    """You treat b and d as scales. In this gamma density they are rates."""
    return step(Phi, t, alpha, beta, a, 1 / b, c, 1 / d)
