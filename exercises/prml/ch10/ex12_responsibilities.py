"""Variational mixture: the factor over the labels.

{model}

{post}

{moments}

With q(π, μ, Λ) held fixed, the best factor over all the labels Z has

    ln q(Z) = E[ln p(X, Z | π, μ, Λ)] + const,

where the mean is under q(π, μ, Λ). Show that it is a product over the points, and find the
responsibilities r_nk = q(z_nk = 1) [10.46–10.49].
"""

import scipy

from checker.model import Array, part
from exercises.prml.ch10.variational_mixture import FEW_DEGREES, Points, Post, posts, with_model
from exercises.prml.ch10.variational_mixture_averages import average_log_joints

__doc__ = with_model(__doc__)


@part
def vb_responsibilities(X: Points, post: Post) -> Array:
    """Return r, of shape (N, K), for the points in the rows of X.

    A point may lie so far out that every component's density underflows to 0 there.
    """


vb_responsibilities.case("one with ν_k just above D − 1", D=2, K=3, post=posts(FEW_DEGREES))
vb_responsibilities.case("a very distant point", X=[[1, 0], [300, -200]], K=3)


@vb_responsibilities.verifier
def by_quadrature(X: Points, post: Post) -> Array:
    r: Array = scipy.special.softmax(average_log_joints(X, post), axis=1)
    return r
