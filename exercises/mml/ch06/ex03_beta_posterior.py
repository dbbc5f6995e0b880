"""The conjugate prior of a coin.

Flips x_1, …, x_N are independent given μ, and each is 1 with probability μ and 0 otherwise. The
conjugate prior is the Beta distribution,

    Beta(μ | α, β) = μ^(α−1) (1 − μ)^(β−1) / B(α, β),

where B(α, β) is the integral of the numerator over 0 < μ < 1. Show that the posterior is again a
Beta distribution.

x has shape (N,), and N may be anything from 0 to 2,000. alpha and beta are α and β, both positive.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    called_at,
    choices,
    part,
    positives,
    probabilities,
    reals,
)
from checker.model.answers import DensityValue
from checker.numeric.pictures import betas
from exercises.mml.ch06.unit_interval import on_unit_interval

Flips = Annotated[Array, choices([0, 1], Dim("N", max=9))]
Positive = Annotated[float, positives(0.3, 6)]


def _not_too_far_out(draw: Draw) -> float:
    """After many flips, the density far from their mean is too small for a float."""
    flips = draw["x"]
    if len(flips) < 100:
        return float(draw(probabilities()))
    return round(float(flips.mean() + draw(reals(-0.05, 0.05))), 3)


Probability = Annotated[float, called_at(probabilities().drawn_by(_not_too_far_out), times=16)]


class BetaParameters(NamedTuple):
    a: float
    b: float


@part
def beta_posterior(x: Flips, alpha: Positive, beta: Positive) -> BetaParameters:
    """Return (a, b) such that the posterior of μ is Beta(μ | a, b)."""


@part
def beta_posterior_pdf(mu: Probability, x: Flips, alpha: Positive, beta: Positive) -> DensityValue:
    """Return the normalised posterior density at mu, where 0 < mu < 1.

    With many flips, B itself is too small for a float.
    """


for each in (beta_posterior, beta_posterior_pdf):
    each.case("three 1s in five flips", x=[1, 0, 1, 1, 0], alpha=2, beta=2)
    each.case("no flips at all", x=[])
    each.case("nothing but 1s", x=[1, 1, 1, 1])
    each.case("2,000 flips", x=[1, 0, 0, 1, 1] * 400)


def _log_joint(log_mu: Array, log_rest: Array, x: Array, alpha: float, beta: float) -> Array:
    """Up to a constant."""
    log_likelihood = sum(log_mu if flip else log_rest for flip in x)
    return np.asarray((alpha - 1) * log_mu + (beta - 1) * log_rest + log_likelihood)


@beta_posterior.verifier
def by_matching_moments(x: Flips, alpha: Positive, beta: Positive) -> BetaParameters:
    posterior = on_unit_interval(lambda *logs: _log_joint(logs[0], logs[1], x, alpha, beta))
    mean = posterior.mean
    concentration = mean * (1 - mean) / posterior.expect(lambda mu: (mu - mean) ** 2) - 1
    return BetaParameters(mean * concentration, (1 - mean) * concentration)


beta_posterior.picture(betas("μ", "a", "b"))


@beta_posterior_pdf.verifier
def by_normalising(x: Flips, alpha: Positive, beta: Positive) -> Callable[[Array], Array]:
    def log_joint(log_mu: Array, log_rest: Array) -> Array:
        return _log_joint(log_mu, log_rest, x, alpha, beta)

    log_mass = on_unit_interval(log_joint).log_mass
    return lambda mu: np.exp(log_joint(np.log(mu), np.log(1 - mu)) - log_mass)
