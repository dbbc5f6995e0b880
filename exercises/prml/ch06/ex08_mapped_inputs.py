"""Kernels of mapped inputs, and bilinear forms.

A kernel k is valid if k(x, x′) = χ(x)ᵀχ(x′) for some feature map χ. Show that two more
constructions [6.19, 6.20] give valid kernels, by building a feature map for each.

Your map takes one point, an array of shape (D,), and returns a real array of one axis. It may
have any fixed length and any order: it is judged by its inner products alone. The inputs may
be in any units, from very small to very large.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Samples, Scale, feature_maps, matrices, part, rounded
from checker.numeric import gram
from exercises.prml.ch06.generators import full_rank
from exercises.prml.ch06.kernels import D, FeatureMap, Witness, expect_gram

M = Dim("M")
UNIT = Scale()


def _semidefinite(draw: Draw) -> Any:
    """Every other one is singular. A factor of one decimal keeps the product short and exact."""
    rank = max(draw(D) - draw.number % 2, 1)
    factor = np.round(full_rank(draw, rank, draw(D)), 1)
    return rounded(np.round(factor.T @ factor, 2) * draw(UNIT), 6)


Inner = Annotated[FeatureMap, feature_maps(D, M)]
Outer = Annotated[FeatureMap, feature_maps(M, Dim("L"), scale=UNIT)]
Form = Annotated[
    Array,
    matrices(D, D)
    .drawn_by(_semidefinite)
    .described("symmetric positive semidefinite array of shape (D, D)"),
]


@part
def composed_features(psi: Outer, phi: Inner) -> Witness:
    """Return a feature map of the kernel k(x, x′) = k3(phi(x), phi(x′)).

    phi is any function into M dimensions. k3 is a valid kernel on that space, with the feature
    map psi: k3(u, u′) = psi(u)ᵀpsi(u′).
    """


@composed_features.verifier
def gram_of_the_images(answer: Samples, psi: Outer, phi: Inner) -> None:
    expect_gram(answer, gram(psi, [phi(x) for x in answer.points]))


@part
def bilinear_features(A: Form) -> Witness:
    """Return a feature map of the kernel k(x, x′) = xᵀAx′.

    A is symmetric and positive semidefinite. It may be singular, or even zero, so a computed
    eigenvalue may fall a rounding error below 0.
    """


bilinear_features.case("a matrix of rank one", A=[[1, 2, 3], [2, 4, 6], [3, 6, 9]])
bilinear_features.case("a matrix that is not diagonal", A=[[2, -1], [-1, 3]])
bilinear_features.case("the zero matrix", A=np.zeros((3, 3)))


@bilinear_features.verifier
def gram_of_the_form(answer: Samples, A: Form) -> None:
    points = np.array(answer.points)
    expect_gram(answer, points @ A @ points.T)
