"""Model-written answers to the Bayesian models, from the statements alone."""

import math
from itertools import permutations

import numpy as np
from scipy import stats
from scipy.signal import fftconvolve
from scipy.special import expit, log_expit, softmax


def beta_from_mode(theta_hat, kappa):
    return theta_hat * (kappa - 2) + 1, (1 - theta_hat) * (kappa - 2) + 1


def hierarchical_log_joint(theta_hat, theta, y, trials, kappa, a0, b0):
    a, b = beta_from_mode(theta_hat, kappa)
    groups = stats.beta.logpdf(theta, a, b) + stats.binom.logpmf(y, trials, theta)
    return stats.beta.logpdf(theta_hat, a0, b0) + groups.sum()


def hierarchical_log_marginal(theta_hat, y, trials, kappa, a0, b0):
    a, b = beta_from_mode(theta_hat, kappa)
    return stats.beta.logpdf(theta_hat, a0, b0) + stats.betabinom.logpmf(y, trials, a, b).sum()


def sample_hierarchical(y, trials, kappa, a0, b0, n, rng):
    # Resample draws from the prior, each weighted by its likelihood.
    pool = rng.beta(a0, b0, 30 * n)
    a, b = beta_from_mode(pool[:, None], kappa)
    weights = softmax(stats.betabinom.logpmf(y, trials, a, b).sum(axis=1))
    kept = rng.choice(len(pool), n, p=weights)
    theta = rng.beta(a[kept] + y, b[kept] + trials - y)
    return np.column_stack([pool[kept], a[kept], b[kept], theta])


def mixture_relabellings(pi, mu, sigma, z):
    orders = [list(order) for order in permutations(range(len(pi)))]
    return [(pi[p], mu[p], sigma[p], [p.index(label) for label in z]) for p in orders]


def order_draws_by_mean(pi, mu, sigma, z):
    order = np.argsort(mu, axis=1)
    ordered = [np.take_along_axis(values, order, axis=1) for values in (pi, mu, sigma)]
    return (*ordered, np.take_along_axis(np.argsort(order, axis=1), z, axis=1))


def sorted_means_log_prior(mu):
    if np.any(np.diff(mu) < 0):
        return -math.inf
    return math.log(math.factorial(len(mu))) + stats.norm.logpdf(mu, 170, 10).sum()


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def line_posterior(x, y, tau, lam):
    return linear_weight_posterior(x[:, None], y, tau, lam)


def linear_weight_posterior(X, y, tau, lam):
    design = with_ones(X)
    cov = np.linalg.inv(lam * np.eye(design.shape[1]) + tau * design.T @ design)
    return tau * cov @ design.T @ y, cov


def linear_posterior_predictive(X, y, x_new, tau, lam):
    mean, cov = linear_weight_posterior(X, y, tau, lam)
    row = np.r_[1, x_new]
    return row @ mean, row @ cov @ row + 1 / tau


def sample_line_posterior(x, y, tau, lam, n, rng):
    return rng.multivariate_normal(*line_posterior(x, y, tau, lam), size=n)


def sample_linear_regression(X, y, n, rng):
    lam, design = 0.001, with_ones(X)
    spread, basis = np.linalg.eigh(design @ design.T / lam)
    grid = np.geomspace(1e-3, 100, 20000)
    variance = np.maximum(spread, 0) + grid[:, None] ** 2
    evidence = -0.5 * (np.log(variance) + (y @ basis) ** 2 / variance).sum(axis=1)
    # A cell of a geometric grid is as wide as its sigma is large.
    sigma = rng.choice(grid, n, p=softmax(evidence + np.log(grid)))
    values, axes = np.linalg.eigh(design.T @ design)
    tau = sigma[:, None] ** -2
    precision = lam + tau * values
    rotated = rng.normal(tau * (y @ design @ axes) / precision, precision**-0.5)
    return np.column_stack([rotated @ axes.T, sigma])


def bayes_logistic_log_joint(w, X, y, lam):
    margins = np.where(y == 1, 1, -1) * (with_ones(X) @ w)
    return log_expit(margins).sum() + stats.norm.logpdf(w, 0, lam**-0.5).sum()


def bayes_logistic_gradient(w, X, y, lam):
    design = with_ones(X)
    return design.T @ (y - expit(design @ w)) - lam * w


def bayes_logistic_hessian(w, X, y, lam):
    design = with_ones(X)
    p = expit(design @ w)
    return -(design.T * (p * (1 - p))) @ design - lam * np.eye(len(w))


