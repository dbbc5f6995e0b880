"""The evidence in assumed density filtering.

In the clutter model, θ has D dimensions and the prior N(θ | 0, bI). Each observation x has the
likelihood

    f(θ) = (1 − w) N(x | θ, I) + w N(x | 0, aI),

where w is the share of clutter, and a and b are variances.

Assumed density filtering (ADF) keeps an isotropic Gaussian q(θ) = N(θ | m, vI), which starts as
the prior. It takes the observations once each, in order. For observation j, it forms q·f, whose
mass is Z_j, and replaces q by the isotropic Gaussian with the same mean and the same E[θᵀθ] as
q·f/Z_j. This is one pass of expectation propagation from sites that all equal 1: site j becomes
Z_j·q_new/q. The evidence is estimated by the integral of the prior times all the sites.

Show that each observation multiplies that estimate by Z_j [10.242, 10.243]. Exercises 10.38 and
10.39 derive Z_j and the moments.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, matrices, part, positives, rounded
from checker.numeric import quadrature
from exercises.prml.ch10.clutter import ClutterVariance, ClutterWeight, D, search_box, tilted

N = Dim("N", max=5)


def _signal_in_clutter(draw: Draw) -> Any:
    shape = draw(N), draw(D)
    signal = draw.rng.uniform(-2, 2, draw(D)) + draw.rng.normal(size=shape)
    clutter = np.sqrt(draw["a"]) * draw.rng.uniform(-1.5, 1.5, shape)
    return rounded(np.where(draw.rng.random((draw(N), 1)) < draw["w"], clutter, signal))


Data = Annotated[Array, matrices(N, D).drawn_by(_signal_in_clutter)]
PriorVariance = Annotated[float, positives(2.0, 30.0)]


@part
def adf_log_evidence(X: Data, w: ClutterWeight, a: ClutterVariance, b: PriorVariance) -> float:
    """Return the natural logarithm of ADF's estimate of the evidence, for the rows of X in order.

    This is not the true evidence, and it depends on the order of the rows. X may have hundreds
    of rows, a Z may be very small, and w may be exactly 0 or 1.
    """


_ROWS = [[2, -1], [1.5, 0], [-4, 3], [2.5, -0.5]]
adf_log_evidence.case("the worked example", X=_ROWS, w=0.3, a=10, b=100)
adf_log_evidence.case("the book's setting", N=6, D=1, w=0.5, a=10, b=100)
adf_log_evidence.case("one without clutter", N=3, D=2, w=0)
adf_log_evidence.case("one with nothing but clutter", N=3, D=2, w=1)
adf_log_evidence.case("one far from the origin", X=[[90], [91], [0.5]], w=0.3, a=10, b=100)
adf_log_evidence.case("an outlier that cannot be clutter", X=[[0.5], [20]], w=0, a=10, b=100)
adf_log_evidence.case("a long data set", N=600, D=1, w=0.3)


@adf_log_evidence.verifier(when=lambda X: X.shape[1] <= 2)
def by_quadrature(X: Data, w: float, a: float, b: float) -> float:
    mean, variance, total = np.zeros(X.shape[1]), b, 0.0
    for x in X:
        posterior = quadrature(tilted(x, mean, variance, w, a), *search_box(x, mean, variance))
        mean, variance = posterior.mean, posterior.total_variance / len(x)
        total += posterior.log_mass
    return total
