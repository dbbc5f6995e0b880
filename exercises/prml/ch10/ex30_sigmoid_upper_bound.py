"""An exponential upper bound on the sigmoid.

Let σ(x) = 1/(1 + e^(−x)). Show that f(x) = ln σ(x) is concave. Then find λ and g such that

    σ(x) ≤ exp(λx − g)    for all x    [10.137],

with equality at a given point x = ξ, called xi in code. Inputs are numbers between −8 and 8.

Erratum: In early printings, the exercise asks for a Taylor expansion of the wrong order.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import part, reals
from checker.numeric import expect, gradient, hessian
from checker.numeric.pictures import Picture, plot, series

Point = Annotated[float, reals(-8.0, 8.0)]


@part
def log_sigmoid_curvature(x: Point) -> float:
    """Return f″(x)."""


log_sigmoid_curvature.case("the origin", x=0)


@log_sigmoid_curvature.verifier
def by_differences(x: float) -> Any:
    return hessian(scipy.special.log_expit, x, step=0.05)


class Bound(NamedTuple):
    lam: float
    g: float


@part
def sigmoid_upper_bound(xi: Point) -> Bound:
    """Return (lam, g), with lam = λ."""


sigmoid_upper_bound.case("a bound that touches at the origin", xi=0)


@sigmoid_upper_bound.verifier
def by_lowering_a_line(xi: float) -> Bound:
    f = scipy.special.log_expit
    lam = float(gradient(f, xi))
    lowest = scipy.optimize.minimize_scalar(lambda x: lam * x - f(x))
    expect(abs(lowest.x - xi) < 1e-3, "The line touches elsewhere")
    grid = np.linspace(-40, 40, 801)
    expect(np.all(f(grid) <= lam * grid - lowest.fun + 1e-12), "The line is no upper bound")
    return Bound(lam, lowest.fun)


@sigmoid_upper_bound.picture
def bounds_against_the_sigmoid(xi: float, answer: Bound, expected: Bound) -> Picture | None:
    """In logarithms, where the bound is a line and a small σ can still be seen."""
    x = xi + np.linspace(-3, 3, 60)
    drawn = [
        series("ln σ(x)", "given", "curve", x, scipy.special.log_expit(x)),
        series("expected", "expected", "curve", x, expected.lam * x - expected.g),
        series("yours", "yours", "curve", x, answer.lam * x - answer.g),
    ]
    return plot("The line λx − g should touch ln σ(x) from above, at ξ", ("x", "value"), drawn)
