from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, derivative, dot, identity, integral, inv, normal, quad, square
from exercises.bayes.linear import (
    MAX_NOISE,
    VAGUE_PRECISION,
    Prediction,
    WeightPosterior,
    line_posterior,
    linear_posterior_predictive,
    linear_weight_posterior,
    sample_line_posterior,
    sample_linear_regression,
)
from exercises.bayes.regression import WEIGHTS
from reference.bayes.chains import CHAINS, collect
from reference.bayes.regression import design, given_design, given_line_design


def _derive_posterior(proof: Proof, Phi: Sym, y: Sym, tau: Sym, lam: Sym) -> tuple[Sym, Sym]:
    w = proof.vector("w", Phi.cols)
    precision = lam * identity(Phi.cols) + tau * Phi.T * Phi
    S = proof.define("S", inv(precision))
    m = proof.define("m", tau * S * Phi.T * y)
    completed = quad(w - m, S) - quad(m, S) + tau * square(y)
    exponent = lam * square(w) + tau * square(y - Phi * w)
    proof.claim(
        "the joint's exponent is that of N(w | m, S), up to a constant", exponent, completed
    )
    expanded = dot(w, precision * w) - 2 * tau * dot(w, Phi.T * y) + tau * square(y)
    proof.step("expand, with Φ the predictors after a column of ones", expanded)
    proof.step("complete the square", completed)
    return m, S


@line_posterior.derivation
def derive_line(proof: Proof, given: Sym, y: Sym, tau: Sym, lam: Sym) -> tuple[Sym, Sym]:
    return _derive_posterior(proof, given_line_design(given), y, tau, lam)


@linear_weight_posterior.derivation
def derive_weights(proof: Proof, given: Sym, y: Sym, tau: Sym, lam: Sym) -> tuple[Sym, Sym]:
    return _derive_posterior(proof, given_design(given), y, tau, lam)


def posterior(X: Array, y: Array, tau: Any, lam: Any) -> WeightPosterior:
    """tau may have shape (chains, 1, 1), for a posterior in each chain."""
    Phi = design(X)
    cov = np.linalg.inv(lam * np.eye(Phi.shape[1]) + tau * (Phi.T @ Phi))
    return WeightPosterior((tau * cov) @ (Phi.T @ y), cov)


def precisions_for_variances(X: Array, y: Array, tau: float, lam: float) -> WeightPosterior:
    """You treat tau and lam as variances. They are precisions."""
    return posterior(X, y, 1 / tau, 1 / lam)


def precision_returned(X: Array, y: Array, tau: float, lam: float) -> WeightPosterior:
    """Your cov is the matrix in the exponent. Is that a covariance?"""
    mean, cov = posterior(X, y, tau, lam)
    return WeightPosterior(mean, np.linalg.inv(cov))


def flat_intercept(X: Array, y: Array, tau: float, lam: float) -> WeightPosterior:
    """You leave the intercept out of the prior. Here it has the same prior as the other weights."""
    return posterior(X, y, tau, lam * (np.arange(design(X).shape[1]) > 0))


for _part in (line_posterior, linear_weight_posterior):
    _part.solution(posterior)
    for _slip in (precisions_for_variances, precision_returned, flat_intercept):
        _part.slip(_slip)


@linear_posterior_predictive.derivation
def derive_prediction(proof: Proof, given: Sym, y: Sym, tau: Sym, lam: Sym) -> tuple[Sym, Sym]:
    m, S = _derive_posterior(proof, given_design(given), y, tau, lam)
    phi = given("φ", vectors(WEIGHTS), lambda x_new: np.append(1.0, x_new))
    w = proof.vector("w", phi.rows)
    mean = proof.define("mean", dot(phi, m))
    variance = proof.define("variance", 1 / tau + dot(phi, S * phi))
    proof.claim("the mean of φᵀw", integral(dot(phi, w) * normal(w, m, S), w), mean)
    proof.step("the noise has mean 0, and w has mean m", mean)
    # The mean square of y − mean, given w.
    spread = 1 / tau + (dot(phi, w) - mean) ** 2
    proof.claim("the law of total variance", integral(spread * normal(w, m, S), w), variance)
    proof.step("w has covariance S", variance)
    return mean, variance


@linear_posterior_predictive.solution
def predict(X: Array, y: Array, x_new: Array, tau: float, lam: float) -> Prediction:
    (mean, cov), phi = posterior(X, y, tau, lam), np.append(1.0, x_new)
    return Prediction(float(phi @ mean), float(1 / tau + phi @ cov @ phi))


@linear_posterior_predictive.slip
def noise_left_out(X: Array, y: Array, x_new: Array, tau: float, lam: float) -> Prediction:
    """That is the variance of the line at x_new. A new response also scatters round the line."""
    mean, variance = predict(X, y, x_new, tau, lam)
    return Prediction(mean, variance - 1 / tau)


@linear_posterior_predictive.slip
def weights_taken_as_known(X: Array, y: Array, x_new: Array, tau: float, lam: float) -> Prediction:
    """Your variance is the noise alone. The weights are uncertain too."""
    return predict(X, y, x_new, tau, lam)._replace(variance=1 / tau)


@linear_posterior_predictive.slip
def precision_added(X: Array, y: Array, x_new: Array, tau: float, lam: float) -> Prediction:
    """You add tau to a variance, but tau is a precision."""
    mean, variance = predict(X, y, x_new, tau, lam)
    return Prediction(mean, variance - 1 / tau + tau)


