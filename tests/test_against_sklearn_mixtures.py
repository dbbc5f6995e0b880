"""The solutions of PRML chapter 9, against scikit-learn wherever the models coincide."""

import numpy as np
import pytest
from bundled import solve
from sklearn.cluster import KMeans
from sklearn.linear_model import ARDRegression, BayesianRidge
from sklearn.mixture import GaussianMixture

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

N, D, K = 60, 4, 3
FLAT_HYPERPRIORS = {"alpha_1": 0, "alpha_2": 0, "lambda_1": 0, "lambda_2": 0}


def close_to(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-11)


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def mixture(rng):
    """Overlapping clusters, and parameters that are far from the best for them."""
    mu, factors = rng.normal(size=(K, D)), rng.normal(size=(K, D, D))
    X = mu[rng.integers(K, size=N)] + rng.normal(size=(N, D))
    return X, rng.dirichlet(np.full(K, 4)), mu, np.eye(D) + factors @ factors.swapaxes(1, 2) / D


@pytest.fixture
def regression(rng):
    Phi = rng.normal(size=(N, D))
    return Phi, Phi @ [2, -1, 0.7, 3] + rng.normal(size=N) / 2


def after_em(X, pi, mu, Sigma, rounds=1):
    return GaussianMixture(
        len(pi),
        covariance_type="full" if Sigma.ndim == 3 else "tied",
        weights_init=pi,
        means_init=mu,
        precisions_init=np.linalg.inv(Sigma),
        max_iter=rounds,
        reg_covar=0,
        tol=0,
        random_state=0,
    ).fit(X)


def parameters(model):
    return model.weights_, model.means_, model.covariances_


def test_densities_and_the_posterior_of_a_long_labelling(mixture, rng):
    model, X = after_em(*mixture), rng.normal(size=(800, D))
    densities = [solve("gmm_marginal", x, *parameters(model)) for x in X[:10]]
    assert np.log(densities) == close_to(model.score_samples(X[:10]))
    joints = [solve("gmm_joint", X[0], z, *parameters(model)) for z in np.eye(K)]
    assert np.divide(joints, densities[0]) == close_to(model.predict_proba(X[:1])[0])
    labels = rng.integers(K, size=len(X))
    expected = np.log(model.predict_proba(X)[np.arange(len(X)), labels]).sum()
    assert solve("labels_log_posterior", labels, X, *parameters(model)) == close_to(expected)


def test_the_m_step_with_full_covariances(mixture):
    X = mixture[0]
    gamma, model = after_em(*mixture).predict_proba(X), after_em(*mixture, rounds=2)
    mu = solve("m_step_means", X, gamma)
    Sigma, pi = solve("m_step_cov_weights", X, gamma, mu)
    for ours, theirs in zip((pi, mu, Sigma), parameters(model), strict=True):
        assert ours == close_to(theirs)


def test_five_rounds_with_a_tied_covariance(mixture):
    X, pi, mu, (Sigma, *_) = mixture
    state = pi, mu, Sigma
    for _ in range(5):
        gamma, *state = solve("tied_em_step", X, *state)
    assert gamma == close_to(after_em(X, pi, mu, Sigma, rounds=4).predict_proba(X))
    for ours, theirs in zip(state, parameters(after_em(X, pi, mu, Sigma, rounds=5)), strict=True):
        assert ours == close_to(theirs)


def test_known_labels_fit_each_group_alone(mixture):
    X, labels = mixture[0], np.arange(N) % K
    _, mu, Sigma = solve("fit_labelled", X, labels, K)
    for k in range(K):
        alone = GaussianMixture(reg_covar=0, random_state=0).fit(X[labels == k])
        assert mu[k] == close_to(alone.means_[0])
        assert Sigma[k] == close_to(alone.covariances_[0])


def test_a_fitted_mixture_has_the_moments_of_its_data(mixture):
    mean, cov = solve("mixture_moments", *parameters(after_em(*mixture)))
    assert mean == close_to(mixture[0].mean(axis=0))
    assert cov == close_to(np.cov(mixture[0].T, ddof=0))


def test_the_gradient_is_the_slope_of_the_score(mixture, rng):
    X, model, shift = mixture[0], after_em(*mixture), 1e-5 * rng.normal(size=(K, D))
    gradient, mu = solve("gmm_loglik_grad_mu", X, *parameters(model)), model.means_

    def log_likelihood(means):
        model.means_ = means
        return model.score_samples(X).sum()

    rise = (log_likelihood(mu + shift) - log_likelihood(mu - shift)) / 2
    assert np.sum(gradient * shift) == pytest.approx(rise, rel=1e-6)


def test_k_means_round_by_round(mixture):
    X = mixture[0]
    rounds = solve("kmeans_trace", X, X[:K])
    assert len(rounds) > 1
    for count, (_, mu) in enumerate(rounds, start=1):
        model = KMeans(K, init=X[:K], n_init=1, max_iter=count, tol=0).fit(X)
        assert mu == close_to(model.cluster_centers_)
    model = KMeans(K, init=X[:K], n_init=1, tol=0).fit(X)
    assert np.array_equal(rounds[-1][0], model.labels_)


def test_the_small_variance_limit_is_k_means(mixture):
    X, pi, mu, _ = mixture
    model = KMeans(K, init=mu, n_init=1, tol=0).fit(X)
    r, limit = solve("small_eps_limit", X, pi, model.cluster_centers_)
    assert np.array_equal(r, np.eye(K)[model.labels_])
    assert limit == close_to(-model.inertia_ / 2)


def test_em_ends_where_bayesian_ridge_does(regression):
    Phi, t = regression
    model = BayesianRidge(fit_intercept=False, tol=1e-14, **FLAT_HYPERPRIORS).fit(Phi, t)
    # scikit-learn calls the weights' precision lambda, and the noise precision alpha.
    assert solve("em_alpha", model.coef_, model.sigma_) == close_to(model.lambda_)
    assert solve("em_beta", Phi, t, model.coef_, model.sigma_) == close_to(model.alpha_)


def test_rvm_em_ends_where_the_direct_updates_do(regression):
    Phi, t = regression
    model = ARDRegression(fit_intercept=False, tol=1e-14, **FLAT_HYPERPRIORS).fit(Phi, t)
    alpha, beta = np.ones(D), 1.0
    for _ in range(60):
        alpha, beta = solve("rvm_em_step", Phi, t, alpha, beta)
    assert alpha == close_to(model.lambda_)
    assert beta == close_to(model.alpha_)
