from typing import Any

import numpy as np

from checker.model import Array
from exercises.prml.ch10.ex26_regression_unknown_noise import (
    Hyperparameters,
    PrecisionFactors,
    Prediction,
    WeightFactor,
    predictive_moments,
    regression_bound,
    update_precisions,
    update_w,
)
from reference.prml.ch10 import unknown_noise_derivations as derivations
from reference.prml.ch10.variational_regression import (
    gamma_means,
    gamma_term,
    gaussian_entropy,
    gaussian_term,
    log_mean_excess,
    misprint_excess,
    squared_error,
    squared_length,
)

update_w.derivation(derivations.derive_w)
update_precisions.derivation(derivations.derive_precisions)
regression_bound.derivation(derivations.derive_bound)
predictive_moments.derivation(derivations.derive_prediction)


@update_w.solution
def weights(Phi: Array, t: Array, a: float, b: float, c: float, d: float) -> WeightFactor:
    S = np.linalg.inv(a / b * np.eye(Phi.shape[1]) + c / d * Phi.T @ Phi)
    return WeightFactor(c / d * S @ Phi.T @ t, S)


@update_w.slip
def rate_as_scale(Phi: Array, t: Array, a: float, b: float, c: float, d: float) -> WeightFactor:
    """You treat b and d as scales. They are rates: a larger one means a smaller precision."""
    return weights(Phi, t, a, 1 / b, c, 1 / d)


@update_w.slip
def noise_missing_from_the_mean(
    Phi: Array, t: Array, a: float, b: float, c: float, d: float
) -> WeightFactor:
    """Your m lacks a factor. The noise precision multiplies the term linear in w as well."""
    return weights(Phi, t * d / c, a, b, c, d)


@update_precisions.solution
def precisions(
    Phi: Array, t: Array, m: Array, S: Array, prior: Hyperparameters
) -> PrecisionFactors:
    gains = len(m), squared_length(m, S), len(t), squared_error(Phi, t, m, S)
    return PrecisionFactors(*np.add(prior, np.divide(gains, 2)))


@update_precisions.slip
def trace_left_out(
    Phi: Array, t: Array, m: Array, S: Array, prior: Hyperparameters
) -> PrecisionFactors:
    """You put w at m. The spread of q(w) adds to the mean of each squared length."""
    return precisions(Phi, t, m, 0 * S, prior)


@update_precisions.slip
def counts_swapped(
    Phi: Array, t: Array, m: Array, S: Array, prior: Hyperparameters
) -> PrecisionFactors:
    """N and M are swapped. How many Gaussian variables does each precision govern?"""
    right = precisions(Phi, t, m, S, prior)
    return right._replace(a=prior[0] + len(t) / 2, c=prior[2] + len(m) / 2)


@regression_bound.solution
def bound(
    Phi: Array,
    t: Array,
    m: Array,
    S: Array,
    a: float,
    b: float,
    c: float,
    d: float,
    prior: Hyperparameters,
) -> float:
    a0, b0, c0, d0 = prior
    fit = gaussian_term(squared_error(Phi, t, m, S), len(t), *gamma_means(c, d))
    shrinkage = gaussian_term(squared_length(m, S), len(m), *gamma_means(a, b))
    entropy = gaussian_entropy(S) - gamma_term(a, b, a, b) - gamma_term(c, d, c, d)
    return fit + shrinkage + gamma_term(a, b, a0, b0) + gamma_term(c, d, c0, d0) + entropy


@regression_bound.slip
def printed_gamma_constants(*inputs: Any) -> float:
    """You follow [10.110] as printed, for α and for β, and the book is wrong there. Whose
    normalising constant belongs in a log prior?"""
    *_, a, _, c, _, prior = inputs
    return bound(*inputs) + misprint_excess(a, prior[0]) + misprint_excess(c, prior[2])


@regression_bound.slip
def printed_constant_for_alpha(*inputs: Any) -> float:
    """Your E[ln p(α)] follows [10.110] as printed, and the book is wrong there. Compare it with
    your own term for β."""
    *_, a, _, _, _, prior = inputs
    return bound(*inputs) + misprint_excess(a, prior[0])


@regression_bound.slip
def log_of_the_mean(*inputs: Any) -> float:
    """Your likelihood term uses ln E[β] for E[ln β]. The logarithm is concave, so they differ."""
    _, t, *_, c, _, _ = inputs
    return bound(*inputs) + len(t) * log_mean_excess(c) / 2


@regression_bound.slip
def noise_entropy_subtracted(*inputs: Any) -> float:
    """The term for q(β) has the wrong sign. −E[ln q] is an entropy, and the bound adds it."""
    *_, c, d, _ = inputs
    return bound(*inputs) + 2 * gamma_term(c, d, c, d)


@predictive_moments.solution
def prediction(phi: Array, m: Array, S: Array, c: float, d: float) -> Prediction:
    return Prediction(float(phi @ m), d / (c - 1) + phi @ S @ phi)


@predictive_moments.slip
def precision_plugged_in(phi: Array, m: Array, S: Array, c: float, d: float) -> Prediction:
    """You use 1/E[β] for the noise variance, the usual approximation. The exact one is E[1/β]."""
    return prediction(phi, m, S, c + 1, d)


@predictive_moments.slip
def weights_plugged_in(phi: Array, m: Array, S: Array, c: float, d: float) -> Prediction:
    """Your variance is that of the noise alone. w is uncertain too."""
    return prediction(phi, m, 0 * S, c, d)
