"""The mixture's conditionals, and a Gibbs sampler made of them.

Components lie along the last axis. Any axes before the points' hold parallel chains.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.model import Array
from exercises.bayes.mixture_model import MAX_SIGMA, PRIOR_MEAN
from reference.bayes.chains import CHAINS


def label_scores(x: Any, pi: Array, mu: Array, sigma: Array) -> Array:
    """The log conditional of a label, up to a constant."""
    return np.asarray(np.log(pi / sigma) - ((x - mu) / sigma) ** 2 / 2)


def mean_conditional(count: Any, total: Any, sigma: Any, prior_precision: float) -> tuple[Any, Any]:
    """Its mean and precision, from the number and the sum of the component's points."""
    precision = prior_precision + count / sigma**2
    return (prior_precision * PRIOR_MEAN + total / sigma**2) / precision, precision


def sigma_log_ratio(count: Any, squares: Any, old: Any, new: Any) -> Any:
    """Within the prior's range. `squares` sums the points' squared distances from their mean."""
    return count * np.log(old / new) + squares * (old**-2 - new**-2) / 2


def sweeps(
    x: Array, K: int, alpha: float, prior_precision: float, rng: np.random.Generator
) -> Iterator[Array]:
    """Rows (π, μ, σ), with the labels left free to switch."""
    shape, points = (CHAINS, K), x[:, None, None]
    pi, mu, sigma = np.full(shape, 1 / K), rng.choice(x, shape), np.full(shape, MAX_SIGMA)
    while True:
        # The largest score after Gumbel noise is a draw from the scores' softmax.
        scores = label_scores(points, pi, mu, sigma)
        z = np.argmax(scores - np.log(rng.exponential(size=scores.shape)), axis=-1)
        members = np.eye(K)[z]
        count = members.sum(axis=0)

        pi = rng.gamma(alpha + count)
        pi /= pi.sum(axis=1, keepdims=True)

        total = np.sum(members * points, axis=0)
        mean, precision = mean_conditional(count, total, sigma, prior_precision)
        mu = rng.normal(mean, precision**-0.5)

        # Proposals from the prior suit an empty component as well as a full one.
        proposed = rng.uniform(0, MAX_SIGMA, shape)
        squares = np.sum(members * (points - mu) ** 2, axis=0)
        gain = sigma_log_ratio(count, squares, sigma, proposed)
        sigma = np.where(np.log(rng.random(shape)) < gain, proposed, sigma)
        yield np.hstack([pi, mu, sigma])


def in_order_of_means(draws: Array) -> Array:
    pi, mu, sigma = np.split(draws, 3, axis=1)
    return np.hstack([np.take_along_axis(rows, mu.argsort(), axis=1) for rows in (pi, mu, sigma)])
