"""One round of EM by hand.

N numbers x[0], …, x[N − 1] are modelled by a mixture of K Gaussians. Component c has the weight
pi[c], the mean mu[c] and the standard deviation sigma[c]. R has shape (N, K), and R[i, c] is the
responsibility of component c for point i: the probability that x[i] came from it. Each row of R
sums to 1. Logarithms are natural, and answers may be written with `fractions.Fraction`.

Work one case on paper first: take x = (1, 10, 20) and R = [[1, 0], [0.4, 0.6], [0, 1]], do an
M step, and then an E step from its result. That case is among those tested.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Dim, Draw, Scale, distributions, part, rounded, vectors
from checker.numeric import anywhere, maximiser, on_simplex, positive
from checker.numeric.pictures import Picture, densities
from exercises.hw.paths import all_paths

N, K, UNIT = Dim("N", min=2, max=6), Dim("K", max=3), Scale()

PAPER_X, PAPER_R = [1, 10, 20], [[1, 0], [0.4, 0.6], [0, 1]]
PAPER_MIXTURE = {"pi": [7 / 15, 8 / 15], "mu": [25 / 7, 65 / 4]}
PAPER_MIXTURE["sigma"] = [(810 / 49) ** 0.5, (375 / 16) ** 0.5]


def _separate_points(draw: Draw) -> Any:
    """One from each of N bands, so that no component can have a spread near zero."""
    bands = draw.rng.permutation(draw(N)) + draw.rng.uniform(0.2, 0.8, draw(N))
    return rounded((6 * bands / draw(N) - 2) * draw(UNIT))


Points = Annotated[Array, vectors(N).drawn_by(_separate_points)]
Responsibilities = Annotated[Array, distributions(N, K)]
Shares = Annotated[Array, distributions(K)]
Means = Annotated[Array, vectors(K, scale=UNIT)]
Deviations = Annotated[Array, vectors(K, 0.5, 3.0, scale=UNIT)]


def _log_joint(x: Array, pi: Array, mu: Array, sigma: Array) -> Any:
    """ln p(x[i], component c) at [i, c]."""
    return np.log(pi) + scipy.stats.norm.logpdf(x[:, None], mu, sigma)


@part
def gmm1d_expected_loglik(
    x: Points, R: Responsibilities, pi: Shares, mu: Means, sigma: Deviations
) -> float:
    """Return Q, which the M step maximises: the expectation of ln p(x, z | pi, mu, sigma).

    z[i] is the component that x[i] came from, and follows row i of R, independently of the other
    points. Keep every constant. A point may lie so far out that its densities underflow to 0.
    """


gmm1d_expected_loglik.case("the paper case", x=PAPER_X, R=PAPER_R, **PAPER_MIXTURE)
gmm1d_expected_loglik.case("one with a very distant point", x=[1, 400], K=2)


@gmm1d_expected_loglik.verifier
def over_all_assignments(x: Array, R: Array, pi: Array, mu: Array, sigma: Array) -> Any:
    chosen = np.arange(len(x)), all_paths(len(pi), len(x))
    return R[chosen].prod(axis=1) @ _log_joint(x, pi, mu, sigma)[chosen].sum(axis=1)


class Mixture(NamedTuple):
    pi: Array
    mu: Array
    sigma: Array


@part
def gmm1d_m_step(x: Points, R: Responsibilities) -> Mixture:
    """Return the (pi, mu, sigma), each of shape (K,), that maximise Q for this R.

    Q is the expectation of ln p(x, z | pi, mu, sigma), where z[i], the component of x[i], follows
    row i of R. Every component has some responsibility for two different points at least.
    """


gmm1d_m_step.case("the paper case", x=PAPER_X, R=PAPER_R)


@gmm1d_m_step.verifier
def by_an_optimiser(x: Array, R: Array) -> Mixture:
    unit, ones = np.ptp(x), np.ones(R.shape[1])

    def expected_loglik(pi: Array, mu: Array, sigma: Array) -> Any:
        # The constant of the density moves no maximum, and scipy's would be most of the cost.
        densities = np.exp(-(((x[:, None] / unit - mu) / sigma) ** 2) / 2) / sigma
        return scipy.special.xlogy(R, pi * densities).sum()

    domains = on_simplex(ones), anywhere(0 * ones), positive(ones)
    pi, mu, sigma = maximiser(expected_loglik, *domains)
    return Mixture(pi, mu * unit, sigma * unit)


@gmm1d_m_step.picture
def fitted_densities(answer: Mixture, expected: Mixture) -> Picture | None:
    if not all(np.shape(values) == expected.mu.shape for values in answer):
        return None
    if not (answer.sigma > 0).all():
        return None

    def density(fit: Mixture) -> Callable[[Array], Array]:
        heights = fit.pi / (np.sqrt(2 * np.pi) * fit.sigma)
        return lambda x: np.exp(-(((x[:, None] - fit.mu) / fit.sigma) ** 2) / 2) @ heights

    scores = np.linspace(-3.5, 3.5, 100 // len(expected.mu))[:, None]
    x = np.ravel([fit.mu + fit.sigma * scores for fit in (answer, expected)])
    return densities("The mixture that you fit", "x", x, density(answer), density(expected))


@part
def gmm1d_e_step(x: Points, pi: Shares, mu: Means, sigma: Deviations) -> Array:
    """Return the new R, of shape (N, K): the probability of each component, given x[i].

    A point may lie so far from every mean that all its densities underflow to 0.
    """


gmm1d_e_step.case("the paper case", x=PAPER_X, **PAPER_MIXTURE)
gmm1d_e_step.case(
    "one with points far from every mean",
    x=[0.5, 100, -900],
    pi=[0.3, 0.7],
    mu=[0, 0.02],
    sigma=[1, 1],
)


@gmm1d_e_step.verifier
def by_summing_out_the_others(x: Array, pi: Array, mu: Array, sigma: Array) -> Any:
    assignments = all_paths(len(pi), len(x))
    log_joints = _log_joint(x, pi, mu, sigma)[np.arange(len(x)), assignments].sum(axis=1)
    return np.tensordot(scipy.special.softmax(log_joints), np.eye(len(pi))[assignments], 1)
