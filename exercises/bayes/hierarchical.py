"""A hierarchical model with deterministic variables.

Each of M groups has a success rate of its own, and the rates scatter round a common mode:

    theta_hat ~ Beta(a0, b0)
    theta[i]  ~ Beta(a, b)
    y[i]      ~ Binomial(trials[i], theta[i])        for i = 0, …, M − 1.

Beta(a, b) has the density Γ(a + b) / (Γ(a) Γ(b)) · t^(a − 1) (1 − t)^(b − 1). Here a and b are
deterministic: they are the pair for which that density peaks at theta_hat, and whose sum is the
known concentration kappa. An explicit model keeps a and b as variables, and an implicit one writes
them out in terms of theta_hat. Both describe one distribution.

Always kappa > 2, since otherwise no such peak exists, and theta_hat and each theta[i] lie strictly
between 0 and 1. y and trials are integer arrays of shape (M,), with 0 ≤ y[i] ≤ trials[i].
Logarithms are natural, and densities keep all their constants, binomial coefficients included.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Dim, Draw, Matrix, data, part, positives, probabilities, vectors
from checker.numeric import (
    Deviation,
    WeightedSample,
    expect,
    gradient,
    importance_sample,
    quadrature,
)
from checker.numeric.pictures import betas
from exercises.bayes.posteriors import (
    CASES,
    Count,
    Posterior,
    Rng,
    indexed,
    own_generator,
    reparametrised,
)

M = Dim("M", max=4)
COUNTS = "integer array of shape (M,)"

Mode = Annotated[float, probabilities()]
Rates = Annotated[Array, vectors(M, 0.05, 0.95)]
Concentration = Annotated[float, positives(2.5, 40.0)]
PriorShape = Annotated[float, positives(0.5, 6.0)]
Trials = Annotated[Array, data(COUNTS, lambda draw: draw.rng.integers(2, 20, draw(M)))]
Successes = Annotated[Array, data(COUNTS, lambda draw: draw.rng.integers(draw["trials"] + 1))]


def _shapes_that_peak_at(mode: Any, kappa: float) -> tuple[Any, Any]:
    """The log density's slope is affine in a, so one secant step finds its zero."""
    first, second = ((a - 1) / mode - (kappa - a - 1) / (1 - mode) for a in (0, kappa))
    a = kappa * first / (first - second)
    return a, kappa - a


def _log_group(theta: Any, y: Any, trials: Any, theta_hat: Any, kappa: float) -> Any:
    prior = scipy.stats.beta.logpdf(theta, *_shapes_that_peak_at(theta_hat, kappa))
    return prior + scipy.stats.binom.logpmf(y, trials, theta)


class BetaShapes(NamedTuple):
    a: float
    b: float


@part
def beta_from_mode(theta_hat: Mode, kappa: Concentration) -> BetaShapes:
    """Return (a, b), the Beta parameters with the mode theta_hat and the sum kappa."""


beta_from_mode.case("the worked example", theta_hat=0.25, kappa=10)
beta_from_mode.case("a nearly flat density", theta_hat=0.8, kappa=2.01)


@beta_from_mode.verifier
def by_root_of_the_slope(theta_hat: float, kappa: float) -> BetaShapes:
    def slope(a: float) -> float:
        return float(gradient(lambda t: scipy.stats.beta.logpdf(t, a, kappa - a), theta_hat, 1e-3))

    a = scipy.optimize.brentq(slope, 0.5, kappa - 0.5, xtol=1e-9)
    return BetaShapes(a, kappa - a)


beta_from_mode.picture(betas("θ", "a", "b"))


@part
def hierarchical_log_joint(
    theta_hat: Mode,
    theta: Rates,
    y: Successes,
    trials: Trials,
    kappa: Concentration,
    a0: PriorShape,
    b0: PriorShape,
) -> float:
    """Return ln p(theta_hat, theta, y). trials may be in the thousands."""


@hierarchical_log_joint.verifier
def by_the_implicit_model(
    theta_hat: float, theta: Array, y: Array, trials: Array, kappa: float, a0: float, b0: float
) -> float:
    groups = _log_group(theta, y, trials, theta_hat, kappa)
    return float(scipy.stats.beta.logpdf(theta_hat, a0, b0) + groups.sum())


