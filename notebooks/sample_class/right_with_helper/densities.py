import numpy as np
from numpy.linalg import det, inv


def normal(x, mean, cov):
    d = x - mean
    return np.exp(-0.5 * d @ inv(cov) @ d) / np.sqrt(det(2 * np.pi * cov))


def log_normal(x, mean, variance):
    return -0.5 * np.sum((x - mean) ** 2) / variance - 0.5 * len(x) * np.log(2 * np.pi * variance)
