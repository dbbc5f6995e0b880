"""The solutions for PRML chapter 7, against the models that scikit-learn fits."""

from types import SimpleNamespace

import numpy as np
import pytest
from bundled import solve
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, SVR

from checker.numeric import minimise

HARD_MARGIN = {"kernel": "linear", "C": 1e8, "tol": 1e-10}


def near(expected):
    """libsvm keeps its kernel values in single precision."""
    return pytest.approx(expected, rel=1e-4, abs=1e-5)


def signed_multipliers(model, count):
    signed = np.zeros(count)
    signed[model.support_] = model.dual_coef_[0]
    return signed


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def classifier(rng):
    t = np.repeat([1.0, -1.0], [7, 5])
    X = rng.uniform(-1, 1, (12, 3)) + np.outer(t, [1.3, 0, 0]) + rng.normal(size=3)
    model = SVC(**HARD_MARGIN).fit(X, t)
    w, b, signed = model.coef_[0], model.intercept_[0], signed_multipliers(model, 12)
    margin = np.min(t * model.decision_function(X)) / np.linalg.norm(w)
    dual_value = signed @ t - signed @ X @ X.T @ signed / 2
    return SimpleNamespace(X=X, t=t, w=w, b=b, a=signed * t, margin=margin, L=dual_value)


@pytest.fixture
def regression(rng):
    X = rng.normal(size=(30, 3))
    t, C, eps = X @ rng.normal(size=3) + 0.7 + 0.6 * rng.normal(size=30), 2.5, 0.3
    model = SVR(kernel="linear", C=C, epsilon=eps, tol=1e-10).fit(X, t)
    signed = signed_multipliers(model, 30)
    a, a_hat = np.maximum(signed, 0), np.maximum(-signed, 0)
    residuals = t - model.predict(X)
    return SimpleNamespace(X=X, t=t, C=C, eps=eps, w=model.coef_[0], a=a, a_hat=a_hat, r=residuals)


def test_each_formula_gives_the_margin_of_svc(classifier):
    assert solve("margin_from_multipliers", classifier.a) == near(classifier.margin)
    assert solve("margin_from_weights", classifier.w) == near(classifier.margin)
    assert solve("margin_from_dual_value", classifier.L) == near(classifier.margin)


def test_the_dual_value_of_svc(classifier):
    assert solve("optimal_dual_value", classifier.a) == near(classifier.L)


def test_rescaling_keeps_the_plane_of_svc(classifier):
    X, t, gamma = classifier.X, classifier.t, 3.0
    w, b, a, margin = solve("rescale", classifier.w, classifier.b, classifier.a, gamma)
    assert (t * (X @ w + b))[a > 0] == near(gamma)
    assert (a * t) @ X == near(w)
    assert margin == near(classifier.margin)


@pytest.mark.parametrize("dimension", [1, 2, 5, 20])
def test_svc_on_two_points(rng, dimension):
    points = rng.normal(size=(2, dimension)) + np.array([[2.0], [-1.0]])
    model = SVC(**HARD_MARGIN).fit(points, [1, -1])
    w, b, a = solve("two_point_svm", *points)
    assert w == near(model.coef_[0])
    assert b == near(model.intercept_[0])
    assert signed_multipliers(model, 2) == near([a, -a])


def test_the_regularised_error_is_least_at_the_logistic_regression(rng):
    X, lam = rng.normal(size=(20, 2)), 0.4
    t = np.sign(X[:, 0] + 0.5 + rng.normal(size=20))
    model = LogisticRegression(alpha=2 * lam, tol=1e-10).fit(X, t)
    best = minimise(lambda v: solve("regularised_error", v[:2], v[2], X, t, lam), np.zeros(3))
    assert best == near([*model.coef_[0], *model.intercept_])
    y = model.decision_function(X)[0]
    ours = [solve("label_probability", label, y) for label in model.classes_]
    assert ours == near(model.predict_proba(X)[0])


def test_the_multipliers_of_svr_give_its_weights_and_close_the_duality_gap(regression):
    fit = regression
    w, mu, mu_hat = solve("svr_eliminate", fit.a, fit.a_hat, fit.X, fit.C)
    xi, xi_hat = np.maximum(fit.r - fit.eps, 0), np.maximum(-fit.r - fit.eps, 0)
    primal = fit.C * np.sum(xi + xi_hat) + fit.w @ fit.w / 2
    assert w == near(fit.w)
    assert np.r_[mu * xi, mu_hat * xi_hat] == near(0)
    assert solve("svr_dual", fit.a, fit.a_hat, fit.X @ fit.X.T, fit.t, fit.eps) == near(primal)


def test_the_residuals_of_svr_give_its_multipliers(regression):
    fit = regression
    off_edge = np.abs(np.abs(fit.r) - fit.eps) > 1e-4
    a, a_hat = solve("multipliers_from_residuals", fit.r[off_edge], fit.eps, fit.C)
    assert set(np.sign(a - a_hat)) == {-1, 0, 1}
    assert a == near(fit.a[off_edge])
    assert a_hat == near(fit.a_hat[off_edge])
