"""Values for the Bayesian models that can be worked on paper, and facts that span several parts."""

import numpy as np
import pytest
from bundled import course_file, solution
from scipy import integrate


def test_beta_parameters():
    assert solution("beta_from_mode")(0.25, 10) == pytest.approx((3, 7))


def test_the_hierarchical_marginal_has_mass_one():
    def density(theta_hat, y):
        arguments = np.array([y]), np.array([3]), 6.0, 2.0, 3.0
        return np.exp(solution("hierarchical_log_marginal")(theta_hat, *arguments))

    assert sum(integrate.quad(density, 0, 1, args=y)[0] for y in range(4)) == pytest.approx(1)


def test_a_line_through_three_points():
    mean, cov = solution("line_posterior")(np.array([0, 1, 2]), np.array([1, 3, 4]), 2, 1)
    assert mean == pytest.approx(np.array([44, 58]) / 41)
    assert cov == pytest.approx(np.array([[11, -6], [-6, 7]]) / 41)


def test_logistic_derivatives_at_the_origin():
    arguments = np.zeros(2), np.array([[1], [-1], [2]]), np.array([1, 0, 0]), 2
    assert solution("bayes_logistic_log_joint")(*arguments) == pytest.approx(-np.log(8 * np.pi))
    assert solution("bayes_logistic_gradient")(*arguments) == pytest.approx([-0.5, 0])
    hessian = solution("bayes_logistic_hessian")(*arguments)
    assert hessian == pytest.approx(np.array([[-2.75, -0.5], [-0.5, -3.5]]))


def test_the_predictive_of_sampled_mixtures_has_mass_one():
    x = np.array([158.0, 161.0, 163.0, 175.0, 184.0])
    draws = solution("sample_bayes_mixture")(x, 2, 1.0, 50, np.random.default_rng(0))
    grid, pieces = np.arange(80, 260, 0.02), np.split(draws, 3, axis=1)
    densities = [solution("mixture_posterior_predictive")(x_new, *pieces) for x_new in grid]
    assert integrate.trapezoid(densities, grid) == pytest.approx(1)


def test_the_prior_of_two_sorted_means_has_mass_one():
    def density(high, low):
        return np.exp(solution("sorted_means_log_prior")(np.array([low, high])))

    assert integrate.dblquad(density, 90, 250, lambda low: low, 250)[0] == pytest.approx(1)


def test_separate_chains_agree_only_after_relabelling():
    rng, chains, length = np.random.default_rng(0), 100, 100
    x = np.concatenate([rng.normal(152, 3, 20), rng.normal(188, 3, 10)])
    reference = course_file("reference/bayes/mixture.py")
    before = np.split(reference.unordered_draws(x, 2, 1.0, 0.01, chains * length, rng), 3, axis=1)
    after = solution("order_draws_by_mean")(*before, np.zeros((chains * length, 1), dtype=int))

    def rhat(draws):
        return solution("split_rhat")(draws[:, 0].reshape(chains, length))

    assert rhat(before[1]) > 5
    assert max(map(rhat, after[:3])) < 1.05
