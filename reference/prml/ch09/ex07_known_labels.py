import numpy as np

from checker.model import Array, matrices
from checker.proof import Proof, Sym, total
from exercises.prml.ch09.ex07_known_labels import Mixture, fit_labelled
from exercises.prml.ch09.mixtures import K, N
from reference.expressions import scatter
from reference.gaussians import scatters
from reference.prml.ch09.gaussian_mixture import (
    derive_covariance,
    derive_mean,
    weighted_covariances,
)
from reference.prml.ch09.mixture_proofs import assume_rows_sum_to_one, columns, derive_weights
from reference.prml.ch09.mixtures import weighted_means


@fit_labelled.derivation(K=2)
def derive(proof: Proof, given: Sym, X: Sym) -> tuple[Sym, ...]:
    z = given("z", matrices(N, K), lambda labels, K: np.eye(K)[labels])
    means, covs = [], []
    for k, members in enumerate(columns(proof, z)):
        means.append(derive_mean(proof, X, members, k))
        spread = scatter(X, members, means[k])
        covs.append(derive_covariance(proof, f"_{k}", total(members), spread))
    assume_rows_sum_to_one(proof, z)
    return derive_weights(proof, z)[0], means, covs


@fit_labelled.solution
def group_by_group(X: Array, labels: Array, K: int) -> Mixture:
    z = np.eye(K)[labels]
    means = weighted_means(X, z)
    return Mixture(z.mean(axis=0), means, weighted_covariances(X, z, means))


@fit_labelled.slip
def unbiased_covariance(X: Array, labels: Array, K: int) -> Mixture:
    """Your Sigma is the unbiased estimate, np.cov's default. It is not the likelihood's peak."""
    fit, counts = group_by_group(X, labels, K), np.bincount(labels)[:, None, None]
    return fit._replace(Sigma=fit.Sigma * counts / (counts - 1))


@fit_labelled.slip
def divided_by_all(X: Array, labels: Array, K: int) -> Mixture:
    """You divide each group's scatter by N. How many points does that group's term hold?"""
    fit = group_by_group(X, labels, K)
    return fit._replace(Sigma=scatters(X, np.eye(K)[labels], fit.mu) / len(X))


@fit_labelled.slip
def equal_weights(X: Array, labels: Array, K: int) -> Mixture:
    """Your weights are all equal, but the labels are evidence about them too."""
    return group_by_group(X, labels, K)._replace(pi=np.full(K, 1 / K))