def sample_logistic_regression(x, y, lam, n, rng):
    signed = with_ones(x).T * np.where(y == 1, 1, -1)

    def log_density(w):
        return log_expit(w @ signed).sum(axis=1) - lam / 2 * (w**2).sum(axis=1)

    # Metropolis chains run side by side, and their spread shapes the steps.
    w = rng.normal(size=(n // 6 + 1, 2))
    current, kept = log_density(w), []
    for step in range(1, 321):
        proposal = w + 1.3 * rng.normal(size=w.shape) @ np.linalg.cholesky(np.cov(w.T)).T
        proposed = log_density(proposal)
        accept = np.log(rng.random(len(w))) < proposed - current
        w[accept], current[accept] = proposal[accept], proposed[accept]
        if step > 140 and step % 30 == 0:
            kept.append(w.copy())
    return np.concatenate(kept)[:n]


def halves_and_variances(chains):
    n = chains.shape[1] // 2
    halves = np.vstack([chains[:, :n], chains[:, -n:]])
    W = halves.var(axis=1, ddof=1).mean()
    return halves, W, (n - 1) / n * W + halves.mean(axis=1).var(ddof=1)


def split_rhat(chains):
    _, W, V = halves_and_variances(chains)
    return math.sqrt(V / W)


def effective_sample_size(chains):
    halves, W, V = halves_and_variances(chains)
    m, n = halves.shape
    centred = halves - halves.mean(axis=1, keepdims=True)
    c = fftconvolve(centred, centred[:, ::-1], axes=1)[:, n - 1 :].mean(axis=0) / n
    rho = 1 - (W - c) / V
    rho[0] = 1
    J, total, smallest = 0, 0, math.inf
    while (n - 3) // 2 > J and rho[2 * J] + rho[2 * J + 1] > 0:
        smallest = min(smallest, rho[2 * J] + rho[2 * J + 1])
        total += smallest
        J += 1
    tau = -1 + 2 * total + max(rho[2 * J], 0)
    return m * n / max(tau, 1 / math.log10(m * n))


def equal_tailed_interval(draws, mass):
    return np.quantile(draws, [(1 - mass) / 2, (1 + mass) / 2])


def highest_density_interval(draws, mass):
    ordered = sorted(draws)
    span = int(mass * len(draws))
    return min(zip(ordered, ordered[span:], strict=False), key=lambda ends: ends[1] - ends[0])


def bayes_mixture_log_joint(x, z, pi, mu, sigma, alpha):
    prior = (
        stats.dirichlet.logpdf(pi, [alpha] * len(pi))
        + stats.norm.logpdf(mu, 170, 10).sum()
        + stats.uniform.logpdf(sigma, 0, 10).sum()
    )
    return prior + np.sum(np.log(pi[z]) + stats.norm.logpdf(x, mu[z], sigma[z]))


def gibbs_label_conditional(x_i, pi, mu, sigma):
    return softmax(np.log(pi) + stats.norm.logpdf(x_i, mu, sigma))


def gibbs_weight_conditional(z, K, alpha):
    return [alpha + np.sum(z == k) for k in range(K)]


def gibbs_mean_conditional(x, z, k, sigma_k):
    own = x[z == k]
    precision = 0.01 + len(own) / sigma_k**2
    return (1.7 + own.sum() / sigma_k**2) / precision, precision


def gibbs_sigma_log_ratio(x, z, k, mu_k, old, new):
    if new > 10:
        return -math.inf
    own = x[z == k]
    return np.sum(stats.norm.logpdf(own, mu_k, new) - stats.norm.logpdf(own, mu_k, old))


def gibbs_sweep_of_chains(x, pi, mu, sigma, alpha, rng):
    """Advance many chains, one in each row of pi, mu and sigma."""
    points, K = x[:, None, None], pi.shape[1]
    score = np.log(pi / sigma) - 0.5 * ((points - mu) / sigma) ** 2
    member = np.eye(K)[np.argmax(score + rng.gumbel(size=score.shape), axis=2)]
    count = member.sum(axis=0)
    pi = rng.gamma(alpha + count)
    precision = 0.01 + count / sigma**2
    mean = (1.7 + (member * points).sum(axis=0) / sigma**2) / precision
    mu = rng.normal(mean, precision**-0.5)
    squares = (member * (points - mu) ** 2).sum(axis=0)
    new = sigma * np.exp(0.8 * rng.normal(size=sigma.shape))
    log_ratio = (1 - count) * np.log(new / sigma) - squares / 2 * (new**-2 - sigma**-2)
    accept = (new < 10) & (np.log(rng.random(sigma.shape)) < log_ratio)
    return pi / pi.sum(axis=1, keepdims=True), mu, np.where(accept, new, sigma)


def sample_bayes_mixture(x, K, alpha, n, rng):
    shape = (100, K)
    state = np.full(shape, 1 / K), rng.normal(170, 10, shape), np.full(shape, 5.0)
    for _ in range(300):
        state = gibbs_sweep_of_chains(x, *state, alpha, rng)
    rows = []
    while len(rows) < n:
        for _ in range(15):
            state = gibbs_sweep_of_chains(x, *state, alpha, rng)
        order = np.argsort(state[1], axis=1)
        rows.extend(np.hstack([np.take_along_axis(part, order, axis=1) for part in state]))
    return np.array(rows[:n])


def mixture_posterior_predictive(x_new, pi, mu, sigma):
    return (pi * stats.norm.pdf(x_new, mu, sigma)).sum(axis=1).mean()
