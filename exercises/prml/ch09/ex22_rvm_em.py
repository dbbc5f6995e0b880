"""EM for the relevance vector machine.

The N targets follow N(t | Φw, β⁻¹I), and the M weights have the prior N(w | 0, A⁻¹), with
A = diag(α_1, …, α_M). Treat the weights as latent variables. The E step finds their posterior at
the current α and β: it is N(w | m, S), with S = (A + βΦᵀΦ)⁻¹ and m = βSΦᵀt. The M step maximises

    E[ln N(t | Φw, β⁻¹I) + ln N(w | 0, A⁻¹)] [9.66]

over the new α and β, with that posterior held fixed. Derive the updates [9.67, 9.68].

Erratum: Where early printings of the book have m_N in [9.68], read m.
"""

from typing import NamedTuple

from checker.model import Array, part
from checker.numeric.pictures import Picture, fall_in_one_step
from exercises.prml.ch07.rvm import Design, NoisePrecision, Targets, WeightPrecisions, log_marginal
from exercises.prml.ch09.precisions import best_rvm_precisions


class Precisions(NamedTuple):
    alpha_new: Array
    beta_new: float


@part
def rvm_em_step(
    Phi: Design, t: Targets, alpha: WeightPrecisions, beta: NoisePrecision
) -> Precisions:
    """Return (alpha_new, beta_new) after one round of EM from alpha and beta.

    Phi is Φ, of shape (N, M). t has shape (N,), and alpha and alpha_new (M,).
    """


@rvm_em_step.verifier
def by_optimising(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    return Precisions(*best_rvm_precisions(Phi, t, alpha, beta))


@rvm_em_step.picture
def evidence_that_falls(
    Phi: Array, t: Array, alpha: Array, beta: float, answer: Precisions, expected: Precisions
) -> Picture | None:
    values = (log_marginal(Phi, t, *each) for each in ((alpha, beta), answer, expected))
    return fall_in_one_step("log evidence", *values)
