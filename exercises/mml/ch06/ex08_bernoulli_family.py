"""The Bernoulli distribution as an exponential family.

For x in {0, 1} and 0 < μ < 1, the Bernoulli distribution is p(x | μ) = μ^x (1 − μ)^(1−x). Bring
it to the natural form

    p(x | θ) = exp(θ x − A(θ)).
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np
import scipy

from checker.model import Tolerance, called_at, part, probabilities, reals
from checker.numeric import gradient

OfMu = Annotated[
    Callable[[float], float], called_at(probabilities(0.01, 0.99)), Tolerance(absolute=1e-10)
]
OfTheta = Annotated[Callable[[float], float], called_at(reals(-6, 6))]


class BernoulliFamily(NamedTuple):
    theta: OfMu
    mu_of_theta: OfTheta
    A: OfTheta


@part
def bernoulli_family() -> BernoulliFamily:
    """Return three functions of one number, (theta, mu_of_theta, A).

    theta takes μ and gives θ, mu_of_theta is its inverse, and A takes θ.
    """


@bernoulli_family.verifier
def by_normalising() -> BernoulliFamily:
    outcomes = np.array([0, 1])

    def log_partition(theta: float) -> float:
        return float(np.log(np.exp(theta * outcomes).sum()))

    def matching(mu: float) -> float:
        def excess(theta: float) -> float:
            return float(np.exp(theta - log_partition(theta)) - mu)

        return float(scipy.optimize.brentq(excess, -10, 10))

    # In any exponential family, the slope of A is the mean.
    return BernoulliFamily(
        matching, lambda theta: float(gradient(log_partition, theta)), log_partition
    )
