"""The tied-mixture HMM against hmmlearn, on 2,000 steps."""

import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM, GaussianHMM
from numpy.testing import assert_allclose

from checker.model.course import Library
from checker.numeric import expect_rising_bound

PARTS = {part.name: part for part in Library().exercise("hw-tied-hmm").solved_parts()}
e_step, m_step = PARTS["tied_hmm_e_step"].solve, PARTS["tied_hmm_m_step"].solve


def random_model(rng, M, K, D):
    roots = rng.normal(size=(K, D, D))
    return (
        rng.dirichlet(np.ones(M)),
        rng.dirichlet(np.ones(M), M),
        rng.dirichlet(np.ones(K), M),
        2 * rng.normal(size=(K, D)),
        roots @ roots.swapaxes(1, 2) + np.eye(D),
    )


def with_copies_of_the_gaussians(initial, A, w, mu, Sigma):
    """hmmlearn's mixtures are not tied, so each state is given the same ones."""
    M, K = w.shape
    peer = GMMHMM(M, K, covariance_type="full", init_params="", params="stw", n_iter=1)
    peer.startprob_, peer.transmat_, peer.weights_ = initial, A, w
    peer.means_, peer.covars_ = np.array([mu] * M), np.array([Sigma] * M)
    return peer


@pytest.fixture(params=[(3, 2, 2), (2, 4, 3), (4, 3, 1)], ids=str)
def problem(request):
    """A sequence from one model, and another model to start from."""
    rng = np.random.default_rng(0)
    source = with_copies_of_the_gaussians(*random_model(rng, *request.param))
    return source.sample(2000, random_state=0)[0], random_model(rng, *request.param)


def test_posteriors_and_tables_agree_with_a_mixture_hmm(problem):
    obs, model = problem
    peer, posteriors = with_copies_of_the_gaussians(*model), e_step(obs, *model)
    loglik, gamma = peer.score_samples(obs)
    assert np.exp(loglik) == 0
    assert posteriors.loglik == pytest.approx(loglik, rel=1e-12)
    assert_allclose(posteriors.gamma, gamma, atol=1e-9)

    ours = m_step(obs, *posteriors[:3])
    peer.fit(obs)
    for table, theirs in zip(ours, (peer.startprob_, peer.transmat_, peer.weights_), strict=False):
        assert_allclose(table, theirs, atol=1e-9)


def test_with_one_gaussian_a_state_a_round_of_em_is_that_of_a_gaussian_hmm(problem):
    obs, _ = problem
    initial, A, _, mu, Sigma = random_model(np.random.default_rng(1), 3, 3, obs.shape[1])
    peer = GaussianHMM(3, "full", covars_prior=0, covars_weight=0, init_params="", n_iter=1)
    peer.startprob_, peer.transmat_, peer.means_, peer.covars_ = initial, A, mu, Sigma
    ours = m_step(obs, *e_step(obs, initial, A, np.eye(3), mu, Sigma)[:3])
    peer.fit(obs)
    theirs = peer.startprob_, peer.transmat_, np.eye(3), peer.means_, peer.covars_
    for got, expected in zip(ours, theirs, strict=True):
        assert_allclose(got, expected, atol=1e-8)


def test_em_never_lowers_the_likelihood(problem):
    obs, model = problem
    logliks = []
    for _ in range(8):
        *marginals, loglik = e_step(obs, *model)
        logliks.append(loglik)
        model = m_step(obs, *marginals)
    expect_rising_bound("the log-likelihood", logliks)
    assert logliks[-1] > logliks[0] + 100


def test_the_count_of_a_small_model():
    # initial 1, A 2, w 2 × 2, means 3 × 2, covariances 3 × 3.
    assert PARTS["tied_hmm_parameter_count"].solve(2, 3, 2) == 22
