"""The numerical tools, against closed forms."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from checker.numeric import (
    Estimate,
    Mismatch,
    Tolerance,
    expect_psd,
    gradient,
    hessian,
    importance_sample,
    log_normal,
    maximise,
    quadrature,
    sample_mean,
)
from checker.numeric.comparison import is_close

COVARIANCE = np.array([[2.0, 0.9, 0.0], [0.9, 1.0, 0.3], [0.0, 0.3, 0.5]])


@settings(max_examples=20)
@given(st.floats(-50, 50), st.floats(-3, 3))
def test_quadrature_finds_the_mass_wherever_it_lies(centre, log_width):
    cov = COVARIANCE[:2, :2] * 10**log_width
    density = quadrature(lambda x: log_normal(x, [centre, 1], cov) - 900, near=[0, 0], within=3)
    assert density.log_mass == pytest.approx(-900, abs=1e-9)
    assert density.mean == pytest.approx([centre, 1], abs=1e-9)
    assert density.covariance == pytest.approx(cov, rel=1e-9)


def test_quadrature_handles_a_density_that_is_not_gaussian():
    log_gamma = quadrature(lambda t: 2.5 * t[:, 0] - np.exp(t[:, 0]), near=0, within=1)
    assert log_gamma.mass == pytest.approx(special.gamma(2.5), rel=1e-9)
    assert log_gamma.mean == pytest.approx(special.digamma(2.5), rel=1e-9)


def test_quadrature_settles_when_a_node_lies_on_its_threshold():
    assert quadrature(lambda z: log_normal(z, 0.202, 3.17), 0.202, 3.17**0.5).mass == pytest.approx(
        1
    )


def test_quadrature_refuses_what_it_cannot_do():
    with pytest.raises(ValueError, match="no region"):
        quadrature(lambda x: 0 * x[:, 0], near=0, within=1)


def test_standard_errors_match_the_scatter_of_the_estimates():
    def standardised(seed):
        rng = np.random.default_rng(seed)
        found = importance_sample(
            lambda x: log_normal(x, 1.0, COVARIANCE), np.zeros(3), 3, rng, 2000
        )
        pairs = [(found.mass, 1), (found.mean, 1), (found.covariance, COVARIANCE)]
        pairs.append((sample_mean(rng.exponential(size=2000)), 1))
        return [np.ravel((e.value - truth) / e.standard_error)[0] for e, truth in pairs]

    scores = np.array([standardised(seed) for seed in range(60)])
    # The root mean square of 60 standard normals leaves this range once in a million times.
    assert np.all(np.abs(np.sqrt((scores**2).mean(axis=0)) - 1) < 0.5)


def test_an_estimate_is_compared_by_its_standard_error():
    assert is_close(1.06, Estimate(1.0, 0.01))
    assert not is_close(1.07, Estimate(1.0, 0.01))
    with pytest.raises(ValueError, match="too noisy"):
        is_close(1.0, Estimate(1.0, 0.1))


def test_finite_differences_and_the_optimiser():
    x = np.array([0.3, -1.2, 0.8])
    p = special.softmax(x)
    assert gradient(special.logsumexp, x) == pytest.approx(p, rel=1e-10)
    assert hessian(special.logsumexp, x) == pytest.approx(np.diag(p) - np.outer(p, p), rel=1e-8)
    assert gradient(np.linalg.det, COVARIANCE) == pytest.approx(0.415 * np.linalg.inv(COVARIANCE))
    assert maximise(lambda y: p @ y - np.exp(y).sum(), np.zeros(3)) == pytest.approx(
        np.log(p), rel=1e-9
    )


def test_the_psd_test_allows_rounding_and_nothing_more():
    singular = np.outer([1e-9, 3e-9], [1e-9, 3e-9])
    expect_psd("K", singular)
    for wrong in (singular - 1e-24 * np.eye(2), np.array([[1, 0.5], [0, 1]]), np.ones((2, 3))):
        with pytest.raises(Mismatch):
            expect_psd("K", wrong)


@given(st.floats(1e-290, 1e290), st.booleans())
def test_tolerance_follows_the_answers_own_scale(size, as_array):
    wrap = (lambda x: np.array([x, x])) if as_array else float
    assert is_close(wrap(size * (1 + 1e-7)), wrap(size))
    for wrong in (size * (1 + 1e-5), 0.0, -size, np.nan, np.inf):
        assert not is_close(wrap(wrong), wrap(size))


def test_infinity_matches_itself_and_nan_matches_nothing():
    assert is_close([np.inf, 1], [np.inf, 1])
    assert not is_close([np.inf, 2], [np.inf, 1])
    assert not is_close(1e308, np.inf)
    assert not is_close(np.nan, np.nan)
    assert not is_close([1, 0], [1, 1e-12], Tolerance(of_largest=0))
