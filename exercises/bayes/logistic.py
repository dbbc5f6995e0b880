"""Bayesian logistic regression.

Row i of X, of shape (N, D), holds the predictors of the label y[i], which is 0 or 1. X has no
column of ones. The weights w have shape (D + 1,), and the intercept w[0] comes first:

    w[k] ~ N(0, precision lam)                                      for k = 0, …, D
    y[i] ~ Bernoulli(p[i]),   ln(p[i] / (1 − p[i])) = w[0] + w[1] X[i, 0] + … + w[D] X[i, D − 1],

all independently. As in JAGS's dnorm, lam is a precision: 1 / variance. The log posterior is
ln p(w, y) less a constant, so the two have the same derivatives in w. The log odds may be in the
thousands, of either sign, and your results must stay finite and accurate there.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Draw, Matrix, choices, part, positives, vectors
from checker.numeric import Deviation, gradient, hessian, quadrature
from exercises.bayes.posteriors import CASES, Count, Posterior, Rng, indexed
from exercises.bayes.regression import (
    WEIGHTS,
    D,
    N,
    Precision,
    Predictors,
    linear_predictor,
    telling_precision,
)
from exercises.gaussians import log_independent_normals

Weights = Annotated[Array, vectors(WEIGHTS).drawn_by(lambda draw: draw(vectors(draw(D) + 1)))]
Labels = Annotated[Array, choices([0, 1], N)]


def _log_joint(w: Array, X: Array, y: Array, lam: float) -> Any:
    # A label's probability is the logistic function of the log odds in its own favour.
    in_favour = linear_predictor(w, X) * np.where(y == 1, 1, -1)
    log_chances = np.minimum(in_favour, 0) - np.log1p(np.exp(-np.abs(in_favour)))
    return log_independent_normals(w, lam) + log_chances.sum(axis=-1)


@part
def bayes_logistic_log_joint(w: Weights, X: Predictors, y: Labels, lam: Precision) -> float:
    """Return ln p(w, y), with the prior's normalising constant."""


bayes_logistic_log_joint.verifier(_log_joint)


@part
def bayes_logistic_gradient(w: Weights, X: Predictors, y: Labels, lam: Precision) -> Array:
    """Return the gradient of ln p(w, y) in w, of shape (D + 1,)."""


@bayes_logistic_gradient.verifier
def by_differences(w: Array, X: Array, y: Array, lam: float) -> Array:
    return gradient(lambda at: _log_joint(at, X, y, lam), w)


@part
def bayes_logistic_hessian(w: Weights, X: Predictors, y: Labels, lam: Precision) -> Array:
    """Return the matrix of second derivatives of ln p(w, y) in w, of shape (D + 1, D + 1)."""


@bayes_logistic_hessian.verifier
def by_second_differences(w: Array, X: Array, y: Array, lam: float) -> Array:
    return hessian(lambda at: _log_joint(at, X, y, lam), w)


for _part in (bayes_logistic_log_joint, bayes_logistic_gradient, bayes_logistic_hessian):
    _part.case("the worked example", w=[0, 0], X=[[1], [-1], [2]], y=[1, 0, 0], lam=2)
    _part.case(
        "extreme log odds", w=[-2, 5], X=[[300], [-250], [240], [-280], [0.5]], y=[0, 1, 1, 0, 1]
    )


def labelled_points(draw: Draw) -> dict[str, Any]:
    """Few points, which makes the posterior skewed. Under a weak prior they are separable too."""
    x, lam = np.sort(draw(vectors(8, -1.0, 2.0))), telling_precision(draw)
    y = (np.arange(8) >= draw.rng.integers(1, 4)).astype(float)
    if lam > 1:
        y[draw.rng.integers(4, 7)] = 0
    return _with_posterior(x, 1 - y if draw.number >= CASES / 2 else y, lam)


def _with_posterior(x: Array, y: Array, lam: float) -> dict[str, Any]:
    posterior = Posterior(
        lambda: quadrature(lambda w: _log_joint(w, x[:, None], y, lam), np.zeros(2), 9 / lam**0.5),
        indexed("w", 2),
    )
    return {"x": x, "y": y, "lam": lam, "posterior": posterior}


@part(seconds=30, cases=CASES)
def sample_logistic_regression(
    x: Annotated[Array, vectors(N).taken_from(labelled_points, "x")],
    y: Annotated[Array, choices([0, 1], N).taken_from(labelled_points, "y")],
    lam: Annotated[float, positives().taken_from(labelled_points, "lam")],
    n: Count,
    rng: Rng,
) -> Matrix:
    """Return n draws of (w[0], w[1]) given y, using rng, with shape (n, 2).

    There is one predictor, x of shape (N,), and the classes may be separable. Draw from the
    posterior itself, not from an approximation. Any method will do. n is 3,000, and the draws must
    be worth at least 1,000 independent ones, so drop a chain's burn-in and thin it as needed.
    """


# The slope's posterior is nearly half a Gaussian, which no Gaussian approximation can pass for.
for _x, _y in (([-9, 8], [0, 1]), ([-8, -7, 10], [1, 1, 0]), ([-12, 9, 11], [0, 1, 1])):
    sample_logistic_regression.case(
        "a pair of widely separated classes",
        labelled_points=_with_posterior(np.array(_x), np.array(_y), 0.5),
    )


@sample_logistic_regression.verifier
def by_quadrature(answer: Array, n: int, posterior: Posterior) -> list[Deviation]:
    return posterior.judge(answer, n)
