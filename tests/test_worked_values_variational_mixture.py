"""The variational mixture: its solutions on exact cases, and its judges of witnesses."""

from math import factorial, log

import numpy as np
import pytest
from bundled import passes, solve
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, linalg, stats

X = np.array([[2, -1], [1.5, 0], [-4, 3], [2.5, -0.5]])
PRIOR = 0.7, 1.8, np.array([0.5, -1]), np.array([[0.4, 0.1], [0.1, 0.2]]), 2.6


def updated(points, r):
    return PRIOR[0] + r.sum(axis=0), *solve("vb_gauss_wishart", points, r, PRIOR)


def test_an_empty_component_keeps_the_prior():
    factors = solve("vb_gauss_wishart", X, np.tile([1.0, 0.0], (4, 1)), PRIOR)
    for ours, prior in zip(factors, PRIOR[1:], strict=True):
        assert ours[1] == pytest.approx(prior)


def test_at_the_prior_the_terms_of_p_and_q_agree():
    post = tuple(np.array([value] * 3) for value in PRIOR)
    T3, T4, _, T6, T7 = solve("bound_other_terms", np.eye(3), post, PRIOR)
    assert pytest.approx((T6, T7)) == (T3, T4)


def test_with_one_component_the_bound_is_the_evidence_of_the_chain_rule():
    r = np.ones((len(X), 1))
    densities = [solve("vb_predictive", x, updated(X[:n], r[:n])) for n, x in enumerate(X)]
    assert solve("vb_bound", X, r, updated(X, r), PRIOR) == pytest.approx(np.log(densities).sum())


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 4))
def test_the_bound_never_falls_over_the_updates(seed, K):
    r, bounds = np.random.default_rng(seed).dirichlet(np.ones(K), len(X)), []
    for _ in range(4):
        post = updated(X, r)
        bounds.append(solve("vb_bound", X, r, post, PRIOR))
        r = solve("vb_responsibilities", X, post)
        bounds.append(solve("vb_bound", X, r, post, PRIOR))
    assert np.diff(bounds).min() > -1e-10


def test_the_predictive_density_has_mass_one():
    post = tuple(map(np.array, ([1, 2.5], [0.4, 3], [[-1], [2]], [[[0.3]], [[2]]], [2.5, 6])))
    mass, _ = integrate.quad(lambda x: solve("vb_predictive", np.array([x]), post), -np.inf, np.inf)
    assert mass == pytest.approx(1)


def test_the_predictive_density_is_scipys_student():
    _, beta, m, W, nu = PRIOR
    shape = np.linalg.inv((nu - 1) * beta / (1 + beta) * W)
    ours = solve("vb_predictive", X[0], tuple(np.array([value]) for value in PRIOR))
    assert ours == pytest.approx(stats.multivariate_t.pdf(X[0], m, shape, df=nu - 1))


def test_two_hundred_components_gain_the_log_of_an_exact_factorial():
    assert solve("symmetrised_bound", -7.0, 200) == pytest.approx(log(factorial(200)) - 7)


def test_the_gap_at_a_correlation_of_nine_tenths_adds_over_blocks():
    Lam = np.linalg.inv([[1, 0.9], [0.9, 1]])
    assert solve("meanfield_gap", Lam) == pytest.approx(0.8304, abs=5e-5)
    twice = linalg.block_diag(Lam, 3 * Lam)
    assert solve("meanfield_gap", twice) == pytest.approx(2 * 0.8304, abs=1e-4)


def test_other_misleading_posteriors_pass():
    def all_coupled(dim, margin):
        return np.eye(dim) + 10 * np.exp(2 * margin)

    def from_a_covariance(dim, margin):
        return np.linalg.inv(all_coupled(dim, margin))

    assert passes("misleading_posterior", all_coupled)
    assert passes("misleading_posterior", from_a_covariance)


@pytest.mark.parametrize(
    "answer",
    [
        lambda dim, margin: np.zeros((dim, dim)),
        lambda dim, margin: np.diag(np.full(dim, np.inf)),
        lambda dim, margin: -solve("misleading_posterior", dim, margin),
        lambda dim, margin: solve("misleading_posterior", dim + 1, margin),
        lambda dim, margin: 2 * np.triu(solve("misleading_posterior", dim, margin)) - np.eye(dim),
    ],
    ids=["zero", "infinite", "negative definite", "too large", "not symmetric"],
)
def test_degenerate_posteriors_fail(answer):
    assert not passes("misleading_posterior", answer)


@pytest.mark.parametrize(
    ("change", "is_right"),
    [
        (lambda settings: [[array.tolist() for array in s] for s in reversed(settings)], True),
        (lambda settings: [], False),
        (lambda settings: settings[1:], False),
        (lambda settings: settings[:1] * len(settings), False),
        (lambda settings: [(pi, mu, 2 * Sigma) for pi, mu, Sigma in settings], False),
    ],
    ids=["reversed lists", "empty", "one short", "one repeated", "another density"],
)
def test_a_list_of_settings_is_judged_as_a_set(change, is_right):
    def answer(*setting):
        return change(solve("equivalent_settings", *setting))

    assert passes("equivalent_settings", answer) == is_right
