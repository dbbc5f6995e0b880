"""The Laplace evidence of a Gaussian process classifier, and its gradient.

N latent values a have the prior N(0, C). The array t holds their labels, each 0 or 1, with
p(t_n = 1 | a_n) = σ(a_n) = 1/(1 + exp(−a_n)). Let

    Ψ(a) = ln N(a | 0, C) + ∑ₙ ln p(t_n | a_n),

with every constant kept, and let a_hat be its maximiser. The log evidence is ln ∫ exp Ψ(a) da.
Laplace's method replaces Ψ by its second-order Taylor series at a_hat. Call the result L [6.90].

C depends on a kernel parameter θ, and dC is ∂C/∂θ. L depends on θ directly through C, and also
because a_hat moves. Find dL/dθ [6.91–6.94].

Erratum: In the first printing, [6.91] and [6.94] each have a product of two matrices in the wrong
order. Derive the formulas, and do not copy them.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Draw, matrices, part, vectors
from checker.numeric import gradient, log_normal
from exercises.prml.ch06.gp_classification import (
    WORKED_LABELS,
    WORKED_PRIOR,
    WORKED_PRIOR_SLOPE,
    Labels,
    N,
    Prior,
    SignedSum,
    log_likelihoods,
    posterior_mode,
    posterior_precision,
)

# Small beside the least eigenvalue of C, over which L bends.
_STEP = 5e-4


def _symmetric(draw: Draw) -> Any:
    entries = draw(matrices(N, N, -1.0, 1.0))
    return np.triu(entries) + np.triu(entries, 1).T


Mode = Annotated[Array, vectors(N).drawn_by(lambda draw: posterior_mode(draw["t"], draw["C"]))]
Slope = Annotated[
    Array, matrices(N, N).drawn_by(_symmetric).described("symmetric array of shape (N, N)")
]


@part
def laplace_log_evidence(a_hat: Mode, t: Labels, C: Prior) -> float:
    """Return L."""


laplace_log_evidence.case("the worked example", t=WORKED_LABELS, C=WORKED_PRIOR)


@laplace_log_evidence.verifier
def joint_over_posterior(a_hat: Array, t: Array, C: Array) -> float:
    """p(t) = p(t, a) / p(a | t) at any a. Laplace's method puts its Gaussian for p(a | t)."""
    log_joint = log_normal(a_hat, 0.0, C) + log_likelihoods(a_hat, t).sum()
    spread = np.linalg.inv(posterior_precision(a_hat, t, C))
    return float(log_joint - log_normal(a_hat, a_hat, spread))


@part
def explicit_grad(a_hat: Mode, t: Labels, C: Prior, dC: Slope) -> SignedSum:
    """Return the derivative of L in θ with a_hat held fixed, wherever it appears in L."""


@explicit_grad.verifier
def with_the_mode_held(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    return float(gradient(lambda theta: joint_over_posterior(a_hat, t, C + theta * dC), 0, _STEP))


@part
def mode_derivative(a_hat: Mode, t: Labels, C: Prior, dC: Slope) -> Array:
    """Return d(a_hat)/dθ, of shape (N,)."""


@mode_derivative.verifier
def by_following_the_mode(a_hat: Array, t: Array, C: Array, dC: Array) -> Array:
    return gradient(lambda theta: posterior_mode(t, C + theta * dC, a_hat), 0, _STEP)


@part
def total_grad(a_hat: Mode, t: Labels, C: Prior, dC: Slope) -> SignedSum:
    """Return dL/dθ, with the movement of a_hat included."""


@total_grad.verifier
def with_the_mode_found_afresh(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    def evidence(theta: Array) -> float:
        moved = C + theta * dC
        return joint_over_posterior(posterior_mode(t, moved, a_hat), t, moved)

    return float(gradient(evidence, 0, _STEP))


for _part in (explicit_grad, mode_derivative, total_grad):
    _part.case("the worked example", t=WORKED_LABELS, C=WORKED_PRIOR, dC=WORKED_PRIOR_SLOPE)
