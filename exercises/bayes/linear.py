"""Bayesian linear regression.

Row i of X, of shape (N, D), holds the predictors of the response y[i]. X has no column of ones.
The weights w have shape (D + 1,), and the intercept w[0] comes first:

    w[k] ~ N(0, precision lam)                                      for k = 0, …, D
    y[i] ~ N(w[0] + w[1] X[i, 0] + … + w[D] X[i, D − 1], precision tau),

all independently. As in JAGS's dnorm, lam and tau are precisions: a precision is 1 / variance.
With one predictor, x of shape (N,) takes the place of X. There may be fewer points than weights.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Draw, Matrix, matrices, part, positives, rounded, vectors
from checker.numeric import (
    Deviation,
    WeightedPoints,
    WeightedSample,
    expect,
    importance_sample,
    quadrature,
    under_gaussian,
)
from checker.numeric.pictures import gaussians
from exercises.bayes.posteriors import (
    CASES,
    Count,
    Posterior,
    Rng,
    indexed,
    own_generator,
    reparametrised,
)
from exercises.bayes.regression import (
    D,
    N,
    Precision,
    Predictors,
    linear_predictor,
    telling_precision,
)
from exercises.gaussians import gaussian_from, log_independent_normals

VAGUE_PRECISION = 1e-3
MAX_NOISE = 100.0

Responses = Annotated[Array, vectors(N, -3.0, 5.0)]


class WeightPosterior(NamedTuple):
    mean: Array
    cov: Array


class Prediction(NamedTuple):
    mean: float
    variance: float


def _log_joint(w: Array, X: Array, y: Array, tau: Any, lam: float) -> Any:
    return log_independent_normals(w, lam) + log_independent_normals(
        y - linear_predictor(w, X), tau
    )


def _on_a_grid(X: Array, y: Array, tau: float, lam: float) -> WeightedPoints:
    return quadrature(lambda w: _log_joint(w, X, y, tau, lam), near=np.zeros(2), within=8)


@part
def line_posterior(
    x: Annotated[Array, vectors(N)], y: Responses, tau: Precision, lam: Precision
) -> WeightPosterior:
    """Return (mean, cov) of the posterior of (w[0], w[1]), for one predictor and a known tau."""


line_posterior.case("the worked example", x=[0, 1, 2], y=[1, 3, 4], tau=2, lam=1)
line_posterior.case("a vague prior", x=[-1, 0.5, 2, 3], y=[0, 2, 3, 6], tau=4, lam=1e-3)


@line_posterior.verifier
def by_quadrature(x: Array, y: Array, tau: float, lam: float) -> WeightPosterior:
    law = _on_a_grid(x[:, None], y, tau, lam)
    return WeightPosterior(law.mean, law.covariance)


line_posterior.picture(gaussians("w", "mean", "cov"))


@part
def linear_weight_posterior(
    X: Predictors, y: Responses, tau: Precision, lam: Precision
) -> WeightPosterior:
    """Return (mean, cov) of the posterior of w, for D predictors and a known tau."""


@linear_weight_posterior.verifier
def by_curvature(X: Array, y: Array, tau: float, lam: float) -> WeightPosterior:
    mean, precision = gaussian_from(lambda w: _log_joint(w, X, y, tau, lam), X.shape[1] + 1, unit=1)
    return WeightPosterior(mean, np.linalg.inv(precision))


linear_weight_posterior.picture(gaussians("w", "mean", "cov"))


@part
def linear_posterior_predictive(
    X: Predictors, y: Responses, x_new: Annotated[Array, vectors(D)], tau: Precision, lam: Precision
) -> Prediction:
    """Return (mean, variance) of a new response at the predictors x_new, given y and tau."""


for _part in (linear_weight_posterior, linear_posterior_predictive):
    _part.case("fewer points than weights", N=2, D=3)
    _part.case("a vague prior", N=8, D=2, lam=1e-3)


@linear_posterior_predictive.verifier
def by_averaging_over_the_weights(
    X: Array, y: Array, x_new: Array, tau: float, lam: float
) -> Prediction:
    is_line = X.shape[1] == 1
    law = _on_a_grid(X, y, tau, lam) if is_line else under_gaussian(*by_curvature(X, y, tau, lam))
    noise = under_gaussian(0.0, 1 / tau)
    responses = linear_predictor(law.points, x_new[None]) + noise.points.T
    mean = law.shares @ responses @ noise.shares
    return Prediction(mean, law.shares @ (responses - mean) ** 2 @ noise.shares)


linear_posterior_predictive.picture(gaussians("y", "mean", "variance"))


def known_noise(draw: Draw) -> dict[str, Any]:
    # Off centre, so that the intercept and the slope are correlated.
    x, y = draw(vectors(4, -0.5, 2.0)), draw(vectors(4, 0.0, 4.0))
    tau, lam = telling_precision(draw), telling_precision(draw)
    posterior = Posterior(lambda: _on_a_grid(x[:, None], y, tau, lam), indexed("w", 2))
    return {"x": x, "y": y, "tau": tau, "lam": lam, "posterior": posterior}


@part(seconds=10, cases=CASES)
def sample_line_posterior(
    x: Annotated[Array, vectors(N).taken_from(known_noise, "x")],
    y: Annotated[Array, vectors(N).taken_from(known_noise, "y")],
    tau: Annotated[float, positives().taken_from(known_noise, "tau")],
    lam: Annotated[float, positives().taken_from(known_noise, "lam")],
    n: Count,
    rng: Rng,
) -> Matrix:
    """Return n independent draws of (w[0], w[1]) from the posterior for a known tau, using rng.

    The result has shape (n, 2).
    """


@sample_line_posterior.verifier
def against_the_grid(answer: Array, n: int, posterior: Posterior) -> list[Deviation]:
    return posterior.judge(answer, n, worth=None)


def unknown_noise(draw: Draw) -> dict[str, Any]:
    """Few and noisy points, so that both priors show, and the bound cuts off σ's long tail."""
    count, rng = 1 + draw.number % 2, own_generator(draw)
    X = draw(matrices(6 + count, count, -1.0, 2.0))
    noise = draw.rng.normal(size=len(X))
    noise -= np.polyval(np.polyfit(X[:, 0], noise, 1), X[:, 0])
    noise *= draw(positives(35.0, 80.0)) / noise.std()
    y = rounded(linear_predictor(draw(vectors(1 + count, 10.0, 40.0)), X) + noise)

    def over_logits(points: Array) -> Any:
        # The weights are in units of 20, which makes one spread suit all the coordinates.
        w, share = 20 * points[:, :-1], scipy.special.expit(points[:, -1:].clip(-30, 30))
        jacobian = -(np.logaddexp(0, points[:, -1]) + np.logaddexp(0, -points[:, -1]))
        return _log_joint(w, X, y, (MAX_NOISE * share) ** -2, VAGUE_PRECISION) + jacobian

    def law() -> WeightedSample:
        sample = importance_sample(over_logits, np.zeros(2 + count), 2.0, rng, draws=20_000)
        sigma = MAX_NOISE * scipy.special.expit(sample.points[:, -1])
        return reparametrised(sample, [20 * sample.points[:, :-1], sigma])

    return {"X": X, "y": y, "posterior": Posterior(law, [*indexed("w", 1 + count), "sigma"])}


@part(seconds=30, cases=CASES)
def sample_linear_regression(
    X: Annotated[Array, matrices(N, D).taken_from(unknown_noise, "X")],
    y: Annotated[Array, vectors(N).taken_from(unknown_noise, "y")],
    n: Count,
    rng: Rng,
) -> Matrix:
    """Return n draws of (w[0], …, w[D], sigma) given y, using rng, with shape (n, D + 2).

    Now the noise is unknown: tau = 1 / sigma², with sigma ~ Uniform(0, 100), and lam = 0.001.
    There are 7 or 8 points, and sigma may come close to its bound. Any method will do. n is 3,000,
    and the draws must be worth at least 1,000 independent ones, so drop a chain's burn-in and thin
    it as needed.
    """


@sample_linear_regression.verifier
def by_importance_sampling(answer: Array, n: int, posterior: Posterior) -> list[Deviation]:
    deviations = posterior.judge(answer, n)
    sigma = answer[:, -1]
    expect(((sigma > 0) & (sigma <= MAX_NOISE)).all(), "some sigma lies outside its prior's range")
    return deviations
