"""Variational solutions at values that can be worked by hand, and against each other."""

import numpy as np
import pytest
from bundled import solution

from checker.numeric import expect_rising_bound, gradient

X = np.array([1.0, 2, 4, 5, 8])  # Mean 4, and squared deviations that sum to 30.
PHI = np.array([[1, 0.5], [1, -1.5], [1, 2], [1, 0.2]])
T = np.array([1.0, 0, 1, 0])
M0, S0 = np.array([0.3, -0.4]), np.array([[2, 0.5], [0.5, 1]])


def test_the_broad_prior_divides_by_n_and_not_by_n_less_one():
    assert 1 / solution("expected_precision")(X, (0, 0, 0, 0)) == pytest.approx(30 / 5)


def test_the_expected_precision_is_the_fixed_point_of_the_two_updates():
    prior = (1.5, 0.7, 2.5, 3.0)
    E_tau = solution("expected_precision")(X, prior)
    a_N, b_N = solution("update_q_tau")(X, prior, *solution("update_q_mu")(X, prior, E_tau))
    assert (a_N, a_N / b_N) == pytest.approx((5.5, E_tau))


def test_the_middle_of_the_alpha_family_is_twice_the_hellinger_distance():
    p, q = np.array([0.36, 0.64]), np.array([0.64, 0.36])
    assert solution("alpha_divergence")(p, q, 0) == pytest.approx(2 * (0.2**2 + 0.2**2))


def test_the_local_bounds_at_the_origin():
    assert solution("sigmoid_upper_bound")(0.0) == pytest.approx((1 / 2, np.log(2)))
    assert solution("jj_lambda")(0.0) == pytest.approx(1 / 8)
    assert solution("curvatures")(0.0) == pytest.approx((-1 / 4, 1 / 96))


def test_the_regression_updates_raise_the_bound_until_it_is_flat():
    prior, factors, bounds = (2.5, 0.7, 1.5, 3.0), (1.0, 1.0, 1.0, 1.0), []
    for _ in range(60):
        m, S = solution("update_w")(PHI, T, *factors)
        bounds.append(solution("regression_bound")(PHI, T, m, S, *factors, prior))
        factors = solution("update_precisions")(PHI, T, m, S, prior)
        bounds.append(solution("regression_bound")(PHI, T, m, S, *factors, prior))
    expect_rising_bound("L", bounds)
    slopes = gradient(lambda at: solution("regression_bound")(PHI, T, m, S, *at, prior), factors)
    assert slopes == pytest.approx(0, abs=1e-8)


def test_an_absorbed_point_is_a_fixed_point_of_em_and_a_peak_of_the_bound():
    m, S, xi = solution("absorb_point")(M0, S0, PHI[0], T[0])
    assert solution("update_xi")(PHI[:1], m, S) == pytest.approx([xi])
    slope = solution("bound_grad_xi")(PHI[:1], T[:1], M0, S0, np.array([xi]))
    assert slope == pytest.approx(0, abs=1e-10)


def test_the_logistic_gradient_is_that_of_the_closed_form():
    xi = np.array([0.5, 1, 2, 3])
    slopes = gradient(lambda at: solution("logistic_bound")(PHI, T, M0, S0, at), xi)
    assert solution("bound_grad_xi")(PHI, T, M0, S0, xi) == pytest.approx(slopes)


def test_a_site_that_equals_its_factor_changes_nothing():
    factor = (-3.0, np.array([0.5, -0.5]), 0.25)
    m, v, log_Z, site = solution("refine_conjugate")(M0, 2.0, factor, factor)
    assert np.hstack([m, v, log_Z, *site]) == pytest.approx([*M0, 2, 0, -3, 0.5, -0.5, 0.25])
