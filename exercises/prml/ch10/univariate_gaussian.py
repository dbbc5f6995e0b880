"""A Gaussian of unknown mean and precision [10.21–10.23], and mean field from its definition."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, data, positives, reals, vectors
from checker.numeric import under_gamma, under_gaussian
from exercises.prml.fitted_factors import fit_gamma, fit_quadratic

N = Dim("N", max=6)
Hyperparameters = tuple[float, float, float, float]
_MAX_ROUNDS = 100


def _prior(draw: Draw) -> Hyperparameters:
    return draw(reals()), draw(positives()), draw(positives(0.3, 5.0)), draw(positives())


Prior = Annotated[Hyperparameters, data("tuple (mu0, lam0, a0, b0) of numbers", _prior)]
Sample = Annotated[Array, vectors(N, -2.0, 4.0)]


@dataclass(frozen=True)
class Model:
    """Each point of x is observed `copies` times."""

    x: Array
    prior: Hyperparameters
    copies: float = 1.0

    def log_joint(self, mu: Array, tau: Array) -> Any:
        """A table over μ and τ. It has no constants, so that the prior may be improper."""
        mu0, lam0, a0, b0 = self.prior

        def log_gaussian(offset: Any, weight: float) -> Any:
            return (np.log(tau) - weight * tau * offset**2) / 2

        likelihood = self.copies * sum(log_gaussian(point - mu, 1) for point in self.x)
        return likelihood + log_gaussian(mu - mu0, lam0) + (a0 - 1) * np.log(tau) - b0 * tau

    def best_q_mu(self, a: float, b: float) -> tuple[float, float]:
        """The mean and precision of exp E[ln p], for q(τ) = Gam(a, b)."""
        tau = under_gamma(a, b)
        _, slope, curvature = fit_quadratic(
            lambda mu: self.log_joint(mu, tau.points) @ tau.shares, 1
        )
        return slope.item() / curvature.item(), curvature.item()

    def best_q_tau(self, mean: float, precision: float) -> tuple[float, float]:
        """The shape and rate of exp E[ln p], for a Gaussian q(μ)."""
        mu = under_gaussian(mean, 1 / precision, order=2)
        return fit_gamma(lambda tau: mu.shares @ self.log_joint(mu.points, tau))

    def settled_q_tau(self) -> tuple[float, float]:
        a, b = 1.0, 1.0
        for _ in range(_MAX_ROUNDS):
            before, (a, b) = b, self.best_q_tau(*self.best_q_mu(a, b))
            if abs(b - before) < 1e-9 * b:
                return a, b
        raise ValueError("the updates did not settle")
