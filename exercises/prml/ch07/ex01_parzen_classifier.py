"""The Parzen classifier and the nearest mean.

N training points x_n have labels t_n = +1 or −1. Both classes occur, in numbers that may differ.
A symmetric kernel k(x, x′) is a density in x, centred on x′. The Parzen estimate of a class's
density p(x | t) is the mixture, with equal weights, of the kernels centred on that class's points.

Give both classes the prior probability ½, and find the rule that misclassifies least often. Then
put k(x, x′) = φ(x)ᵀφ(x′) into that rule, although it is no density, and compare the result with
choosing the class whose mean of φ is nearer.

Erratum: The book's exercise says that the Parzen rule and the nearest-mean rule are the same. That
is wrong in general.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import (
    Array,
    Dim,
    Draw,
    Scale,
    choices,
    data,
    formula,
    matrices,
    part,
    positives,
    rounded,
    vectors,
)
from checker.numeric import gradient, log_normal
from exercises.prml.units import variances

N = Dim("N", min=2, max=7)
D = Dim("D", max=3)
M = Dim("M", max=4)
UNIT = Scale()


def gaussian_kernel(draw: Draw) -> dict[str, Any]:
    variance = draw(variances(positives(0.5, 3.0), UNIT))
    kernel = formula(
        "lambda x, z: np.prod(np.exp(-(np.ravel(x) - np.ravel(z))**2 / (2 * {v}))"
        " / np.sqrt(2 * np.pi * {v}))",
        v=variance,
    )
    return {"kernel": kernel, "variance": variance}


def _two_clusters(draw: Draw) -> Any:
    """One class lies further from the origin, so that neither the means nor their norms tie."""
    rng = draw.rng
    points = rng.uniform(-1, 1, (draw(N), draw(M)))
    points[:, 0] += rng.choice([-1, 1]) * np.where(draw["t"] == rng.choice([-1, 1]), 4, 1)
    return rounded(points * draw(UNIT))


def _distinct_points(draw: Draw) -> Any:
    """Equal points in opposite classes could cancel, and leave d(x) to rounding."""
    hundredths = draw.rng.choice(np.arange(-200, 201), (draw(N), draw(D)), replace=False)
    return rounded(hundredths / 100 * draw(UNIT))


def _new_point(draw: Draw) -> Any:
    """Finer than the training points, so that it is never midway between two of them."""
    return rounded((draw.rng.integers(-200, 200, draw(D)) + 0.3) / 100 * draw(UNIT), 4)


Point = Annotated[Array, vectors(D).drawn_by(_new_point)]
Points = Annotated[Array, matrices(N, D).drawn_by(_distinct_points)]
Features = Annotated[Array, matrices(N, M).drawn_by(_two_clusters)]
Labels = Annotated[Array, choices([-1, 1], N)]
Kernel = Annotated[
    Callable[[Array, Array], float],
    data("function from two arrays of shape (D,) to a number").taken_from(
        gaussian_kernel, "kernel"
    ),
]


@part
def parzen_score(x: Point, X: Points, t: Labels, kernel: Kernel) -> float:
    """Return d(x) = 2 p(x) (P(t = +1 | x) − P(t = −1 | x)), whose sign is the best decision.

    x has shape (D,), the rows of X are the N training points, and t holds their labels.
    kernel(x, z) takes two single points.
    """


parzen_score.case("one with classes of unequal size", D=1, t=[1, -1, -1])


@parzen_score.verifier
def by_bayes_rule(x: Array, X: Array, t: Array, variance: float) -> float:
    chance_of_centre = np.array([0.5 / np.count_nonzero(t == label) for label in t])
    log_joint = np.log(chance_of_centre) + log_normal(x, X, variance)
    expected_label = scipy.special.softmax(log_joint) @ t
    return float(2 * np.exp(scipy.special.logsumexp(log_joint)) * expected_label)


class Rule(NamedTuple):
    w: Array
    b0: float


@part
def linear_rule(Phi: Features, t: Labels) -> Rule:
    """Return (w, b0). The rows of Phi, of shape (N, M), are the φ(x_n), and t holds the labels.

    w has shape (M,), and is such that d(x) = wᵀφ(x) when k(x, x′) = φ(x)ᵀφ(x′).
    The number b0 is such that wᵀφ(x) + b0 is positive just where φ(x) is nearer to the mean of
    class +1 than to that of class −1.
    """


linear_rule.case("a pair of means at 3 and 1", Phi=[[3], [0], [2]], t=[1, -1, -1])


@linear_rule.verifier
def by_distances(Phi: Array, t: Array) -> Rule:
    def parzen(phi: Array) -> float:
        return float(np.mean((Phi @ phi)[t > 0]) - np.mean((Phi @ phi)[t < 0]))

    positive, negative = (np.average(Phi, axis=0, weights=t == label) for label in (1, -1))

    def between(share: float) -> Any:
        return negative + share * (positive - negative)

    def lead(share: float) -> Any:
        return np.linalg.norm(between(share) - negative) - np.linalg.norm(between(share) - positive)

    tie = between(scipy.optimize.brentq(lead, 0, 1, xtol=1e-14))
    return Rule(gradient(parzen, 0 * tie), -parzen(tie))
