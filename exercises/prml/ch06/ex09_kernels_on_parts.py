"""Kernels on parts of the input.

A kernel k is valid if k(x, x′) = φ(x)ᵀφ(x′) for some feature map φ. A point x, an array of shape
(D,), has two parts: x_a = x[idx_a] and x_b = x[idx_b], where idx_a and idx_b are lists of
0-based positions, taken in the order given. The parts may overlap and need not cover x.

k_a and k_b are valid kernels on the parts, with the feature maps phi_a and phi_b, which may return
different lengths. Show that the sum [6.21] and the product [6.22] of the two are valid kernels on
x, by building a feature map for each.

Your map takes the whole of x, and returns a real array of one axis. It may have any fixed length
and any order: it is judged by its inner products alone.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    Inputs,
    Samples,
    called_at,
    data,
    formulas,
    matrices,
    part,
    positives,
    vectors,
)
from checker.numeric import gram
from exercises.prml.ch06.kernels import FeatureMap, expect_gram

D = Dim("D", min=3, max=5)
DA, DB = Dim("D_a", max=3), Dim("D_b", max=3)


def _parts(draw: Draw) -> dict[str, Any]:
    idx_a, idx_b = (draw.rng.permutation(draw(D))[: draw(size)].tolist() for size in (DA, DB))
    picks = np.eye(draw(D))
    return {"idx_a": idx_a, "idx_b": idx_b, "S_a": picks[idx_a], "S_b": picks[idx_b]}


def _maps(features: Dim) -> Inputs:
    """They accept any length, so that passing the wrong part gives values that can be diagnosed."""
    return formulas(
        f"function from a part of x to an array of shape ({features},)",
        "lambda u: {amplitude} * np.sin({W}[:, : np.size(u)] @ np.ravel(u) + {b})",
        features,
        amplitude=positives(0.5, 3.0),
        W=matrices(features, D),
        b=vectors(features),
    )


MapA = Annotated[FeatureMap, _maps(Dim("M_a"))]
MapB = Annotated[FeatureMap, _maps(Dim("M_b"))]
PartA = Annotated[list[int], data("list of distinct positions").taken_from(_parts, "idx_a")]
PartB = Annotated[list[int], data("list of distinct positions").taken_from(_parts, "idx_b")]
Witness = Annotated[FeatureMap, called_at(vectors(D), times=4)]


@part
def split_sum_features(phi_a: MapA, idx_a: PartA, phi_b: MapB, idx_b: PartB) -> Witness:
    """Return a function phi with phi(x)ᵀphi(x′) = k_a(x_a, x_a′) + k_b(x_b, x_b′)."""


@split_sum_features.verifier
def gram_matrices_add(
    answer: Samples, phi_a: MapA, idx_a: PartA, phi_b: MapB, idx_b: PartB
) -> None:
    expect_gram(answer, _gram_of_part(answer, phi_a, idx_a) + _gram_of_part(answer, phi_b, idx_b))


@part
def split_product_features(phi_a: MapA, idx_a: PartA, phi_b: MapB, idx_b: PartB) -> Witness:
    """Return a function phi with phi(x)ᵀphi(x′) = k_a(x_a, x_a′) · k_b(x_b, x_b′)."""


@split_product_features.verifier
def gram_matrices_multiply(
    answer: Samples, phi_a: MapA, idx_a: PartA, phi_b: MapB, idx_b: PartB
) -> None:
    expect_gram(answer, _gram_of_part(answer, phi_a, idx_a) * _gram_of_part(answer, phi_b, idx_b))


for _part in (split_sum_features, split_product_features):
    _part.case("a pair of parts that overlap", D=5, idx_a=[4, 0, 2], idx_b=[2, 3])


def _gram_of_part(answer: Samples, features: FeatureMap, positions: list[int]) -> Array:
    return gram(features, np.array(answer.points)[:, positions])
