"""The checks for EM and variational inference accept what is right and reject near misses."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from checker import numeric
from checker.numeric import Estimate, Mismatch
from checker.numeric.comparison import is_close

SCALE = np.array([[1.0, 0.4, 0.1], [0.4, 2.0, -0.3], [0.1, -0.3, 0.7]])
X = np.random.default_rng(0).normal(size=(7, 2))
counts = st.floats(0.6, 200)


@settings(max_examples=20)
@given(counts, st.floats(0.01, 100))
def test_gamma_expectations(shape, rate):
    grid = numeric.under_gamma(shape, rate)
    assert grid.expect(np.square) == pytest.approx(shape * (shape + 1) / rate**2, rel=1e-9)
    assert grid.expect(np.log) == pytest.approx(special.digamma(shape) - np.log(rate), abs=1e-9)


@settings(max_examples=20)
@given(st.lists(counts, min_size=1, max_size=5).map(np.array))
def test_dirichlet_expectations(alpha):
    found = numeric.under_dirichlet(alpha, np.random.default_rng(0)).expect(np.log)
    assert len(alpha) > 3 or not isinstance(found, Estimate)
    assert is_close(special.digamma(alpha) - special.digamma(alpha.sum()), found)


@pytest.mark.parametrize("size", [1, 2, 3])
def test_wishart_expectations(size):
    scale, degrees = SCALE[:size, :size], size + 1.7
    grid = numeric.under_wishart(scale, degrees, np.random.default_rng(0))
    log_determinant = special.digamma((degrees - np.arange(size)) / 2).sum()
    log_determinant += np.linalg.slogdet(2 * scale)[1]
    assert is_close(degrees * scale, grid.mean)
    assert is_close(log_determinant, grid.expect(lambda matrices: np.linalg.slogdet(matrices)[1]))


def test_gaussian_expectations():
    grid = numeric.under_gaussian([1, 2, 3], SCALE)
    assert grid.covariance == pytest.approx(SCALE)
    assert grid.expect(lambda x: (x[:, 1] - 2) ** 4) == pytest.approx(12)


def test_an_update_must_be_the_maximiser():
    def objective(weights, mean, cov, rate, bias):
        fit = numeric.log_normal(X, mean, cov).sum() + np.log(weights) @ [1, 2, 5]
        return fit + 3 * np.log(rate) - 2 * rate + np.log(bias) + 3 * np.log1p(-bias)

    domains = (
        numeric.on_simplex(np.ones(3)),
        numeric.anywhere([0, 0]),
        numeric.positive_definite(np.eye(2)),
        numeric.positive(1.0),
        numeric.in_unit_interval(0.5),
    )
    best = [np.array([1, 2, 5]) / 8, X.mean(axis=0), np.cov(X.T, ddof=0), 1.5, 0.25]
    numeric.expect_maximiser("The M step", best, objective, *domains)
    with pytest.raises(Mismatch, match="does not maximise"):
        numeric.expect_maximiser(
            "The M step", [*best[:2], np.cov(X.T), *best[3:]], objective, *domains
        )


def test_a_bound_rises_and_stays_under_the_evidence():
    numeric.expect_rising_bound("L", [-9.0, -5.0, -5.0 - 1e-14], -5.0)
    for bounds, words in (
        ([-9, -5, -5.001], "falls at step 2"),
        ([-9, -4], "exceeds"),
        ([-9, np.nan], "falls"),
    ):
        with pytest.raises(Mismatch, match=words):
            numeric.expect_rising_bound("L", bounds, -5.0)


def test_a_factor_must_be_the_mean_field_optimum():
    def check(precision):
        numeric.expect_mean_field(
            "q(μ)",
            lambda mu: stats.norm.logpdf(mu, 1.0, precision**-0.5),
            lambda mu, tau: stats.norm.logpdf(1.0, mu, tau**-0.5),
            numeric.under_gamma(3, 2),
            at=[-1.0, 0.5, 2.0],
        )

    check(3 / 2)
    with pytest.raises(Mismatch):
        check(2 / 2)


@pytest.mark.parametrize("size", [1, 3])
def test_a_density_must_have_mass_one(size):
    def check(factor):
        def log_density(x):
            return numeric.log_normal(x, 1.0, SCALE[:size, :size]) + np.log(factor)

        numeric.expect_unit_mass("p", log_density, np.zeros(size), 3, np.random.default_rng(0))

    check(1.0)
    with pytest.raises(Mismatch):
        check(1.05)


@given(st.permutations(range(4)))
def test_components_may_be_relabelled_but_only_together(order):
    weights, means = np.array([0.25, 0.25, 0.1, 0.4]), X[:4]
    numeric.expect_same_up_to_relabelling("It", [weights[order], means[order]], [weights, means])
    for wrong in ([weights[::-1], means], [weights[:3], means[:3]], [weights, means[[0, 0, 2, 3]]]):
        with pytest.raises(Mismatch):
            numeric.expect_same_up_to_relabelling("It", wrong, [weights, means])
