"""A Bayesian Gaussian mixture.

N numbers, such as heights in centimetres, come from K ≥ 2 components:

    pi       ~ Dirichlet(alpha, …, alpha)
    mu[k]    ~ N(170, precision 0.01)                  for k = 0, …, K − 1
    sigma[k] ~ Uniform(0, 10)
    z[i]     ~ Categorical(pi)                         for i = 0, …, N − 1
    x[i]     ~ N(mu[z[i]], precision 1 / sigma[z[i]]²).

As in JAGS's dnorm, a precision is 1 / variance, so sigma holds standard deviations. alpha is one
number, and the Dirichlet density is Γ(K·alpha) / Γ(alpha)^K · ∏ pi[k]^(alpha − 1). The labels z are
integers from 0 to K − 1, and a component may have no points. Logarithms are natural.

A Gibbs sampler redraws each variable from its conditional: its distribution given all the others.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import (
    Array,
    Draw,
    Matrix,
    called_at,
    distributions,
    indices,
    matrices,
    part,
    positives,
    reals,
    sizes,
    vectors,
)
from checker.model.answers import DensityValue
from checker.numeric import Deviation, expect
from checker.numeric.pictures import gaussians
from exercises.bayes.mixture_model import (
    MAX_SIGMA,
    Concentration,
    Deviations,
    K,
    Labels,
    Means,
    N,
    Points,
    S,
    Weights,
    log_joint,
    ordered_posterior,
)
from exercises.bayes.posteriors import CASES, Count, Posterior, Rng, indexed, own_generator

Point = Annotated[float, reals(150, 190)]
Component = Annotated[int, indices(K)]
Spread = Annotated[float, positives(2.0, 9.5)]


@part
def bayes_mixture_log_joint(
    x: Points, z: Labels, pi: Weights, mu: Means, sigma: Deviations, alpha: Concentration
) -> float:
    """Return ln p(x, z, pi, mu, sigma), with all constants. It is −inf if a sigma exceeds 10."""


bayes_mixture_log_joint.case("a sigma outside its prior", sigma=[4, 12])
bayes_mixture_log_joint.case("a distant point", x=[165, 900])
bayes_mixture_log_joint.verifier(log_joint)


@part
def gibbs_label_conditional(x_i: Point, pi: Weights, mu: Means, sigma: Deviations) -> Array:
    """Return the K conditional probabilities of the label of the point x_i.

    x_i may be so far from every mean that its densities underflow.
    """


gibbs_label_conditional.case("a distant point", x_i=600, mu=[160, 161], sigma=[5.01, 5])


@gibbs_label_conditional.verifier
def by_trying_each_label(x_i: float, pi: Array, mu: Array, sigma: Array) -> Any:
    x, labels = np.array([x_i]), np.arange(len(pi))[:, None]
    return scipy.special.softmax([log_joint(x, z, pi, mu, sigma, 2.0) for z in labels])


@part
def gibbs_weight_conditional(z: Labels, K: Annotated[int, sizes(K)], alpha: Concentration) -> Array:
    """The conditional of pi is a Dirichlet distribution. Return its K parameters."""


gibbs_weight_conditional.case("an empty last component", K=3, z=np.array([1, 0, 1, 1]))


@gibbs_weight_conditional.verifier
def by_fitting_the_exponents(z: Array, K: int, alpha: float) -> Array:
    at, ones = (1 + np.eye(K + 1, K)), np.ones(K)
    at /= at.sum(axis=1, keepdims=True)
    heights = [log_joint(np.ones(len(z)), z, pi, ones, 9 * ones, alpha) for pi in at]
    return np.linalg.solve(np.column_stack([np.log(at), np.ones(K + 1)]), heights)[:K] + 1


def _joint_in_one_component(x: Array, z: Array, k: int) -> Callable[[float, float], float]:
    """As a function of mu[k] and sigma[k]. What the other components hold cancels in a ratio."""
    is_k = np.arange(K.max) == k
    pi = np.full(K.max, 1 / K.max)
    return lambda mu, sigma: log_joint(
        x, z, pi, np.where(is_k, mu, 165), np.where(is_k, sigma, 7), 2
    )


class MeanConditional(NamedTuple):
    mean: float
    precision: float


@part
def gibbs_mean_conditional(x: Points, z: Labels, k: Component, sigma_k: Spread) -> MeanConditional:
    """The conditional of mu[k] is Gaussian. Return its (mean, precision), if sigma[k] = sigma_k."""


@gibbs_mean_conditional.verifier
def by_fitting_a_parabola(x: Array, z: Array, k: int, sigma_k: float) -> MeanConditional:
    joint, at = _joint_in_one_component(x, z, k), [140, 175, 200]
    bend, slope, _ = np.polyfit(at, [joint(mu, sigma_k) for mu in at], 2)
    return MeanConditional(-slope / (2 * bend), -2 * bend)


gibbs_mean_conditional.picture(gaussians("mu[k]", "mean", "precision", is_precision=True))


def _other_spread(draw: Draw) -> float:
    return float(draw(positives(6.0, 9.5) if draw["old"] < 5 else positives(2.0, 4.0)))


@part
def gibbs_sigma_log_ratio(
    x: Points,
    z: Labels,
    k: Component,
    mu_k: Point,
    old: Spread,
    new: Annotated[float, positives().drawn_by(_other_spread)],
) -> float:
    """A Metropolis step on sigma[k] needs only a ratio of its conditional density.

    Return the log of its density at new over its density at old, if mu[k] = mu_k. old lies in
    (0, 10). new is positive, and the result is −inf if it exceeds 10.
    """


gibbs_sigma_log_ratio.case("a proposal outside the prior", new=10.5)
for _part in (gibbs_mean_conditional, gibbs_sigma_log_ratio):
    _part.case("an empty component", x=[160, 172, 181], z=np.array([0, 2, 0]), k=1)
    _part.case("a component of two points", x=[160, 172, 181], z=np.array([0, 2, 0]), k=0)


@gibbs_sigma_log_ratio.verifier
def by_a_ratio_of_joints(x: Array, z: Array, k: int, mu_k: float, old: float, new: float) -> float:
    joint = _joint_in_one_component(x, z, k)
    return joint(mu_k, new) - joint(mu_k, old)


def heights(draw: Draw) -> dict[str, Any]:
    """So few points that the priors show and labels switch: a tight group, and a loose one."""
    size, rng = (3 if draw.number < 2 else 2), own_generator(draw)
    offsets = np.array([-12, -9.5, -7.5, -5, 4, 14]) + draw.rng.uniform(-0.5, 0.5, 6)
    x = np.round(170 + draw.rng.permutation(offsets) * (-1) ** draw.number, 1)
    alpha = draw(positives(1.0, 3.0))
    names = [name for kind in ("pi", "mu", "sigma") for name in indexed(kind, size)]
    posterior = Posterior(lambda: ordered_posterior(x, size, alpha, rng), names)
    return {"x": x, "K": size, "alpha": alpha, "posterior": posterior}


@part(seconds=60, cases=CASES)
def sample_bayes_mixture(
    x: Annotated[Array, vectors(N).taken_from(heights, "x")],
    K: Annotated[int, sizes(K).taken_from(heights, "K")],
    alpha: Annotated[float, positives().taken_from(heights, "alpha")],
    n: Count,
    rng: Rng,
) -> Matrix:
    """Return n draws from the posterior given x, using rng, as an array of shape (n, 3K).

    A row holds pi, then mu, then sigma. In each row, renumber the components so that mu increases.
    There are 6 points, and K is 2 or 3. Any method will do. n is 3,000, and the draws must be worth
    at least 1,000 independent ones. Gibbs sweeps are strongly correlated here: drop a few hundred,
    and then keep about one in fifteen.
    """


@sample_bayes_mixture.verifier
def by_importance_sampling(answer: Array, n: int, posterior: Posterior) -> list[Deviation]:
    deviations = posterior.judge(answer, n)
    pi, mu, sigma = np.split(answer, 3, axis=1)
    expect(np.allclose(pi.sum(axis=1), 1), "the pi of some row does not sum to 1")
    expect((np.diff(mu) >= 0).all(), "the mu of some row does not increase")
    expect(((sigma > 0) & (sigma <= MAX_SIGMA)).all(), "some sigma lies outside its prior's range")
    return deviations


@part
def mixture_posterior_predictive(
    x_new: Annotated[float, called_at(reals(150, 190), times=16)],
    pi: Annotated[Array, distributions(S, K)],
    mu: Annotated[Array, matrices(S, K, 155, 185)],
    sigma: Annotated[Array, matrices(S, K, 4.0, 9.5)],
) -> DensityValue:
    """Return the density of a new point at x_new, as estimated from S posterior draws.

    Here pi, mu and sigma have shape (S, K), with one draw in each row.
    """


@mixture_posterior_predictive.verifier
def by_slope_of_the_distribution(pi: Array, mu: Array, sigma: Array) -> Callable[[float], float]:
    # A complex step differentiates with no cancellation, so it is accurate in the tails too.
    step = 1e-6

    def slope(x_new: float) -> float:
        below = scipy.special.ndtr((x_new + 1j * step - mu) / sigma)
        return float(np.average(below, weights=pi).imag / step)

    return slope
