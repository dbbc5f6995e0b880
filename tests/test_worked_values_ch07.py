"""Worked values for PRML chapter 7, and what its re-estimation steps converge to."""

import numpy as np
import pytest
import scipy
from bundled import solve

from checker.numeric import maximise


def test_the_parzen_rule_is_not_the_nearest_mean_rule():
    X, t, x = np.array([[3.0], [1.0]]), np.array([1.0, -1.0]), np.array([1.0])
    w, b0 = solve("linear_rule", X, t)
    assert solve("parzen_score", x, X, t, np.dot) == w @ x == 2
    assert w @ x + b0 == -2


def test_two_points_give_their_perpendicular_bisector():
    w, b, a = solve("two_point_svm", np.array([3.0, 1.0]), np.array([1.0, 0.0]))
    assert [*w, b, a] == pytest.approx([0.8, 0.4, -1.8, 0.4])
    assert solve("margin_from_multipliers", np.array([a, a])) == pytest.approx(np.sqrt(5) / 2)


def test_the_best_precision_and_its_curvature():
    assert solve("best_alpha", 1.0, 2.0) == pytest.approx(1 / 3)
    assert solve("d2_lambda", 1 / 3, 1.0, 2.0) == pytest.approx(-81 / 32)
    assert solve("curvature_at_best", 1.0, 2.0) == pytest.approx(-81 / 32)


@pytest.mark.parametrize("q", [0.0, 1.0, -2.0])
def test_a_column_of_low_quality_is_pruned(q):
    assert solve("best_alpha", 4.0, q) == np.inf


@pytest.fixture
def regression():
    """Every feature is relevant, so that no precision runs to infinity."""
    rng = np.random.default_rng(7)
    Phi = rng.normal(size=(12, 3))
    return Phi, Phi @ [1.5, -2.0, 1.0] + 0.5 * rng.normal(size=12)


def log_evidence(Phi, t, precisions):
    cov = (Phi / precisions[:-1]) @ Phi.T + np.eye(len(t)) / precisions[-1]
    return scipy.stats.multivariate_normal.logpdf(t, cov=cov)


def iterated(name, Phi, t, *hyperparameters):
    alpha, beta = np.full(Phi.shape[1], 50.0), 0.01
    for _ in range(200):
        alpha, beta = solve(name, Phi, t, alpha, beta, *hyperparameters)
    return np.r_[alpha, beta]


def test_reestimation_reaches_the_largest_evidence_from_afar(regression):
    best = maximise(lambda logs: log_evidence(*regression, np.exp(logs)), np.zeros(4))
    assert iterated("reestimate", *regression) == pytest.approx(np.exp(best))


def test_reestimation_with_hyperpriors_reaches_the_mode_from_afar(regression):
    a, b, c, d = 2.0, 0.5, 3.0, 0.25
    hyperprior = scipy.stats.gamma([a, a, a, c], scale=1 / np.array([b, b, b, d]))

    def log_posterior(logs):
        return log_evidence(*regression, np.exp(logs)) + hyperprior.logpdf(np.exp(logs)).sum()

    best = maximise(log_posterior, np.zeros(4))
    assert iterated("reestimate_map", *regression, a, b, c, d) == pytest.approx(np.exp(best))


def test_flat_hyperpriors_change_nothing(regression):
    state = (*regression, np.array([0.5, 2.0, 3.0]), 1.5)
    flat = solve("reestimate_map", *state, 1.0, 0.0, 1.0, 0.0)
    assert np.r_[*flat] == pytest.approx(np.r_[*solve("reestimate", *state)])


def test_the_two_kinds_of_sparsity_and_quality_agree(regression):
    (Phi, t), alpha, beta, i = regression, np.array([0.5, 2.0, 3.0]), 1.5, 1
    _, Sigma = solve("rvm_posterior", Phi, t, alpha, beta)
    S, Q = solve("S_and_Q", Phi[:, i], Phi, Sigma, t, beta)
    by_7_104_and_7_105 = alpha[i] * np.array([S, Q]) / (alpha[i] - S)
    assert solve("sparsity_quality", Phi, t, alpha, beta, i) == pytest.approx(by_7_104_and_7_105)


def test_7_115_lacks_the_term_from_the_change_of_b():
    Phi = np.array([[2.0, 0.5], [1.5, -1.0], [-2.5, 0.3], [0.4, 1.8]])
    t, alpha = np.array([1.0, 1.0, 0.0, 0.0]), np.array([0.3, 0.5])

    def laplace(alpha):
        def log_posterior(w):
            return scipy.special.log_expit((2 * t - 1) * (Phi @ w)).sum() - alpha @ w**2 / 2

        w = maximise(log_posterior, np.zeros(2))
        Sigma = np.linalg.inv(-solve("hess_log_posterior", w, Phi, t, alpha))
        return w, Sigma, log_posterior(w) + np.log(alpha.prod() * np.linalg.det(Sigma)) / 2

    w, Sigma, _ = laplace(alpha)
    y = scipy.special.expit(Phi @ w)
    skew = np.diag(Phi @ Sigma @ Phi.T) * y * (1 - y) * (1 - 2 * y)
    missing = w * (Sigma @ Phi.T @ skew) / 2
    exact = [(laplace(alpha + h)[2] - laplace(alpha - h)[2]) / 2e-4 for h in 1e-4 * np.eye(2)]
    printed = solve("evidence_grad_fixed_B", w, Sigma, alpha)
    assert printed + missing == pytest.approx(exact, rel=1e-5)
    assert printed != pytest.approx(exact, rel=0.1)
