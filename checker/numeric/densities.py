"""Densities for verifiers. They come from scipy, so that no solution shares their code."""

import numpy as np
import scipy
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array


def log_normal(x: ArrayLike, mean: ArrayLike, cov: ArrayLike) -> Array:
    """ln N(x | mean, cov) for each row of `x` or of `mean`. A scalar `cov` stands for cov·I."""
    offsets: Array = np.asarray(x) - np.asarray(mean)
    density = scipy.stats.multivariate_normal.logpdf(offsets, np.zeros(offsets.shape[-1]), cov)
    return np.reshape(density, offsets.shape[:-1])
