"""Sums and products of kernels.

A kernel k is valid if k(x, x′) = φ(x)ᵀφ(x′) for some feature map φ; every Gram matrix of it is
then positive semidefinite. Let k1 and k2 be valid, with the feature maps phi1 and phi2. Show
that k1 + k2 [6.17] and k1·k2 [6.18] are valid, by building a feature map for each.

A feature map takes one point, an array of shape (D,), and returns a real array of one axis.
phi1 and phi2 may return different lengths. Your map may have any fixed length and any order:
it is judged by its inner products alone.
"""

from typing import Annotated

from checker.model import Dim, Samples, Scale, feature_maps, part
from checker.numeric import gram
from exercises.prml.ch06.kernels import D, FeatureMap, Witness, expect_gram

UNIT = Scale()
First = Annotated[FeatureMap, feature_maps(D, Dim("M1"), scale=UNIT)]
Second = Annotated[FeatureMap, feature_maps(D, Dim("M2"), scale=UNIT)]


@part
def sum_features(phi1: First, phi2: Second) -> Witness:
    """Return a function phi with phi(x)ᵀphi(x′) = k1(x, x′) + k2(x, x′) for all x and x′."""


@sum_features.verifier
def gram_matrices_add(answer: Samples, phi1: First, phi2: Second) -> None:
    expect_gram(answer, gram(phi1, answer.points) + gram(phi2, answer.points))


@part
def product_features(phi1: First, phi2: Second) -> Witness:
    """Return a function phi with phi(x)ᵀphi(x′) = k1(x, x′) · k2(x, x′) for all x and x′."""


@product_features.verifier
def gram_matrices_multiply(answer: Samples, phi1: First, phi2: Second) -> None:
    expect_gram(answer, gram(phi1, answer.points) * gram(phi2, answer.points))
