"""One step of re-estimation [7.87, 7.88, 7.116], found by an optimiser for the verifiers."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from checker.model import Array
from checker.numeric import gradient, maximise
from exercises.prml.ch07.rvm import log_joint, log_marginal, weight_posterior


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

    origin = np.zeros_like(precisions)
    slopes = gradient(volume, origin)
    best = maximise(lambda shift: at_mode(precisions * np.exp(shift)) + slopes @ shift, origin)
    return np.asarray(precisions * np.exp(best))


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
