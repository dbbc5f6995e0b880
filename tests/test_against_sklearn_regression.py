"""Variational regression against scikit-learn's BayesianRidge, wherever the models coincide.

BayesianRidge maximises the evidence times a Gamma prior on each log precision. Its equations for
the two precisions are those that E[α] and E[β] obey at the variational fixed point. It calls the
weights' precision lambda, and the noise's alpha.
"""

from types import SimpleNamespace

import numpy as np
import pytest
from bundled import solution
from sklearn.linear_model import BayesianRidge

# A Gamma factor of this shape is a point mass, to within 1e-8 in the bound.
SHARP = 1e9


@pytest.fixture(
    scope="module",
    params=[
        (40, 3, (1e-6, 1e-6, 1e-6, 1e-6)),
        (12, 5, (2.5, 0.7, 1.5, 3.0)),
        (6, 6, (0.4, 3.0, 4.0, 0.6)),
        (5, 1, (3.0, 2.0, 0.8, 1.7)),
    ],
    ids=["broad priors", "informative priors", "square design", "one weight"],
)
def fit(request):
    N, M, prior = request.param
    rng = np.random.default_rng([N, M])
    Phi = rng.normal(size=(N, M))
    t = Phi @ rng.normal(size=M) + 0.5 * rng.normal(size=N)

    a, b, c, d = 1.0, 1.0, 1.0, 1.0
    for _ in range(500):
        m, S = solution("update_w")(Phi, t, a, b, c, d)
        a, b, c, d = solution("update_precisions")(Phi, t, m, S, prior)

    priors = dict(zip(("lambda_1", "lambda_2", "alpha_1", "alpha_2"), prior, strict=True))
    ridge = BayesianRidge(fit_intercept=False, compute_score=True, tol=1e-14, **priors).fit(Phi, t)
    return SimpleNamespace(Phi=Phi, t=t, prior=prior, m=m, S=S, a=a, b=b, c=c, d=d, ridge=ridge)


def test_the_updates_settle_on_the_same_precisions(fit):
    assert fit.a / fit.b == pytest.approx(fit.ridge.lambda_, rel=1e-8)
    assert fit.c / fit.d == pytest.approx(fit.ridge.alpha_, rel=1e-8)


def test_the_updates_settle_on_the_same_weights(fit):
    np.testing.assert_allclose(fit.m, fit.ridge.coef_, rtol=1e-8)
    np.testing.assert_allclose(fit.S, fit.ridge.sigma_, rtol=1e-8)


def test_predictions_differ_only_by_the_uncertainty_in_the_noise(fit):
    phi = np.linspace(-1, 2, len(fit.m))
    mean, var = solution("predictive_moments")(phi, fit.m, fit.S, fit.c, fit.d)
    (their_mean,), (deviation,) = fit.ridge.predict([phi], return_std=True)
    assert mean == pytest.approx(their_mean, rel=1e-8)
    # BayesianRidge plugs in 1/E[β], where we average 1/β.
    assert var - deviation**2 == pytest.approx(1 / fit.ridge.alpha_ / (fit.c - 1), rel=1e-6)


def log_evidence(fit):
    """BayesianRidge's score, without the terms of its priors on the precisions."""
    a0, b0, c0, d0 = fit.prior
    alpha, beta = fit.ridge.lambda_, fit.ridge.alpha_
    return fit.ridge.scores_[-1] - (a0 * np.log(alpha) - b0 * alpha + c0 * np.log(beta) - d0 * beta)


def test_with_alpha_known_the_terms_in_w_add_up_to_the_evidence(fit):
    q_alpha = SHARP, SHARP / fit.ridge.lambda_
    U1, U2, _, U4, _ = solution("regression_bound_terms")(
        fit.Phi, fit.t, fit.ridge.alpha_, fit.m, fit.S, *q_alpha, *q_alpha
    )
    assert pytest.approx(log_evidence(fit), abs=1e-7) == U1 + U2 + U4


def test_with_both_precisions_known_the_bound_is_the_evidence(fit):
    factors = SHARP, SHARP / fit.ridge.lambda_, SHARP, SHARP / fit.ridge.alpha_
    bound = solution("regression_bound")(fit.Phi, fit.t, fit.m, fit.S, *factors, factors)
    assert bound == pytest.approx(log_evidence(fit), abs=1e-7)
