"""A Gaussian-shaped lower bound on the sigmoid.

Let σ(x) = 1/(1 + e^(−x)) and f(x) = −ln(e^(x/2) + e^(−x/2)). Since f is even, it is also a function
F of y = x², with F(x²) = f(x). Show that f is concave in x, but that F is convex in y. So F lies
above its tangent at any y = ξ², which we write as

    F(y) ≥ F(ξ²) − λ(ξ)(y − ξ²).

Relate ln σ(x) to f(x), and turn this into a lower bound on σ(x) [10.144].

In code, ξ is xi. Inputs are numbers. x and xi may be negative or exactly 0, where a derivative of F
means its limit; otherwise their size is between 0.1 and 8.

Erratum: In early printings, the λ(ξ) of [10.141] is not the one that [10.144] needs.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import Draw, part, positives, reals
from checker.numeric import expect
from checker.numeric.pictures import Picture, plot, series


def _signed(draw: Draw) -> float:
    return float(draw.rng.choice([-1, 1]) * draw(positives(0.1, 8.0)))


def _at_times_zero(draw: Draw) -> float:
    return 0.0 if draw.number % 8 == 7 else (-1) ** draw.number * abs(_signed(draw))


Point = Annotated[float, reals().drawn_by(_at_times_zero)]


def _derivative(order: int, x: float, in_y: bool) -> float:
    import mpmath  # Slow to import, and only verification needs it.

    def f(x: Any) -> Any:
        return -mpmath.log(mpmath.exp(x / 2) + mpmath.exp(-x / 2))

    # F stays real and smooth just below 0, where its argument's root is imaginary.
    function, at = (lambda y: f(mpmath.sqrt(y)), x**2) if in_y else (f, x)
    return float(mpmath.diff(function, at, order).real)


class Curvatures(NamedTuple):
    d2f_dx2: float
    d2f_dy2: float


@part
def curvatures(x: Point) -> Curvatures:
    """Return (d2f_dx2, d2f_dy2): f″(x), and F″(y) at y = x²."""


@curvatures.verifier
def by_differences(x: float) -> Curvatures:
    return Curvatures(_derivative(2, x, in_y=False), _derivative(2, x, in_y=True))


@part
def jj_lambda(xi: Point) -> float:
    """Return λ(ξ)."""


@jj_lambda.verifier
def by_the_slope_in_y(xi: float) -> float:
    return -_derivative(1, xi, in_y=True)


@part
def sigmoid_lower_bound(x: Annotated[float, reals().drawn_by(_signed)], xi: Point) -> float:
    """Return the lower bound on σ(x) that the tangent at y = ξ² gives. It bounds σ, not ln σ."""


sigmoid_lower_bound.case("the point of contact", x=2.5, xi=2.5)
sigmoid_lower_bound.case("the mirror image of the point of contact", x=-2.5, xi=2.5)
sigmoid_lower_bound.case("the origin", x=0, xi=2.5)


@sigmoid_lower_bound.verifier
def by_swapping_f_for_its_tangent(x: float, xi: float) -> Any:
    sigmoid, slope = scipy.special.expit, _derivative(1, xi, in_y=True)

    def bound(x: Any) -> Any:
        f, f_xi = -np.logaddexp(x / 2, -x / 2), -np.logaddexp(xi / 2, -xi / 2)
        return sigmoid(x) * np.exp(f_xi + slope * (x**2 - xi**2) - f)

    grid = np.linspace(-30, 30, 601)
    expect(np.all(bound(grid) <= sigmoid(grid) * (1 + 1e-12)), "It is no lower bound")
    return bound(x)


@sigmoid_lower_bound.picture
def against_the_sigmoid(x: float, answer: float, expected: float) -> Picture | None:
    line = np.linspace(-8, 8, 81)
    drawn = [
        series("σ(x)", "given", "curve", line, scipy.special.expit(line)),
        series("expected", "expected", "points", x, expected),
        series("yours", "yours", "points", x, answer),
    ]
    return plot("Your bound at x, and the sigmoid that it bounds", ("x", "value"), drawn)
