"""The variational mixture's solutions, against scikit-learn's with a Dirichlet prior."""

from types import SimpleNamespace

import numpy as np
import pytest
from bundled import solution
from scipy import special, stats
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture

# Each fit is cut off after one sweep, on purpose.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def close(expected):
    return pytest.approx(np.asarray(expected), rel=1e-8, abs=1e-10)


def post_of(model):
    nu = model.degrees_of_freedom_
    W = model.precisions_ / nu[:, None, None]
    return model.weight_concentration_, model.mean_precision_, model.means_, W, nu


def clustered(rng, N, D, K):
    centres = 1.5 * rng.normal(size=(K, D))
    return centres[rng.integers(K, size=N)] + rng.normal(size=(N, D)) @ rng.normal(size=(D, D))


def mixture_with(prior, K, **options):
    alpha0, beta0, m0, W0, nu0 = prior
    return BayesianGaussianMixture(
        n_components=K,
        weight_concentration_prior_type="dirichlet_distribution",
        weight_concentration_prior=alpha0,
        mean_precision_prior=beta0,
        mean_prior=m0,
        covariance_prior=np.linalg.inv(W0),
        degrees_of_freedom_prior=nu0,
        reg_covar=0,
        init_params="random",
        random_state=0,
        **options,
    )


@pytest.fixture(params=[(12, 1, 2), (25, 2, 3), (30, 4, 2), (9, 3, 1), (40, 3, 5)], ids=str)
def sweep(request):
    """scikit-learn's state across one sweep, well before it converges."""
    N, D, K = request.param
    rng = np.random.default_rng(request.param)
    X, root = clustered(rng, N, D, K), rng.normal(size=(D, D))
    prior = 0.7, 1.8, rng.normal(size=D), (root @ root.T + np.eye(D)) / 5, D + 0.6
    model = mixture_with(prior, K, max_iter=1, warm_start=True).fit(X).fit(X)
    before, r = post_of(model), model.predict_proba(X)
    after = post_of(model.fit(X))
    return SimpleNamespace(X=X, prior=prior, model=model, before=before, r=r, after=after, K=K, D=D)


def their_bound(sweep):
    """scikit-learn leaves out every term that no update changes."""
    (alpha0, beta0, _, W0, nu0), K, D = sweep.prior, sweep.K, sweep.D
    log_c = special.gammaln(K * alpha0) - K * special.gammaln(alpha0)
    log_b = stats.wishart.logpdf(np.eye(D), nu0, W0) + np.trace(np.linalg.inv(W0)) / 2
    of_component = log_b + D * np.log(beta0) / 2 + D * (D - 1) * np.log(np.pi) / 4
    of_points = sweep.X.size * np.log(2 * np.pi) / 2
    return sweep.model.lower_bound_ + log_c + K * of_component - of_points


def test_the_responsibilities(sweep):
    assert solution("vb_responsibilities")(sweep.X, sweep.before) == close(sweep.r)


def test_the_gauss_wishart_update(sweep):
    ours = solution("vb_gauss_wishart")(sweep.X, sweep.r, sweep.prior)
    for mine, theirs in zip(ours, sweep.after[1:], strict=True):
        assert mine == close(theirs)


def test_the_expected_weights(sweep):
    assert solution("expected_weights")(sweep.r, sweep.prior[0]) == close(sweep.model.weights_)


def test_the_bound(sweep):
    ours = solution("vb_bound")(sweep.X, sweep.r, sweep.after, sweep.prior)
    assert ours == close(their_bound(sweep))


def test_the_seven_terms_add_up_to_the_bound(sweep):
    X, r = sweep.X, sweep.r
    xbar = np.array([np.average(X, axis=0, weights=r_k) for r_k in r.T])
    S = np.array([np.atleast_2d(np.cov(X.T, aweights=r_k, ddof=0)) for r_k in r.T])
    T1, T2 = solution("bound_data_terms")(r.sum(axis=0), xbar, S, sweep.after)
    T3, T4, T5, T6, T7 = solution("bound_other_terms")(r, sweep.after, sweep.prior)
    assert close(their_bound(sweep)) == T1 + T2 + T3 + T4 - T5 - T6 - T7


def test_their_update_of_the_parameters_is_stationary(sweep):
    slopes = solution("vb_bound_gradients")(sweep.X, sweep.r, sweep.after, sweep.prior)
    assert max(np.abs(slope).max() for slope in slopes[:-1]) < 1e-8


def test_their_responsibilities_are_stationary_and_their_score_is_the_multiplier(sweep):
    r = sweep.model.predict_proba(sweep.X)
    g_r = solution("vb_bound_gradients")(sweep.X, r, sweep.after, sweep.prior).g_r
    assert g_r + 1 == close(np.tile(sweep.model.score_samples(sweep.X)[:, None], sweep.K))


def test_the_exponential_family_update(sweep):
    chi, u = solution("chi_prior")(sweep.prior, sweep.K), solution("mixture_u")
    for x, row in zip(sweep.X, sweep.r, strict=True):
        chi += sum(share * u(x, z) for share, z in zip(row, np.eye(sweep.K), strict=True))
    ours = solution("post_from_chi")(chi, sweep.K, sweep.D)
    for mine, theirs in zip(ours, sweep.after, strict=True):
        assert mine == close(theirs)


def test_the_large_data_limit_is_their_maximum_likelihood_mixture():
    X = clustered(np.random.default_rng(1), 60, 2, 3)
    model = GaussianMixture(3, reg_covar=0, init_params="random", random_state=0, max_iter=8, tol=0)
    model.fit(X)
    limit = solution("large_n_limit")(model.weights_, model.means_, model.covariances_, X[0])
    assert limit.E_Lambda == close(model.precisions_)
    assert limit.r == close(model.predict_proba(X)[0])
    assert np.log(limit.density) == close(model.score_samples(X)[0])
