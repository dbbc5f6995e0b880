"""Model-written answers to PRML chapter 9, from the statements alone."""

import numpy as np
from scipy.special import log_softmax, softmax
from scipy.stats import multivariate_normal, norm


def squared_distances(X, mu):
    return ((X[:, None, :] - mu[None, :, :]) ** 2).sum(axis=2)


def gaussian_log_joint(X, pi, mu, Sigma):
    columns = [multivariate_normal(m, S).logpdf(X) for m, S in zip(mu, Sigma, strict=True)]
    return np.log(pi) + np.column_stack(columns)


def n_assignments(N, K):
    return K**N


def update_drop(counts, centroids, mu_old):
    return counts @ ((centroids - mu_old) ** 2).sum(axis=1)


def kmeans_trace(X, mu0):
    mu = np.array(mu0, dtype=float)
    trace = []
    while True:
        labels = squared_distances(X, mu).argmin(axis=1)
        if trace and np.array_equal(labels, trace[-1][0]):
            return trace
        for k in set(labels):
            mu[k] = X[labels == k].mean(axis=0)
        trace.append((labels, mu.copy()))


def point_gradient(mu, x):
    nearest = np.linalg.norm(mu - x, axis=1).argmin()
    gradient = np.zeros(mu.shape)
    gradient[nearest] = 2 * (mu[nearest] - x)
    return gradient


def online_step(mu, x, eta):
    return mu - eta / 2 * point_gradient(mu, x)


def gmm_joint(x, z, pi, mu, Sigma):
    k = np.argmax(z)
    return pi[k] * multivariate_normal.pdf(x, mu[k], Sigma[k])


def gmm_marginal(x, pi, mu, Sigma):
    return sum(gmm_joint(x, z, pi, mu, Sigma) for z in np.eye(len(pi)))


def map_em_step(x, pi, mu_old, s2, m0, v0):
    gamma = softmax(np.log(pi) + norm.logpdf(x[:, None], mu_old, np.sqrt(s2)), axis=1)
    return gamma, (x @ gamma / s2 + m0 / v0) / (gamma.sum(axis=0) / s2 + 1 / v0)


def mixture_blocking_node(path):
    # The parameters are observed and have no parents, so each of them blocks.
    return next(node for node in path if node in ("pi", "mu", "Sigma"))


def labels_log_posterior(labels, X, pi, mu, Sigma):
    log_gamma = log_softmax(gaussian_log_joint(X, pi, mu, Sigma), axis=1)
    return log_gamma[np.arange(len(X)), labels].sum()


def tied_em_step(X, pi, mu, Sigma):
    gamma = softmax(gaussian_log_joint(X, pi, mu, [Sigma] * len(pi)), axis=1)
    means = m_step_means(X, gamma)
    covariances, weights = m_step_cov_weights(X, gamma, means)
    return gamma, weights, means, np.tensordot(weights, covariances, axes=1)


def fit_labelled(X, labels, K):
    groups = [X[labels == k] for k in range(K)]
    return (
        [len(group) / len(X) for group in groups],
        [group.mean(axis=0) for group in groups],
        [np.atleast_2d(np.cov(group.T, bias=True)) for group in groups],
    )


def q_grad_mu(X, gamma, mu, Sigma):
    return np.array([np.linalg.solve(Sigma[k], gamma[:, k] @ (X - mu[k])) for k in range(len(mu))])


def m_step_means(X, gamma):
    return gamma.T @ X / gamma.sum(axis=0)[:, None]


def m_step_cov_weights(X, gamma, mu):
    offsets = X[:, None, :] - mu
    scatter = np.einsum("nk,nki,nkj->kij", gamma, offsets, offsets)
    return scatter / gamma.sum(axis=0)[:, None, None], gamma.mean(axis=0)


def condition_mixture(pi, tables, a):
    rows = tables[:, a, :]
    chance_of_a = rows.sum(axis=1)
    return pi * chance_of_a / (pi @ chance_of_a), rows / chance_of_a[:, None]


def condition_gmm(pi, mu, Sigma, x_a):
    A = len(x_a)
    lam = softmax(gaussian_log_joint(x_a[None, :], pi, mu[:, :A], Sigma[:, :A, :A])[0])
    means, covariances = [], []
    for m, S in zip(mu, Sigma, strict=True):
        gain = S[A:, :A] @ np.linalg.inv(S[:A, :A])
        means.append(m[A:] + gain @ (x_a - m[:A]))
        covariances.append(S[A:, A:] - gain @ S[:A, A:])
    return lam, np.array(means), np.array(covariances)


