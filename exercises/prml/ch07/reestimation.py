"""One step of re-estimation [7.87, 7.88, 7.116], found numerically for the verifiers."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array
from checker.numeric import gradient
from exercises.prml.ch07.rvm import log_joint, log_marginal, weight_posterior

# In the logarithm of a precision: far further than any step goes.
_REACH = 20.0


class Precisions(NamedTuple):
    alpha_new: Array
    beta_new: float


def reestimated(
    objective: Callable[[Array], Any], at_mode: Callable[[Array], Any], precisions: Array
) -> Array:
    """One step of re-estimation in the γ form, with no formula for γ.

    `objective` is the log evidence, and `at_mode` the log joint density at the old mode. They
    differ by the posterior's log volume. Holding γ fixed makes that linear in the log precisions.
    """

    def volume(shift: Array) -> Any:
        return objective(precisions * np.exp(shift)) - at_mode(precisions * np.exp(shift))

    def best_shift(axis: Array, volume_slope: float) -> float:
        def slope(shift: float) -> Any:
            return gradient(lambda x: at_mode(precisions * np.exp(x * axis)), shift) + volume_slope

        return float(scipy.optimize.brentq(slope, -_REACH, _REACH, xtol=1e-10))

    # The objective is a sum of one concave term for each precision, so each has its own root.
    slopes = gradient(volume, np.zeros_like(precisions))
    return np.asarray(precisions * np.exp([*map(best_shift, np.eye(len(slopes)), slopes)]))


def reestimated_regression(
    Phi: Array,
    t: Array,
    alpha: Array,
    beta: float,
    log_hyperprior: Callable[[Array], float] = lambda _: 0.0,
) -> Precisions:
    """`log_hyperprior` takes α and β as one vector, with β last."""
    mode, _ = weight_posterior(Phi, t, alpha, beta)
    new = reestimated(
        lambda both: log_marginal(Phi, t, both[:-1], both[-1]) + log_hyperprior(both),
        lambda both: log_joint(mode, Phi, t, both[:-1], both[-1]) + log_hyperprior(both),
        np.r_[alpha, beta],
    )
    return Precisions(new[:-1], new[-1])
