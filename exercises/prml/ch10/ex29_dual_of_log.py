"""The dual of the logarithm.

A concave function f lies below each of its tangents, and is their lower envelope:

    f(x) = min over λ of {λx − g(λ)}    [10.132],
    g(λ) = min over x of {λx − f(x)}    [10.133].

Show that f(x) = ln x is concave for x > 0, find its dual g, and show that [10.132] gives ln x back.
Inputs and results are numbers.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import part, positives
from checker.numeric import Tolerance, expect_close, hessian
from checker.numeric.pictures import Picture, plot, series

Positive = Annotated[float, positives(1e-3, 1e3)]


def _lowest(function: Callable[[float], Any]) -> tuple[float, float]:
    """Where a function of a positive number is least, and its value there."""
    found = scipy.optimize.minimize_scalar(lambda log: function(np.exp(log)), tol=1e-10)
    return np.exp(found.x), found.fun


@part
def log_second_derivative(x: Positive) -> float:
    """Return f″(x)."""


@log_second_derivative.verifier
def by_differences(x: float) -> Any:
    return hessian(np.log, x, step=x / 100)


@part
def log_dual(lam: Positive) -> float:
    """Return g(λ) at λ = lam."""


@log_dual.verifier
def by_minimising_over_x(lam: float) -> float:
    return _lowest(lambda x: lam * x - np.log(x))[1]


@log_dual.picture
def lines_against_the_logarithm(lam: float, answer: float, expected: float) -> Picture | None:
    x = np.linspace(0.1, 3, 60) / lam
    drawn = [
        series("ln x", "given", "curve", x, np.log(x)),
        series("expected", "expected", "curve", x, lam * x - expected),
        series("yours", "yours", "curve", x, lam * x - answer),
    ]
    return plot("The line λx − g should touch ln x from above", ("x", "value"), drawn)


@part
def best_slope(x: Positive) -> float:
    """Return the λ at which [10.132] has its minimum."""


@best_slope.verifier
def by_minimising_over_the_slope(x: float) -> float:
    slope, value = _lowest(lambda lam: lam * x - by_minimising_over_x(lam))
    expect_close("The envelope", value, np.log(x), Tolerance(absolute=1e-12))
    return slope