def soft_assign(X, pi, mu, eps):
    return softmax(np.log(pi) - squared_distances(X, mu) / (2 * eps), axis=1)


def small_eps_limit(X, pi, mu):
    distances = squared_distances(X, mu)
    return np.eye(len(pi))[distances.argmin(axis=1)], -distances.min(axis=1).sum() / 2


def mixture_moments(pi, mu, Sigma):
    mean = pi @ mu
    second = sum(p * (S + np.outer(m, m)) for p, m, S in zip(pi, mu, Sigma, strict=True))
    return mean, second - np.outer(mean, mean)


def missing_mean(xbar, pi, mu_others):
    return (xbar - pi[:-1] @ mu_others) / pi[-1]


def from_identical_start(xbar, pi0, mu_start):
    return pi0, pi0, np.tile(xbar, (len(pi0), 1))


def bernoulli_joint(x, z, pi, mu):
    k = np.argmax(z)
    return pi[k] * np.prod(np.where(x == 1, mu[k], 1 - mu[k]))


def bernoulli_marginal(x, pi, mu):
    return pi @ np.prod(mu**x * (1 - mu) ** (1 - x), axis=1)


def bernoulli_grad_mu(X, gamma, mu):
    return gamma.T @ X / mu - gamma.T @ (1 - X) / (1 - mu)


def bernoulli_m_means(X, gamma):
    return m_step_means(X, gamma)


def weights_and_multiplier(gamma):
    return gamma.mean(axis=0), -len(gamma)


def loglik_supremum(X):
    patterns, counts = np.unique(X, axis=0, return_counts=True)
    frequencies = counts / len(X)
    return counts @ np.log(frequencies), frequencies, patterns


def bernoulli_map_step(X, pi, mu, a, b, alpha):
    gamma = softmax(np.log(pi) + X @ np.log(mu).T + (1 - X) @ np.log(1 - mu).T, axis=1)
    Nk = gamma.sum(axis=0)
    weights = (Nk + alpha - 1) / (len(X) + alpha.sum() - len(pi))
    return gamma, weights, (gamma.T @ X + a[:, None] - 1) / (Nk + a + b - 2)[:, None]


def categorical_em_step(X, pi, mu):
    gamma = softmax(np.log(pi) + np.einsum("nij,kij->nk", X, np.log(mu)), axis=1)
    counts = np.einsum("nk,nij->kij", gamma, X)
    return gamma, gamma.mean(axis=0), counts / counts.sum(axis=2, keepdims=True)


def em_alpha(m, S):
    return len(m) / (m @ m + np.trace(S))


def em_beta(Phi, t, m, S):
    return len(t) / (np.sum((t - Phi @ m) ** 2) + np.trace(Phi @ S @ Phi.T))


def rvm_em_step(Phi, t, alpha, beta):
    S = np.linalg.inv(np.diag(alpha) + beta * Phi.T @ Phi)
    m = beta * S @ Phi.T @ t
    return 1 / (m**2 + np.diag(S)), em_beta(Phi, t, m, S)


def em_from_direct(alpha, beta, alpha_dir, beta_dir, gamma, N):
    used = gamma.sum()
    return 1 / (gamma / alpha_dir + (1 - gamma) / alpha), N / ((N - used) / beta_dir + used / beta)


def bound_and_kl(q, joint):
    support = q > 0
    bound = q[support] @ (np.log(joint[support]) - np.log(q[support]))
    return bound, np.log(joint.sum()) - bound


def log_evidence_from_bound(q, posterior, L):
    return L + sum(a * np.log(a / b) for a, b in zip(q, posterior, strict=True) if a > 0)


def loglik_gradient(posterior, grad_log_joint):
    return posterior @ grad_log_joint


def gmm_loglik_grad_mu(X, pi, mu, Sigma):
    return q_grad_mu(X, softmax(gaussian_log_joint(X, pi, mu, Sigma), axis=1), mu, Sigma)


def incremental_means(Nk, mu, x, g_old, g_new):
    change = g_new - g_old
    counts = Nk + change
    return counts, mu + (change / counts)[:, None] * (x - mu)


def incremental_cov_weights(Nk, mu, Sigma, x, g_old, g_new):
    change = g_new - g_old
    counts = Nk + change
    covariances = [
        Nk[k] / counts[k] * (Sigma[k] + change[k] / counts[k] * np.outer(x - mu[k], x - mu[k]))
        for k in range(len(Nk))
    ]
    return np.array(covariances), counts / counts.sum()
