"""Model-written answers to the mixture notes, from the statements alone."""

import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax


def bernoulli_mixture_pmf(x, alpha, theta):
    return alpha @ np.where(x == 1, theta, 1 - theta).prod(axis=1)


def bernoulli_mixture_moments(alpha, theta):
    mean = alpha @ theta
    second = (theta.T * alpha) @ theta
    np.fill_diagonal(second, mean)
    return mean, second - np.outer(mean, mean)


def three_family_terms(x, alpha, mean, variance, rate, shape, scale):
    return alpha * [
        stats.norm.pdf(x, mean, variance**0.5),
        stats.expon.pdf(x, scale=1 / rate),
        stats.gamma.pdf(x, shape, scale=scale),
    ]


def three_family_density(x, alpha, mean, variance, rate, shape, scale):
    return sum(three_family_terms(x, alpha, mean, variance, rate, shape, scale))


def three_family_responsibilities(x, alpha, mean, variance, rate, shape, scale):
    terms = three_family_terms(x, alpha, mean, variance, rate, shape, scale)
    return terms / terms.sum()


def round_gaussian(u, variance):
    return np.exp(-(u @ u) / (2 * variance)) / (2 * np.pi * variance) ** (len(u) / 2)


def kde_density(x, X, h):
    return np.mean([round_gaussian(x - point, h**2) for point in X])


def kde_bias_variance(x, N, h):
    first = round_gaussian(x, 1 + h**2)
    second = round_gaussian(x, 1 + h**2 / 2) / (4 * np.pi * h**2) ** (len(x) / 2)
    return first - round_gaussian(x, 1), (second - first**2) / N


def kde_points_needed(D, h, goal):
    origin = np.zeros(D)
    bias, variance = kde_bias_variance(origin, 1, h)
    return variance / (goal * round_gaussian(origin, 1) ** 2 - bias**2)


def soft_kmeans_step(X, alpha, means, variance):
    gamma = softmax(np.log(alpha) - cdist(X, means, "sqeuclidean") / (2 * variance), axis=1)
    return gamma, gamma.T @ X / gamma.sum(axis=0)[:, None]


def hard_em_step(X, alpha, means):
    labels = cdist(X, means).argmin(axis=1)
    return labels, [X[labels == k].mean(axis=0) for k in range(len(means))]


def mixture_data_loglik(X, alpha, means, covs):
    return -mixture_outlier_scores(X, alpha, means, covs).sum()


def mixture_outlier_scores(X, alpha, means, covs):
    terms = np.zeros((len(X), len(alpha)))
    for k, weight in enumerate(alpha):
        terms[:, k] = np.log(weight) + stats.multivariate_normal.logpdf(X, means[k], covs[k])
    return -logsumexp(terms, axis=1)


def sample_gaussian_mixture(n, alpha, means, covs, rng):
    z = rng.choice(len(alpha), size=n, p=alpha)
    noise = rng.standard_normal((n, means.shape[1]))
    return z, means[z] + np.einsum("nij,nj->ni", np.linalg.cholesky(covs)[z], noise)
