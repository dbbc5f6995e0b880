"""Feature maps and kernels as inputs, and the test of a feature map by its inner products."""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Samples, Vector, called_at, formulas, positives, vectors
from checker.numeric import expect_psd, expect_same_gram

D = Dim("D", max=3)
FeatureMap = Callable[[Array], Vector]
Witness = Annotated[FeatureMap, called_at(vectors(D), times=4)]
KernelFunction = Callable[[Array, Array], float]

# The family [6.63]. Its linear term makes k(x, x) depend on x.
Kernel = Annotated[
    KernelFunction,
    formulas(
        "function from two arrays of shape (D,) to a number",
        "lambda x, y: {height} * np.exp(-{rate} * np.sum((x - y) ** 2) / 2)"
        " + {offset} + {slope} * np.sum(x * y)",
        height=positives(0.5, 3.0),
        rate=positives(0.2, 1.5),
        offset=positives(0.05, 0.5),
        slope=positives(0.05, 0.5),
    ),
]


def kernel_matrix(kernel: KernelFunction, rows: Array, columns: Array) -> Array:
    return np.array([[kernel(x, y) for y in columns] for x in rows])


def expect_gram(answer: Samples, kernel_values: Array) -> None:
    expect_psd("The kernel's Gram matrix", kernel_values)
    inner_products = answer.values @ answer.values.T
    expect_same_gram("The Gram matrix of your map at these points", inner_products, kernel_values)
