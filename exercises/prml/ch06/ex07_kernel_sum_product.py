"""Sums and products of kernels.

A kernel k is valid if k(x, x′) = φ(x)ᵀφ(x′) for some feature map φ; every Gram matrix of it is
then positive semidefinite. Let k1 and k2 be valid, with the feature maps phi1 and phi2. Show
that k1 + k2 [6.17] and k1·k2 [6.18] are valid, by building a feature map for each.

A feature map takes one point, an array of shape (D,), and returns a real array of one axis.
phi1 and phi2 may return different lengths. Your map may have any fixed length and any order:
it is judged by its inner products alone.
"""

from collections.abc import Callable
from typing import Annotated

from checker.model import Array, Dim, Samples, Scale, Vector, called_at, feature_maps, part, vectors
from checker.numeric import expect_close, expect_psd, gram

D = Dim("D", max=3)
UNIT = Scale()
FeatureMap = Callable[[Array], Vector]
First = Annotated[FeatureMap, feature_maps(D, Dim("M1"), scale=UNIT)]
Second = Annotated[FeatureMap, feature_maps(D, Dim("M2"), scale=UNIT)]
Witness = Annotated[FeatureMap, called_at(vectors(D), times=4)]


@part
def sum_features(phi1: First, phi2: Second) -> Witness:
    """Return a function phi with phi(x)ᵀphi(x′) = k1(x, x′) + k2(x, x′) for all x and x′."""


@sum_features.verifier
def gram_matrices_add(answer: Samples, phi1: First, phi2: Second) -> None:
    _expect_gram(answer, gram(phi1, answer.points) + gram(phi2, answer.points))


@part
def product_features(phi1: First, phi2: Second) -> Witness:
    """Return a function phi with phi(x)ᵀphi(x′) = k1(x, x′) · k2(x, x′) for all x and x′."""


@product_features.verifier
def gram_matrices_multiply(answer: Samples, phi1: First, phi2: Second) -> None:
    _expect_gram(answer, gram(phi1, answer.points) * gram(phi2, answer.points))


def _expect_gram(answer: Samples, kernel_values: Array) -> None:
    expect_psd("The kernel's Gram matrix", kernel_values)
    inner_products = answer.values @ answer.values.T
    expect_close("The Gram matrix of your map at these points", inner_products, kernel_values)
