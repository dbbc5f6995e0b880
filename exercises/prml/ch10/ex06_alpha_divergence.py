"""The two ends of the alpha family.

For positive probability vectors p and q, and a real α other than ±1, the alpha divergence is

    D_α(p‖q) = 4/(1 − α²) · (1 − ∑ p^((1+α)/2) q^((1−α)/2))    [10.19].

At α = 1 and α = −1 it is defined by its limits. Find both, in closed form.

Erratum: In early printings, the Hellinger distance [10.20], which the book relates to α = 0, is
misprinted.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Tolerance, distributions, part, reals

S = Dim("S", min=2, max=5)


def _unlike_p(draw: Draw) -> Any:
    """Far enough from p that the divergence loses few digits to cancellation."""
    q = draw["p"]
    while np.abs(q - draw["p"]).sum() < 0.3:
        q = draw(distributions(S))
    return q


def _alpha(draw: Draw) -> float:
    sign = (-1) ** draw.number
    return float(sign * draw([1, reals(0.05, 0.9), reals(1.1, 4.0)][draw.number % 3]))


First = Annotated[Array, distributions(S)]
Second = Annotated[Array, distributions(S).drawn_by(_unlike_p)]
Alpha = Annotated[float, reals().drawn_by(_alpha)]
NineDigits = Annotated[float, Tolerance(relative=1e-9, of_largest=0)]


@part
def alpha_divergence(p: First, q: Second, alpha: Alpha) -> NineDigits:
    """Return D_α(p‖q), to a relative error of 1e-9.

    alpha is exactly 1, exactly −1, or at least 0.1 away from both.
    """


alpha_divergence.case("the symmetric member, α = 0", p=[0.2, 0.8], q=[0.6, 0.4], alpha=0)


@alpha_divergence.verifier
def just_inside_the_limit(p: Array, q: Array, alpha: float) -> float:
    import mpmath  # Slow to import, and only verification needs it.

    with mpmath.workdps(50):
        near = alpha * (1 - mpmath.mpf("1e-20"))
        # Doubles sum to 1 only roughly, and the division by 1 − α² would magnify the error.
        first, second = (mpmath.matrix(x.tolist()) / mpmath.fsum(x.tolist()) for x in (p, q))
        pairs = zip(first, second, strict=True)
        overlap = mpmath.fsum(u ** ((1 + near) / 2) * v ** ((1 - near) / 2) for u, v in pairs)
        return float(4 / (1 - near**2) * (1 - overlap))
