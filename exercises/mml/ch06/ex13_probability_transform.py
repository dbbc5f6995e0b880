"""The probability integral transform.

A continuous variable X has the density f and the cumulative distribution function
F(x) = P(X ≤ x), which rises strictly wherever 0 < F < 1.

Find the density of Y = g(X) for a smooth, strictly monotonic g, and conclude that F(X) is uniform
on [0, 1]. Then run that result backwards, to draw X.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import (
    Array,
    Draw,
    data,
    formula,
    formulas,
    generators,
    part,
    positives,
    probabilities,
    reals,
    rounded,
)
from checker.numeric import Deviation, Target, WeightedPoints, gradient

Function = Callable[[Any], Any]

# The density and cdf at z, the quantile at u, and a range of z that holds all the mass.
_LAWS = (
    ("1 / (2 + 2 * np.cosh(z))", "1 / (1 + np.exp(-z))", "np.log(u / (1 - u))", (-30, 30)),
    ("np.exp(-z - np.exp(-z))", "np.exp(-np.exp(-z))", "-np.log(-np.log(u))", (-4, 30)),
    ("np.exp(-z) * (z >= 0)", "1 - np.exp(-z)", "-np.log1p(-u)", (0, 30)),
)
# g, its inverse and its slope.
_MAPS = (
    ("{c} * x + 1", "(y - 1) / {c}", "{c} + 0 * x"),
    ("np.exp({c} * x)", "np.log(y) / {c}", "{c} * np.exp({c} * x)"),
    ("np.sinh({c} * x)", "np.arcsinh(y) / {c}", "{c} * np.cosh({c} * x)"),
)


def law(draw: Draw) -> dict[str, Any]:
    pdf, cdf, quantile, span = _LAWS[draw.number % len(_LAWS)]
    place = {"m": draw(reals(-1, 1)), "s": draw(positives(0.4, 2))}
    pieces = {
        "pdf": formula(f"lambda x: {pdf} / {{s}}".replace("z", "((x - {m}) / {s})"), **place),
        "cdf": formula(f"lambda x: {cdf}".replace("z", "((x - {m}) / {s})"), **place),
        "quantile": formula(f"lambda u: {{m}} + {{s}} * ({quantile})", **place),
    }

    @cache
    def target() -> Target:
        edges = place["m"] + place["s"] * np.linspace(*span, 4_001)
        middles = (edges[1:] + edges[:-1]) / 2
        return Target(WeightedPoints(middles, np.log(pieces["pdf"](middles))))

    return pieces | {"target": target, "width": place["s"], "u": draw(probabilities())}


def transformation(draw: Draw) -> dict[str, Any]:
    """In every fourth case g is the cdf itself. Of the rest, half fall."""
    known = draw.scenario(law)
    g, g_inverse, g_prime = known["cdf"], known["quantile"], known["pdf"]
    if (kind := draw.number % 4) < len(_MAPS):
        c = draw(positives(0.3, 0.9)) * (-1) ** (draw.number // 4)
        sources = zip("xyx", _MAPS[kind], strict=True)
        g, g_inverse, g_prime = (formula(f"lambda {of}: {body}", c=c) for of, body in sources)
    near = known["quantile"](known["u"])
    return {
        "g": g,
        "g_inverse": g_inverse,
        "g_prime": g_prime,
        "near": near,
        "y": rounded(g(near), 5),
    }


FUNCTIONS = formulas("function of a number, or of an array entry by entry", "lambda x: x")
Value = Annotated[float, reals().taken_from(transformation, "y")]
Pdf = Annotated[Function, FUNCTIONS.taken_from(law, "pdf")]
Inverse = Annotated[Function, FUNCTIONS.taken_from(transformation, "g_inverse")]
Slope = Annotated[Function, FUNCTIONS.taken_from(transformation, "g_prime")]
Quantile = Annotated[Function, FUNCTIONS.taken_from(law, "quantile")]
Count = Annotated[int, data("whole number", lambda draw: 1_500 + 20 * draw.number)]
Rng = Annotated[np.random.Generator, generators()]


@part
def transformed_density(y: Value, pdf: Pdf, g_inverse: Inverse, g_prime: Slope) -> float:
    """Return the density of Y = g(X) at y, a value that Y can take.

    pdf is f, g_inverse is the inverse of g, and g_prime is dg/dx as a function of x. g may rise
    or fall, and its slope is not 0. In some cases g is F.
    """


@transformed_density.verifier
def by_differencing_the_cdf(
    y: float, g: Function, cdf: Function, near: float, width: float
) -> float:
    low, high = near - width / 10, near + width / 10

    def mass_below(level: float) -> float:
        left = cdf(scipy.optimize.brentq(lambda x: g(x) - level, low, high, xtol=1e-14))
        return float(left if g(low) <= level else 1 - left)

    return float(gradient(mass_below, y, step=abs(g(high) - g(low)) / 40))


@part(seconds=10)
def sample_by_inverse_cdf(quantile: Quantile, n: Count, rng: Rng) -> Array:
    """Return n independent draws of X, with shape (n,), taking all randomness from rng.

    quantile is the inverse of F, on 0 < u < 1.
    """


@sample_by_inverse_cdf.verifier
def follows_the_density(answer: Array, target: Callable[[], Target], n: int) -> list[Deviation]:
    return target().judge(answer, n)
