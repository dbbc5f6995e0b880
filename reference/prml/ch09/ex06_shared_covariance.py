import numpy as np

from checker.model import Array, matrices
from checker.proof import Proof, Sym, derivative, diag, inv, ones, trace
from exercises.prml.ch09.ex06_shared_covariance import TiedStep, tied_em_step
from exercises.prml.ch09.gaussian_mixture import log_joint
from exercises.prml.ch09.mixtures import K, N
from reference.gaussians import scatters
from reference.prml.ch09.gaussian_mixture import (
    derive_covariance,
    gaussian_fit,
    log_responsibilities,
    weighted_covariances,
)
from reference.prml.ch09.mixture_proofs import derive_e_step, derive_weights
from reference.prml.ch09.mixtures import weighted_means


def _joint(X: Array, pi: Array, mu: Array, Sigma: Array) -> Array:
    return np.asarray(np.exp(log_joint(X, pi, mu, [Sigma] * len(pi))))


@tied_em_step.derivation
def derive(proof: Proof, given: Sym, X: Sym) -> tuple[Sym, ...]:
    gamma = derive_e_step(proof, given("P", matrices(N, K), _joint), "π_k N(x_n | μ_k, Σ)")
    pi, _ = derive_weights(proof, gamma)
    counts = diag(proof.define("counts", gamma.T * ones(X.rows)))

    def pooled(means: Sym) -> Sym:
        """∑_n ∑_k γ_nk (x_n − m_k)(x_n − m_k)ᵀ, multiplied out."""
        return X.T * X - X.T * gamma * means - means.T * gamma.T * X + means.T * counts * means

    M, G = (proof.matrix(name, gamma.cols, X.cols) for name in "MG")
    S, mu = proof.covariance("S", X.cols), proof.define("mu_new", inv(counts) * gamma.T * X)
    slope = trace(inv(S) * G.T * counts * (mu - M))
    title = "whatever the covariance S, the slope of Q in the means M is 0 only at M = mu_new"
    proof.claim(title, derivative(gaussian_fit(X.rows, pooled(M), S), M, along=G), slope)
    pull = trace(inv(S) * G.T * (gamma.T * X - counts * M))
    proof.step("differentiate the scatter, which pools all the components", pull)
    proof.step("take out the counts", slope)
    return gamma, pi, mu, derive_covariance(proof, "_new", X.rows, pooled(mu))


@tied_em_step.solution
def step(X: Array, pi: Array, mu: Array, Sigma: Array) -> TiedStep:
    gamma = np.exp(log_responsibilities(X, pi, mu, np.array([Sigma] * len(pi))))
    means = weighted_means(X, gamma)
    return TiedStep(
        gamma, gamma.mean(axis=0), means, scatters(X, gamma, means).sum(axis=0) / len(X)
    )


@tied_em_step.slip
def plain_average(X: Array, pi: Array, mu: Array, Sigma: Array) -> TiedStep:
    """Your Sigma gives each component's covariance an equal say, however few points it has."""
    new = step(X, pi, mu, Sigma)
    return new._replace(Sigma=weighted_covariances(X, new.gamma, new.mu).mean(axis=0))


@tied_em_step.slip
def about_the_overall_mean(X: Array, pi: Array, mu: Array, Sigma: Array) -> TiedStep:
    """Your Sigma is that of the whole data, which includes the spread between the components."""
    return step(X, pi, mu, Sigma)._replace(Sigma=np.atleast_2d(np.cov(X.T, ddof=0)))


@tied_em_step.slip
def about_the_old_means(X: Array, pi: Array, mu: Array, Sigma: Array) -> TiedStep:
    """Your Sigma is the best for the old means. The M step maximises over both at once."""
    new = step(X, pi, mu, Sigma)
    return new._replace(Sigma=scatters(X, new.gamma, mu).sum(axis=0) / len(X))
