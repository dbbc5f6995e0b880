"""Model-written answers to MML chapter 6, from the statements alone."""

import math

import numpy as np
from scipy import stats
from scipy.linalg import block_diag
from scipy.optimize import brentq, minimize
from scipy.special import betaln


def marginals(P):
    return P.sum(axis=0), P.sum(axis=1)


def conditional_x(P, j):
    return P[j] / P[j].sum()


def conditional_y(P, i):
    return P[:, i] / P[:, i].sum()


def mixture_marginal(weights, means, covs, d):
    return lambda x: weights @ stats.norm.pdf(x, means[:, d], np.sqrt(covs[:, d, d]))


def mixture_mean(weights, means, covs):
    return weights @ means


def mixture_modes_1d(weights, means, variances):
    def slope(x):
        gap = means - np.asarray(x)[..., None]
        return (gap * variances**-1.5 * np.exp(-(gap**2) / (2 * variances))) @ weights

    grid = np.arange(means.min() - 1, means.max() + 1, 0.01)
    slopes = slope(grid)
    turns = np.flatnonzero((slopes[:-1] > 0) & (slopes[1:] <= 0))
    return [brentq(slope, grid[i] - 1e-6, grid[i + 1] + 1e-6) for i in turns]


def mixture_median_1d(weights, means, variances):
    def excess(x):
        return weights @ stats.norm.cdf(x, means, np.sqrt(variances)) - 0.5

    return brentq(excess, means.min() - 1, means.max() + 1)


def mixture_mode_2d(weights, means, covs):
    precisions = np.linalg.inv(covs)
    heights = weights / np.sqrt(np.linalg.det(covs))

    def depth(x):
        gap = x - means
        return -heights @ np.exp(-0.5 * np.einsum("ki,kij,kj->k", gap, precisions, gap))

    fits = [minimize(depth, m, method="Nelder-Mead", options={"xatol": 1e-7}) for m in means]
    return min(fits, key=lambda fit: fit.fun).x


def beta_posterior(x, alpha, beta):
    return alpha + sum(x), beta + len(x) - sum(x)


def beta_posterior_pdf(mu, x, alpha, beta):
    a, b = beta_posterior(x, alpha, beta)
    return math.exp((a - 1) * math.log(mu) + (b - 1) * math.log(1 - mu) - betaln(a, b))


def bag_posterior(prior, counts, fruit):
    joint = prior * counts[:, fruit] / counts.sum(axis=1)
    return joint / joint.sum()


def kalman_predict(mu, Sigma, A, Q):
    return A @ mu, A @ Sigma @ A.T + Q


def kalman_joint(mu, Sigma, A, Q, C, R):
    m, P = kalman_predict(mu, Sigma, A, Q)
    return np.r_[m, C @ m], np.block([[P, P @ C.T], [C @ P, C @ P @ C.T + R]])


def kalman_update(mu, Sigma, A, Q, C, R, y):
    m, P = kalman_predict(mu, Sigma, A, Q)
    gain = P @ C.T @ np.linalg.inv(C @ P @ C.T + R)
    return m + gain @ (y - C @ m), P - gain @ C @ P


def trajectory_joint(mu0, Sigma0, A, Q, T):
    steps = range(T + 1)
    mixing = np.block(
        [[np.linalg.matrix_power(A, t - s) if s <= t else 0 * A for s in steps] for t in steps]
    )
    return mixing[:, : len(mu0)] @ mu0, mixing @ block_diag(Sigma0, *[Q] * T) @ mixing.T


def variance_from_moments(m1, m2):
    return m2 - m1**2


def mean_pairwise_square(n, sum_x, sum_x2):
    return 2 * (sum_x2 / n - (sum_x / n) ** 2)


def bernoulli_family():
    return (
        lambda mu: math.log(mu / (1 - mu)),
        lambda theta: 1 / (1 + math.exp(-theta)),
        lambda theta: math.log(1 + math.exp(theta)),
    )


def binomial_family(N):
    return (
        lambda x: (math.comb(N, x), x),
        lambda mu: (math.log(mu / (1 - mu)), -N * math.log(1 - mu)),
    )


def beta_family():
    return (
        lambda x: (1, math.log(x), math.log(1 - x)),
        lambda alpha, beta: (alpha - 1, beta - 1, betaln(alpha, beta)),
    )


def binomial_beta_product(x, N, alpha, beta):
    a, b = alpha + x, beta + N - x
    A = betaln(a, b)
    return a - 1, b - 1, A, math.comb(N, x) * math.exp(A - betaln(alpha, beta))


def gaussian_product(a, A, b, B):
    inv = np.linalg.inv
    C = inv(inv(A) + inv(B))
    return stats.multivariate_normal.pdf(a, b, A + B), C @ (inv(A) @ a + inv(B) @ b), C


def gaussian_natural(mean, cov):
    precision = np.linalg.inv(cov)
    log_partition = (mean @ precision @ mean + np.log(np.linalg.det(2 * np.pi * cov))) / 2
    return precision @ mean, -precision / 2, log_partition


def conditional_means(P, xs):
    return P @ xs / P.sum(axis=1)


def total_expectation(p_y, cond_means):
    return p_y @ cond_means


def affine_likelihood(x, A, b, Q):
    return A @ x + b, Q


def affine_marginal(mu, Sigma, A, b, Q):
    return A @ mu + b, A @ Sigma @ A.T + Q


def chain_marginal(mu, Sigma, A, b, Q, C, R):
    return affine_marginal(*affine_marginal(mu, Sigma, A, b, Q), C, 0, R)


def affine_posterior(mu, Sigma, A, b, Q, y):
    inv = np.linalg.inv
    cov = inv(inv(Sigma) + A.T @ inv(Q) @ A)
    return cov @ (inv(Sigma) @ mu + A.T @ inv(Q) @ (y - b)), cov


def transformed_density(y, pdf, g_inverse, g_prime):
    x = g_inverse(y)
    return pdf(x) / abs(g_prime(x))


def sample_by_inverse_cdf(quantile, n, rng):
    return quantile(rng.random(n))