@sample_line_posterior.derivation
def derive_line_sampler(
    proof: Proof, given: Sym, implements: Sym, y: Sym, tau: Sym, lam: Sym
) -> None:
    m, S = _derive_posterior(proof, given_line_design(given), y, tau, lam)
    implements(m, lambda x, y, tau, lam: posterior(x, y, tau, lam).mean)
    implements(S, lambda x, y, tau, lam: posterior(x, y, tau, lam).cov)


def _draw_weights(mean: Array, cov: Array, n: int, rng: np.random.Generator) -> Array:
    noise = np.linalg.cholesky(cov) @ rng.normal(size=(n, mean.shape[-1], 1))
    return np.asarray(mean + noise[..., 0])


@sample_line_posterior.solution
def sample_line(
    x: Array, y: Array, tau: float, lam: float, n: int, rng: np.random.Generator
) -> Array:
    return _draw_weights(*posterior(x, y, tau, lam), n, rng)


@sample_line_posterior.slip
def prior_precision_for_variance(
    x: Array, y: Array, tau: float, lam: float, n: int, rng: np.random.Generator
) -> Array:
    """Your prior has the variance lam. That is its precision."""
    return sample_line(x, y, tau, 1 / lam, n, rng)


@sample_line_posterior.slip
def weights_drawn_apart(
    x: Array, y: Array, tau: float, lam: float, n: int, rng: np.random.Generator
) -> Array:
    """Each weight is right by itself, but in the posterior the two are not independent."""
    mean, cov = posterior(x, y, tau, lam)
    return _draw_weights(mean, np.diag(np.diag(cov)), n, rng)


@sample_linear_regression.derivation
def derive_gibbs(proof: Proof, given: Sym, implements: Sym, y: Sym) -> None:
    Phi, tau = given_design(given), proof.scalar("tau", positive=True)
    m, S = _derive_posterior(proof, Phi, y, tau, sp.Rational(1, 1000))
    implements(m, lambda X, y, tau: posterior(X, y, tau, VAGUE_PRECISION).mean)
    implements(S, lambda X, y, tau: posterior(X, y, tau, VAGUE_PRECISION).cov)

    w, count = given("w", vectors(WEIGHTS), lambda X: 10 + np.append(0, X[0])), y.rows
    shape = proof.define("shape", (count - 1) / 2)
    rate = proof.define("rate", square(y - Phi * w) / 2)
    log_likelihood = sp.log(normal(y, Phi * w, 1 / tau))
    proof.lemma(
        "σ = 1/√τ is uniform, so the prior of τ goes as", -derivative(1 / sp.sqrt(tau), tau)
    )
    proof.step("differentiate", prior := tau ** sp.Rational(-3, 2) / 2)
    constant = -sp.log(2) - count * sp.log(2 * sp.pi) / 2
    gamma = (shape - 1) * sp.log(tau) - rate * tau + constant
    proof.claim("given w, τ is a Gamma cut off at 1/100²", log_likelihood + sp.log(prior), gamma)
    proof.step("collect ln τ and τ", gamma)
    implements(shape, lambda X, y, w: noise_conditional(X, y, w)[0])
    implements(rate, lambda X, y, w: noise_conditional(X, y, w)[1])


def noise_conditional(X: Array, y: Array, w: Array) -> tuple[float, Any]:
    """The shape and the rate of the Gamma that tau follows."""
    return (len(y) - 1) / 2, np.sum((y - w @ design(X).T) ** 2, axis=-1) / 2


def _sweeps(
    X: Array, y: Array, lam: float, rng: np.random.Generator, extra_shape: float = 0.0
) -> Iterator[Array]:
    tau = np.full(CHAINS, 1 / y.var())
    while True:
        w = _draw_weights(*posterior(X, y, tau[:, None, None], lam), CHAINS, rng)
        shape, rate = noise_conditional(X, y, w)
        shape += extra_shape
        allowed = scipy.special.gammaincc(shape, rate / MAX_NOISE**2)
        tau = scipy.special.gammainccinv(shape, allowed * rng.random(CHAINS)) / rate
        yield np.column_stack([w, tau**-0.5])


@sample_linear_regression.solution
def gibbs(X: Array, y: Array, n: int, rng: np.random.Generator) -> Array:
    return collect(_sweeps(X, y, VAGUE_PRECISION, rng), n, burn_in=20, thin=1)


@sample_linear_regression.slip
def vague_precision_for_variance(X: Array, y: Array, n: int, rng: np.random.Generator) -> Array:
    """Your weights hardly leave 0. The prior's 0.001 is a precision."""
    return collect(_sweeps(X, y, 1 / VAGUE_PRECISION, rng), n, burn_in=20, thin=1)


@sample_linear_regression.slip
def uniform_in_the_logarithm(X: Array, y: Array, n: int, rng: np.random.Generator) -> Array:
    """Your prior is flat in ln sigma, not in sigma. A change of variable brings a Jacobian."""
    return collect(_sweeps(X, y, VAGUE_PRECISION, rng, extra_shape=0.5), n, burn_in=20, thin=1)


@sample_linear_regression.slip
def uniform_in_the_precision(X: Array, y: Array, n: int, rng: np.random.Generator) -> Array:
    """Your prior is flat in tau, not in sigma. A change of variable brings a Jacobian."""
    return collect(_sweeps(X, y, VAGUE_PRECISION, rng, extra_shape=1.5), n, burn_in=20, thin=1)
