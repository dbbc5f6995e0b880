"""Logistic regression with labels ±1.

A label t is +1 or −1. Given the score y = wᵀφ + b of a feature vector φ, it is +1 with
probability σ(y) = 1 / (1 + exp(−y)). Find one expression for p(t | y) that serves both labels
[7.46]. Use it to write the regularised error as a function of the products t_n y_n [7.47, 7.48],
like the error of a support vector machine. Logarithms are natural.
"""

from typing import Annotated

import numpy as np
import scipy

from checker.model import Array, Dim, choices, matrices, part, positives, reals, vectors

N = Dim("N", max=6)
M = Dim("M", max=4)
Label = Annotated[float, choices([-1, 1])]
Score = Annotated[float, reals(-8.0, 8.0)]
Weights = Annotated[Array, vectors(M)]
Bias = Annotated[float, reals()]
Features = Annotated[Array, matrices(N, M)]
Labels = Annotated[Array, choices([-1, 1], N)]
Penalty = Annotated[float, positives()]


@part
def label_probability(t: Label, y: Score) -> float:
    """Return p(t | y), for one label t and one score y."""


label_probability.case("a negative label", t=-1, y=2)
label_probability.case("a positive label", t=1, y=2)


@label_probability.verifier
def by_the_logistic_distribution(t: float, y: float) -> float:
    return float(scipy.stats.bernoulli.pmf((t + 1) / 2, scipy.stats.logistic.cdf(y)))


@part
def regularised_error(w: Weights, b: Bias, Phi: Features, t: Labels, lam: Penalty) -> float:
    """Return the negative log likelihood of N independent labels t, plus lam·‖w‖².

    The rows of Phi, of shape (N, M), are the feature vectors, and w has shape (M,). The bias b is
    not penalised. A score may be in the thousands, where exp overflows.
    """


regularised_error.case(
    "a very confident mistake", w=[30], b=1, Phi=[[50], [-40], [0.1]], t=[-1, -1, 1], lam=0.1
)


@regularised_error.verifier
def by_cross_entropy(w: Array, b: float, Phi: Array, t: Array, lam: float) -> float:
    y, is_one = Phi @ w + b, (t + 1) / 2
    log_one, log_zero = scipy.stats.logistic.logcdf(y), scipy.stats.logistic.logsf(y)
    return float(-is_one @ log_one - (1 - is_one) @ log_zero + lam * np.linalg.norm(w) ** 2)
