"""What mixtures of any kind share: sizes, weights, responsibilities and Bayes' rule."""

from typing import Annotated

import numpy as np
import scipy

from checker.model import Array, Dim, Inputs, distributions, matrices, vectors
from checker.numeric import maximiser, on_simplex

N = Dim("N", min=3, max=6)
D = Dim("D", max=3)
K = Dim("K", min=2, max=3)


def one_hots(size: Dim) -> Inputs:
    """The cases take the components in turn."""
    labels = vectors(size).drawn_by(lambda draw: np.eye(draw(size))[draw.number % draw(size)])
    return labels.described(f"one-hot array of shape ({size},)")


Data = Annotated[Array, matrices(N, D)]
Means = Annotated[Array, matrices(K, D)]
Weights = Annotated[Array, distributions(K)]
Responsibilities = Annotated[Array, distributions(N, K)]
OneHot = Annotated[Array, one_hots(K)]


def product_form(z: Array, pi: Array, densities: Array) -> float:
    """p(z) p(x | z), from each component's density at x [9.10, 9.11]."""
    return float(np.prod(pi**z) * np.prod(densities**z))


def by_bayes(log_joint: Array) -> Array:
    """p(z_n = k | x_n), from the table of ln p(x_n, z_n = k)."""
    return np.asarray(scipy.special.softmax(log_joint, axis=1))


def best_weights(gamma: Array) -> Array:
    """The optimiser's peak of the terms of Q that hold π."""
    start = on_simplex(np.ones(gamma.shape[1]))
    return np.asarray(maximiser(lambda pi: np.sum(gamma * np.log(pi)), start)[0])
