"""The solutions of PRML chapter 6 against scikit-learn's kernel methods."""

import numpy as np
import pytest
from bundled import solution
from scipy.special import expit
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

BETA = 4.0
KERNEL = ConstantKernel(2.0) * RBF(0.8) + ConstantKernel(0.3) * DotProduct(0.5)


def pairwise(x, y):
    return KERNEL([x], [y]).item()


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def regressor(X, targets, kernel=KERNEL):
    noisy = kernel + WhiteKernel(1 / BETA)
    return GaussianProcessRegressor(noisy, alpha=0, optimizer=None).fit(X, targets)


def test_ridge_with_a_rank_one_kernel_predicts_a_multiple_of_f(rng):
    f_train, f_new, t = rng.normal(size=7), rng.normal(size=4), rng.normal(size=7)
    ridge = KernelRidge(alpha=2.5, kernel="linear").fit(f_train[:, None], t)
    predictions = ridge.predict(f_new[:, None])
    assert solution("ridge_scale")(f_train, t, 2.5) * f_new == pytest.approx(predictions)
    scale = solution("scale_from_dual")(ridge.dual_coef_, f_train)
    assert scale * f_new == pytest.approx(predictions)


def test_gaussian_features_converge_to_the_rbf_kernel(rng):
    X, sigma = rng.uniform(-1, 1, (5, 2)), 1.2
    features = np.array([solution("gaussian_features")(x, sigma, 20) for x in X])
    assert features @ features.T == pytest.approx(rbf_kernel(X, gamma=0.5 / sigma**2), rel=1e-12)


def test_prediction_at_one_input(rng):
    X, t, x_new = rng.normal(size=(9, 2)), rng.normal(size=9), rng.normal(size=2)
    mean, deviation = regressor(X, t).predict([x_new], return_std=True)
    ours = solution("gp_predict")(pairwise, X, t, BETA, x_new)
    assert ours == pytest.approx((mean.item(), deviation.item() ** 2))


def test_the_predictive_mean_is_kernel_ridge_regression(rng):
    X, t, X_new = rng.normal(size=(9, 2)), rng.normal(size=9), rng.normal(size=(4, 2))
    ridge = KernelRidge(alpha=1 / BETA, kernel=pairwise).fit(X, t)
    ours = solution("gp_predict_joint")(pairwise, X, t, BETA, X_new)
    assert ours.mean == pytest.approx(ridge.predict(X_new))


def test_joint_prediction(rng):
    X, t, X_new = rng.normal(size=(9, 2)), rng.normal(size=9), rng.normal(size=(4, 2))
    mean, cov = regressor(X, t).predict(X_new, return_cov=True)
    ours = solution("gp_predict_joint")(pairwise, X, t, BETA, X_new)
    assert ours.mean == pytest.approx(mean)
    assert ours.cov == pytest.approx(cov)


def test_vector_targets(rng):
    X, T, x_new = rng.normal(size=(9, 2)), rng.normal(size=(9, 3)), rng.normal(size=2)
    mean, deviations = regressor(X, T).predict([x_new], return_std=True)
    ours = solution("gp_predict_multi")(pairwise, X, T, BETA, x_new)
    assert ours.mean == pytest.approx(mean.ravel())
    assert ours.cov == pytest.approx(np.diag(deviations.ravel() ** 2))


@pytest.mark.parametrize("shape", [(9, 3), (3, 6)])
def test_the_weight_posterior_predicts_like_a_linear_kernel(rng, shape):
    Phi, t, alpha = rng.normal(size=shape), rng.normal(size=shape[0]), 1.7
    new = rng.normal(size=(8, shape[1]))
    process = regressor(Phi, t, ConstantKernel(1 / alpha) * DotProduct(0, "fixed"))
    mean, cov = process.predict(new, return_cov=True)
    C_inv = np.linalg.inv(process.kernel_(Phi))
    m, S = solution("weight_posterior_from_gp")(Phi, C_inv, t, alpha)
    assert new @ m == pytest.approx(mean)
    assert new @ S @ new.T + np.eye(len(new)) / BETA == pytest.approx(cov)


@pytest.fixture
def classified(rng):
    """A fitted classifier, with its inputs, its labels and the mode that our Newton steps reach."""
    X, t = rng.normal(size=(12, 2)), rng.permutation(12) % 2
    kernel = ConstantKernel(3.0) * RBF(1.1) + WhiteKernel(0.1)
    classifier = GaussianProcessClassifier(kernel, optimizer=None).fit(X, t)
    mode = np.zeros(len(t))
    for _ in range(20):
        mode = solution("newton_step")(mode, t, kernel(X))
    return classifier, X, t, mode


def test_newton_steps_reach_the_same_mode(classified):
    classifier, _, _, mode = classified
    assert expit(mode) == pytest.approx(classifier.base_estimator_.pi_)


def test_latent_moments(classified, rng):
    classifier, X, t, mode = classified
    kernel, new, s = classifier.kernel_, rng.normal(size=(1, 2)), expit(mode)
    k, c = kernel(X, new).ravel(), kernel(new).item()
    mean, var = classifier.latent_mean_and_variance(new)
    assert solution("latent_mean")(k, t, s) == pytest.approx(mean.item())
    assert solution("latent_var")(k, c, kernel(X), s) == pytest.approx(var.item())


def test_the_evidence_and_its_corrected_gradient(classified):
    classifier, X, t, mode = classified
    C, slopes = classifier.kernel_(X, eval_gradient=True)
    value, slope = classifier.log_marginal_likelihood(classifier.kernel_.theta, eval_gradient=True)
    assert solution("laplace_log_evidence")(mode, t, C) == pytest.approx(value)
    ours = [solution("total_grad")(mode, t, C, dC) for dC in np.moveaxis(slopes, 2, 0)]
    assert ours == pytest.approx(slope)
