"""The infinite feature vector of the Gaussian kernel.

The Gaussian kernel [6.23] has three factors [6.25]:

    exp(−‖x − x′‖²/(2σ²)) = exp(−xᵀx/(2σ²)) · exp(xᵀx′/σ²) · exp(−x′ᵀx′/(2σ²)).

Expand the middle one as a power series in xᵀx′/σ². Let k_P be the kernel that results when the
series is cut off after the power P, and the outer factors are kept whole. Show that each k_P is an
inner product of finitely many features. As P grows they make up an infinite feature vector of the
Gaussian kernel.
"""

from typing import Annotated

import numpy as np

from checker.model import (
    Array,
    Dim,
    Samples,
    Scale,
    Vector,
    called_at,
    part,
    positives,
    sizes,
    vectors,
)
from exercises.prml.ch06.kernels import D, expect_gram

UNIT = Scale()
Width = Annotated[float, positives(0.7, 2.5, scale=UNIT)]
Degree = Annotated[int, sizes(Dim("P", min=0, max=5))]
Point = Annotated[Array, called_at(vectors(D, -1.5, 1.5, scale=UNIT), times=4)]


@part
def gaussian_features(x: Point, sigma: Width, P: Degree) -> Vector:
    """Return φ(x), a real array of one axis, such that φ(x)ᵀφ(x′) = k_P(x, x′), where σ is sigma.

    Its length and order are free, as long as they depend on D and P only: it is called at several
    x, and judged by the inner products alone. D is at most 3. P is 0 or more: at most 15 when
    D = 1, and at most 8 otherwise.
    """


gaussian_features.case("the constant term alone", P=0, D=2)
gaussian_features.case("a long series on the line", P=15, D=1)
gaussian_features.case("a long series in the plane", P=8, D=2, sigma=1.5)


@gaussian_features.verifier
def gram_of_the_cut_series(answer: Samples, sigma: float, P: int) -> None:
    points = np.array(answer.points) / sigma
    exponents = points @ points.T
    series = term = np.ones_like(exponents)
    for power in range(1, P + 1):
        term = term * exponents / power
        series = series + term
    outer_factors = np.exp(-np.diag(exponents) / 2)
    expect_gram(answer, np.outer(outer_factors, outer_factors) * series)
