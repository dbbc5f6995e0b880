"""Variational mixture: the two terms of the bound that hold the data's statistics.

{model}

{post}

Under q the labels Z are independent of the parameters, with r_nk = q(z_nk = 1).

{moments}

The lower bound on the log evidence [10.70] begins with two means under q:

    T1 = E[ln p(X | Z, μ, Λ)],    T2 = E[ln p(Z | π)].

Write them [10.71, 10.72] in terms of post and the statistics

    N_k = ∑_n r_nk,    x̄_k = ∑_n r_nk x_n / N_k,    S_k = ∑_n r_nk (x_n − x̄_k)(x_n − x̄_k)ᵀ / N_k.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Draw,
    covariances,
    distributions,
    matrices,
    part,
    rounded,
    stacked,
    vectors,
)
from checker.numeric import under_gaussian
from exercises.prml.ch10.variational_mixture import (
    FEW_DEGREES,
    UNIT,
    D,
    K,
    N,
    Post,
    components,
    posts,
    with_model,
)
from exercises.prml.ch10.variational_mixture_averages import (
    average_log_likelihoods,
    average_log_weights,
)

__doc__ = with_model(__doc__)


def _counts(draw: Draw) -> Any:
    return rounded(draw(distributions(N, K)).sum(axis=0), 6)


Counts = Annotated[Array, vectors(K, 0.1, 6.0).drawn_by(_counts)]
Means = Annotated[Array, matrices(K, D, scale=UNIT)]
Scatters = Annotated[Array, stacked(K, covariances(D, scale=UNIT))]


class DataTerms(NamedTuple):
    T1: float
    T2: float


@part
def bound_data_terms(Nk: Counts, xbar: Means, S: Scatters, post: Post) -> DataTerms:
    """Return (T1, T2), with all their constants. Nk[k] is N_k, xbar[k] is x̄_k and S[k] is S_k.

    post is arbitrary: it need not be the update that these statistics would give.
    """


bound_data_terms.case("one with ν_k just above D − 1", D=2, K=3, post=posts(FEW_DEGREES))


@bound_data_terms.verifier
def by_quadrature(Nk: Array, xbar: Array, S: Array, post: Post) -> DataTerms:
    fit = 0.0
    for count, mean, scatter, law in zip(Nk, xbar, S, components(post), strict=True):
        # Weighted points that have exactly these statistics.
        points = under_gaussian(mean, scatter, order=2)
        fit += count * points.shares @ average_log_likelihoods(points.points, law)
    return DataTerms(fit, float(np.dot(Nk, average_log_weights(post[0]))))
