"""The gradient and Hessian for relevance vector classification.

N points have labels t_n = 0 or 1, and feature vectors φ_n of length M, which are the rows of Φ.
Label n is 1 with probability y_n = σ(wᵀφ_n), where σ(z) = 1 / (1 + exp(−z)). The weights have a
Gaussian prior with mean 0 and precision A = diag(α). Up to a constant in w, their log posterior
[7.109] is

    P(w) = ∑_n (t_n ln y_n + (1 − t_n) ln(1 − y_n)) − ½ wᵀAw.

Find its gradient and Hessian [7.110, 7.111]. Below, Phi is Φ, of shape (N, M), t has shape (N,),
and w and alpha have shape (M,). w is any point, and need not be the mode.

Erratum: The book's [7.112] looks like a formula for the mode, but its y depends on w. The mode has
to be found by iteration, with these derivatives.
"""

from collections.abc import Callable
from typing import Annotated

from checker.model import Array, part, vectors
from checker.numeric import gradient, hessian
from exercises.gaussians import log_independent_normals
from exercises.prml.ch07.rvm import Design, M
from exercises.prml.ch07.rvm_classifier import LABELS, PRECISIONS, log_likelihood

Weights = Annotated[Array, vectors(M, -1.0, 1.0)]
Labels = Annotated[Array, LABELS]
WeightPrecisions = Annotated[Array, PRECISIONS]


@part
def grad_log_posterior(w: Weights, Phi: Design, t: Labels, alpha: WeightPrecisions) -> Array:
    """Return the gradient of P at w, of shape (M,)."""


@part
def hess_log_posterior(w: Weights, Phi: Design, t: Labels, alpha: WeightPrecisions) -> Array:
    """Return the Hessian of P at w, of shape (M, M)."""


def _log_posterior(Phi: Array, t: Array, alpha: Array) -> Callable[[Array], float]:
    return lambda w: log_likelihood(w, Phi, t) + log_independent_normals(w, alpha)


@grad_log_posterior.verifier
def by_first_differences(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    return gradient(_log_posterior(Phi, t, alpha), w)


@hess_log_posterior.verifier
def by_second_differences(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    return hessian(_log_posterior(Phi, t, alpha), w)