@part
def hierarchical_log_marginal(
    theta_hat: Mode,
    y: Successes,
    trials: Trials,
    kappa: Concentration,
    a0: PriorShape,
    b0: PriorShape,
) -> float:
    """Return ln p(theta_hat, y), with every theta[i] integrated out.

    As a function of theta_hat, this is its log posterior plus a constant. trials may be in the
    thousands.
    """


for _label, _counts in {
    "all failures and all successes": {"y": np.array([0, 7]), "trials": np.array([5, 7])},
    "large groups": {"y": np.array([900, 2100]), "trials": np.array([3000, 4000])},
}.items():
    hierarchical_log_joint.case(_label, M=2, **_counts)
    hierarchical_log_marginal.case(_label, **_counts)


@hierarchical_log_marginal.verifier
def by_quadrature(
    theta_hat: float, y: Array, trials: Array, kappa: float, a0: float, b0: float
) -> float:
    def log_mass(successes: int, total: int) -> float:
        def over_logits(logits: Array) -> Any:
            theta = scipy.special.expit(logits[:, 0])
            with np.errstate(divide="ignore"):
                jacobian = np.log(theta * (1 - theta))
            return _log_group(theta, successes, total, theta_hat, kappa) + jacobian

        return float(quadrature(over_logits, near=0, within=30).log_mass)

    return float(scipy.stats.beta.logpdf(theta_hat, a0, b0) + sum(map(log_mass, y, trials)))


def _rates(logits: Array) -> Any:
    # A heavy-tailed proposal reaches logits whose rate would round to 1.
    return scipy.special.expit(logits.clip(-30, 30))


def groups(draw: Draw) -> dict[str, Any]:
    """Few trials and a lopsided prior, so that every level of the model shows in the draws."""
    count, rng = 2 + draw.number % 2, own_generator(draw)
    trials = draw.rng.integers(4, 12, count)
    y = np.round(trials * draw.rng.uniform(0.6, 1.0, count)).astype(int)
    kappa = draw(positives(3.0, 5.0) if draw.number < CASES / 2 else positives(8.0, 16.0))
    a0, b0 = draw(positives(1.2, 2.0)), draw(positives(3.0, 5.0))
    if draw.number % 3 == 0:
        y, a0, b0 = trials - y, b0, a0

    def over_logits(logits: Array) -> Any:
        rates = _rates(logits)
        groups = _log_group(rates[:, 1:], y, trials, rates[:, :1], kappa).sum(axis=1)
        jacobian = -(np.logaddexp(0, logits) + np.logaddexp(0, -logits)).sum(axis=1)
        return scipy.stats.beta.logpdf(rates[:, 0], a0, b0) + groups + jacobian

    def law() -> WeightedSample:
        sample = importance_sample(over_logits, np.zeros(1 + count), 1.5, rng, draws=15_000)
        mode, *theta = _rates(sample.points).T
        return reparametrised(sample, [mode, *_shapes_that_peak_at(mode, kappa), *theta])

    posterior = Posterior(law, ["theta_hat", "a", "b", *indexed("theta", count)])
    return {"y": y, "trials": trials, "kappa": kappa, "a0": a0, "b0": b0, "posterior": posterior}


@part(seconds=30, cases=CASES)
def sample_hierarchical(
    y: Annotated[Array, data(COUNTS).taken_from(groups, "y")],
    trials: Annotated[Array, data(COUNTS).taken_from(groups, "trials")],
    kappa: Annotated[float, positives().taken_from(groups, "kappa")],
    a0: Annotated[float, positives().taken_from(groups, "a0")],
    b0: Annotated[float, positives().taken_from(groups, "b0")],
    n: Count,
    rng: Rng,
) -> Matrix:
    """Return n draws from the posterior given y, using rng, as an array of shape (n, 3 + M).

    A row is (theta_hat, a, b, theta[0], …, theta[M − 1]): it tracks the a and b that belong to
    its own theta_hat. Any method will do. n is 3,000, and the draws must be worth at least
    1,000 independent ones, so drop a chain's burn-in and thin it as needed. M is at most 3.
    """


@sample_hierarchical.verifier
def by_importance_sampling(
    answer: Array, kappa: float, n: int, posterior: Posterior
) -> list[Deviation]:
    deviations = posterior.judge(answer, n)
    tracked = np.allclose(answer[:, 1:3].T, _shapes_that_peak_at(answer[:, 0], kappa))
    expect(tracked, "the a and b of a row do not have that row's theta_hat as their mode")
    return deviations
