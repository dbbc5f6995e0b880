import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, total
from exercises.prml.ch09.ex09_m_step_covariances import CovariancesAndWeights, m_step_cov_weights
from reference.expressions import scatter
from reference.gaussians import scatters
from reference.prml.ch09.gaussian_mixture import derive_covariance, weighted_covariances
from reference.prml.ch09.mixture_proofs import assume_rows_sum_to_one, columns, derive_weights


@m_step_cov_weights.derivation(K=2)
def derive(proof: Proof, X: Sym, gamma: Sym, mu: Sym) -> tuple[Sym, Sym]:
    covs = [
        derive_covariance(proof, f"_{k}", total(column), scatter(X, column, mu[k]))
        for k, column in enumerate(columns(proof, gamma))
    ]
    assume_rows_sum_to_one(proof, gamma)
    return covs, derive_weights(proof, gamma)[0]


@m_step_cov_weights.solution
def update(X: Array, gamma: Array, mu: Array) -> CovariancesAndWeights:
    return CovariancesAndWeights(weighted_covariances(X, gamma, mu), gamma.mean(axis=0))


@m_step_cov_weights.slip
def divided_by_all(X: Array, gamma: Array, mu: Array) -> CovariancesAndWeights:
    """You divide each scatter by N. What multiplies ln|Σ_k| in Q?"""
    return update(X, gamma, mu)._replace(Sigma=scatters(X, gamma, mu) / len(X))


@m_step_cov_weights.slip
def one_point_fewer(X: Array, gamma: Array, mu: Array) -> CovariancesAndWeights:
    """You take 1 off each count, as for an unbiased estimate. That is not where Q peaks."""
    counts = gamma.sum(axis=0)[:, None, None]
    return update(X, gamma, mu)._replace(Sigma=scatters(X, gamma, mu) / (counts - 1))


@m_step_cov_weights.slip
def weighted_twice(X: Array, gamma: Array, mu: Array) -> CovariancesAndWeights:
    """You weight both factors of the outer product, so each responsibility enters squared."""
    counts = gamma.sum(axis=0)[:, None, None]
    return update(X, gamma, mu)._replace(Sigma=scatters(X, gamma**2, mu) / counts)


@m_step_cov_weights.slip
def raw_moment_shortcut(X: Array, gamma: Array, mu: Array) -> CovariancesAndWeights:
    """You subtract μμᵀ from the second moment. That shortcut needs μ to be the weighted mean of
    the points, and here it is arbitrary."""
    raw = weighted_covariances(X, gamma, np.zeros_like(mu))
    return update(X, gamma, mu)._replace(Sigma=raw - mu[:, :, None] * mu[:, None, :])
