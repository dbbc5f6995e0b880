"""Model-written answers to PRML chapter 10, from the statements alone."""

from itertools import permutations

import numpy as np
from numpy.linalg import inv
from scipy import stats
from scipy.optimize import brentq
from scipy.special import (
    digamma,
    expit,
    gammaln,
    logsumexp,
    multigammaln,
    polygamma,
    softmax,
    xlogy,
)

LOG_2PI = np.log(2 * np.pi)


def logdet(A):
    return np.linalg.slogdet(A)[1]


def gaussian_bound_and_kl(x, v0, s2, m_q, v_q):
    v = 1 / (1 / v0 + 1 / s2)
    kl = (np.log(v / v_q) + (v_q + (m_q - v * x / s2) ** 2) / v - 1) / 2
    return stats.norm.logpdf(x, 0, np.sqrt(v0 + s2)) - kl, kl


def meanfield_2d(mu, Lam):
    return mu, 1 / np.diag(Lam), Lam[0, 1] ** 2 / (Lam[0, 0] * Lam[1, 1])


def second_solution(mu, Lam):
    return mu + np.array([-Lam[0, 1] / Lam[0, 0], 1])


def best_factor(P, factors, j):
    return P.sum(axis=tuple(axis for axis in range(3) if axis != j)), 1


def kl_gradients(mu, Sigma, mean_p, cov_p):
    P = inv(Sigma)
    offset = mu - mean_p
    return P @ offset, (P - P @ (cov_p + np.outer(offset, offset)) @ P) / 2


def closest_gaussian(weights, means, covs):
    mean = weights @ means
    offsets = means - mean
    return mean, np.tensordot(weights, covs, axes=1) + (offsets.T * weights) @ offsets


def point_mass_step(log_lik, log_prior, i0):
    q_z = softmax(log_lik[i0])
    bounds = log_lik @ q_z + log_prior + stats.entropy(q_z)
    return q_z, bounds, np.argmax(bounds)


def alpha_divergence(p, q, alpha):
    if alpha == 1:
        return p @ np.log(p / q)
    if alpha == -1:
        return q @ np.log(q / p)
    return 4 / (1 - alpha**2) * (1 - p ** ((1 + alpha) / 2) @ q ** ((1 - alpha) / 2))


def update_q_mu(x, prior, E_tau):
    mu0, lam0, _, _ = prior
    return (lam0 * mu0 + x.sum()) / (lam0 + len(x)), (lam0 + len(x)) * E_tau


def update_q_tau(x, prior, mu_N, lam_N):
    mu0, lam0, a0, b0 = prior
    squares = np.sum((x - mu_N) ** 2) + lam0 * (mu_N - mu0) ** 2 + (len(x) + lam0) / lam_N
    return a0 + (len(x) + 1) / 2, b0 + squares / 2


def tau_limits(xbar, s2, prior):
    return 1 / s2, 2 / s2**2


def expected_precision(x, prior):
    mu0, lam0, a0, b0 = prior
    mean, _ = update_q_mu(x, prior, 1)
    return (2 * a0 + len(x)) / (2 * b0 + np.sum((x - mean) ** 2) + lam0 * (mean - mu0) ** 2)


def model_decomposition(p_m, joints, q_m, q_z):
    p = np.concatenate([weight * joint for weight, joint in zip(p_m, joints, strict=True)])
    q = np.concatenate([weight * states for weight, states in zip(q_m, q_z, strict=True)])
    return q @ np.log(p / q), -q @ np.log(p / p.sum() / q)


def model_posterior(p_m, L_m):
    scores = np.log(p_m) + L_m
    return softmax(scores), logsumexp(scores)


def mean_log_weights(alpha):
    return digamma(alpha) - digamma(alpha.sum())


def mean_logdet(W, nu):
    D = len(W)
    return digamma((nu - np.arange(D)) / 2).sum() + D * np.log(2) + logdet(W)


def mean_log_gaussian(x, beta, m, W, nu):
    return (mean_logdet(W, nu) - len(m) * LOG_2PI - expected_quadratic(x, beta, m, W, nu)) / 2


def mean_log_joint(X, post):
    components = list(zip(*post[1:], strict=True))
    table = [[mean_log_gaussian(x, *component) for component in components] for x in X]
    return mean_log_weights(post[0]) + np.array(table)


def vb_responsibilities(X, post):
    return softmax(mean_log_joint(X, post), axis=1)


def inverse_scale(X, r_k, m, prior):
    _, beta0, m0, W0, _ = prior
    return inv(W0) + ((X - m).T * r_k) @ (X - m) + beta0 * np.outer(m - m0, m - m0)


def vb_gauss_wishart(X, r, prior):
    _, beta0, m0, _, nu0 = prior
    Nk = r.sum(axis=0)
    m = (beta0 * m0 + r.T @ X) / (beta0 + Nk)[:, None]
    W = np.array([inv(inverse_scale(X, r[:, k], m[k], prior)) for k in range(len(Nk))])
    return beta0 + Nk, m, W, nu0 + Nk


def expected_quadratic(x, beta, m, W, nu):
    return len(x) / beta + nu * (x - m) @ W @ (x - m)


def expected_weights(r, alpha0):
    alpha = alpha0 + r.sum(axis=0)
    return alpha / alpha.sum()


def bound_data_terms(Nk, xbar, S, post):
    alpha, beta, m, W, nu = post
    per_point = [
        mean_log_gaussian(xbar[k], beta[k], m[k], W[k], nu[k]) - nu[k] * np.trace(S[k] @ W[k]) / 2
        for k in range(len(Nk))
    ]
    return Nk @ per_point, Nk @ mean_log_weights(alpha)


def mean_log_dirichlet(alpha0, alpha):
    return gammaln(alpha0.sum()) - gammaln(alpha0).sum() + (alpha0 - 1) @ mean_log_weights(alpha)


def mean_log_gauss_wishart(density, under):
    beta0, m0, W0, nu0 = density
    _, m, W, nu = under
    D = len(m)
    log_B = -nu0 / 2 * (logdet(W0) + D * np.log(2)) - multigammaln(nu0 / 2, D)
    return log_B + 0.5 * (
        D * (np.log(beta0) - LOG_2PI)
        + (nu0 - D) * mean_logdet(W, nu)
        - beta0 * expected_quadratic(m0, *under)
        - nu * np.trace(inv(W0) @ W)
    )


def bound_other_terms(r, post, prior):
    alpha = post[0]
    components = list(zip(*post[1:], strict=True))
    return (
        mean_log_dirichlet(np.full(len(alpha), prior[0]), alpha),
        sum(mean_log_gauss_wishart(prior[1:], component) for component in components),
        xlogy(r, r).sum(),
        mean_log_dirichlet(alpha, alpha),
        sum(mean_log_gauss_wishart(component, component) for component in components),
    )


def vb_bound(X, r, post, prior):
    T3, T4, T5, T6, T7 = bound_other_terms(r, post, prior)
    return np.sum(r * mean_log_joint(X, post)) + T3 + T4 - T5 - T6 - T7


def vb_bound_gradients(X, r, post, prior):
    alpha, beta, m, W, nu = post
    alpha0, beta0, m0, _, nu0 = prior
    D = X.shape[1]
    Nk = r.sum(axis=0)
    shortfall = alpha0 + Nk - alpha
    g_alpha = shortfall * polygamma(1, alpha) - shortfall.sum() * polygamma(1, alpha.sum())
    g_beta = D / 2 * (beta0 + Nk - beta) / beta**2
    g_m, g_W, g_nu = [], [], []
    for k in range(len(Nk)):
        A = inverse_scale(X, r[:, k], m[k], prior)
        trigammas = polygamma(1, (nu[k] - np.arange(D)) / 2).sum()
        g_m.append(nu[k] * W[k] @ (r[:, k] @ (X - m[k]) + beta0 * (m0 - m[k])))
        g_W.append(((nu0 + Nk[k]) * inv(W[k]) - nu[k] * A) / 2)
        g_nu.append((nu0 + Nk[k] - nu[k]) * trigammas / 4 + (D - np.trace(W[k] @ A)) / 2)
    return g_alpha, g_beta, g_m, g_W, g_nu, mean_log_joint(X, post) - np.log(r) - 1


def vb_predictive(x, post):
    density = 0
    for alpha, beta, m, W, nu in zip(*post, strict=True):
        df = nu + 1 - len(x)
        shape = (1 + beta) / (beta * df) * inv(W)
        density += alpha * stats.multivariate_t(m, shape, df=df).pdf(x)
    return density / post[0].sum()


def large_n_limit(f, xbar, S, x):
    scores = np.log(f) + [stats.multivariate_normal.logpdf(x, xbar[k], S[k]) for k in range(len(f))]
    return inv(S), softmax(scores), np.exp(scores).sum()


def large_n_spread(f, S):
    spread = np.array([P**2 + np.outer(np.diag(P), np.diag(P)) for P in inv(S)])
    return f * (1 - f), S / f[:, None, None], spread / f[:, None, None]


def equivalent_settings(pi, mu, Sigma):
    settings = {}
    for order in map(list, permutations(range(len(pi)))):
        setting = pi[order], mu[order], Sigma[order]
        settings[tuple(part.tobytes() for part in setting)] = setting
    return list(settings.values())


def mixture_bound(L, w):
    return w @ L + stats.entropy(w)


def symmetrised_bound(L, K):
    return L + gammaln(K + 1)


def reestimate_weights(r, pi_old):
    pi = r.mean(axis=0)
    return pi, xlogy(r.sum(axis=0), pi / pi_old).sum()


def map_component(X, r_k, prior):
    _, m, W, nu = vb_gauss_wishart(X, r_k[:, None], prior)
    return m[0], inv(W[0]) / (nu[0] - X.shape[1])


def variance_floor(prior, N):
    W0, nu0 = prior[3:]
    return 1 / (np.linalg.eigvalsh(W0).max() * (nu0 + N - len(W0)))


def meanfield_gap(Lam):
    return (np.log(np.diag(Lam)).sum() - logdet(Lam)) / 2


def misleading_posterior(dim, margin):
    Lam = np.eye(dim)
    Lam[0, 1] = Lam[1, 0] = np.sqrt(1 - np.exp(-2 * (margin + 1)))
    return Lam


def update_w(Phi, t, a, b, c, d):
    S = inv(a / b * np.eye(Phi.shape[1]) + c / d * Phi.T @ Phi)
    return c / d * S @ Phi.T @ t, S


def mean_squared_residual(Phi, t, m, S):
    return np.sum((t - Phi @ m) ** 2) + np.trace(Phi.T @ Phi @ S)


def update_precisions(Phi, t, m, S, prior):
    return np.array(prior) + 0.5 * np.array(
        [len(m), m @ m + np.trace(S), len(t), mean_squared_residual(Phi, t, m, S)]
    )


def mean_log_gamma(a0, b0, a, b):
    return a0 * np.log(b0) - gammaln(a0) + (a0 - 1) * (digamma(a) - np.log(b)) - b0 * a / b


def regression_bound(Phi, t, m, S, a, b, c, d, prior):
    a0, b0, c0, d0 = prior
    at_mean_beta = sum(regression_bound_terms(Phi, t, c / d, m, S, a, b, a0, b0))
    # Replace ln E[beta] by E[ln beta] in the likelihood term.
    correction = len(t) / 2 * (digamma(c) - np.log(c))
    return at_mean_beta + correction + mean_log_gamma(c0, d0, c, d) - mean_log_gamma(c, d, c, d)


def predictive_moments(phi, m, S, c, d):
    return m @ phi, phi @ S @ phi + d / (c - 1)


def regression_bound_terms(Phi, t, beta, m, S, a, b, a0, b0):
    N, M = Phi.shape
    return (
        N / 2 * (np.log(beta) - LOG_2PI) - beta / 2 * mean_squared_residual(Phi, t, m, S),
        M / 2 * (digamma(a) - np.log(b) - LOG_2PI) - a / b / 2 * (m @ m + np.trace(S)),
        mean_log_gamma(a0, b0, a, b),
        (logdet(S) + M * (1 + LOG_2PI)) / 2,
        stats.gamma(a, scale=1 / b).entropy(),
    )


def mixture_eta(pi, mu, Lam):
    eta = []
    for p, m, P in zip(pi, mu, Lam, strict=True):
        eta += [np.log(p), logdet(P) / 2, -m @ P @ m / 2, *(P @ m), *(-P.ravel() / 2)]
    return eta


def mixture_u(x, z):
    return np.kron(z, np.r_[1, 1, 1, x, np.outer(x, x).ravel()])


def chi_prior(prior, K):
    alpha0, beta0, m0, W0, nu0 = prior
    second = inv(W0) + beta0 * np.outer(m0, m0)
    return np.tile(np.r_[alpha0 - 1, nu0 - len(m0), beta0, beta0 * m0, second.ravel()], K)


def post_from_chi(chi, K, D):
    blocks = chi.reshape(K, -1)
    beta = blocks[:, 2]
    m = blocks[:, 3 : 3 + D] / beta[:, None]
    W = inv(blocks[:, 3 + D :].reshape(K, D, D) - np.einsum("k,ki,kj->kij", beta, m, m))
    return blocks[:, 0] + 1, beta, m, W, blocks[:, 1] + D


def log_second_derivative(x):
    return -1 / x**2


def log_dual(lam):
    return 1 + np.log(lam)


def best_slope(x):
    return 1 / x


def log_sigmoid_curvature(x):
    return -expit(x) * expit(-x)


def sigmoid_upper_bound(xi):
    lam = expit(-xi)
    return lam, lam * xi - np.log(expit(xi))


def lambda_slope(xi):
    return (expit(xi) * expit(-xi) / 2 - (expit(xi) - 0.5) / (2 * xi)) / xi


def curvatures(x):
    return log_sigmoid_curvature(x), 1 / 96 if x == 0 else -lambda_slope(x) / (2 * x)


def jj_lambda(xi):
    return 1 / 8 if xi == 0 else np.tanh(xi / 2) / (4 * xi)


def sigmoid_lower_bound(x, xi):
    return expit(xi) * np.exp((x - xi) / 2 - jj_lambda(xi) * (x**2 - xi**2))


def logistic_posterior(Phi, t, m0, S0, xi):
    lam = np.array([jj_lambda(value) for value in xi])
    S = inv(inv(S0) + 2 * (Phi.T * lam) @ Phi)
    return S @ (np.linalg.solve(S0, m0) + Phi.T @ (t - 0.5)), S


def absorb_point(m, S, phi, t):
    Phi, targets = phi[None, :], np.array([t])

    def movement(xi):
        return update_xi(Phi, *logistic_posterior(Phi, targets, m, S, [xi]))[0] - xi

    xi = brentq(movement, 0, abs(m @ phi) + phi @ S @ phi + 2)
    return *logistic_posterior(Phi, targets, m, S, [xi]), xi


def q_grad_xi(Phi, m, S, xi):
    return lambda_slope(xi) * (xi**2 - update_xi(Phi, m, S) ** 2)


def update_xi(Phi, m, S):
    return np.sqrt(np.einsum("ni,ij,nj->n", Phi, S + np.outer(m, m), Phi))


def bound_grad_xi(Phi, t, m0, S0, xi):
    return q_grad_xi(Phi, *logistic_posterior(Phi, t, m0, S0, xi), xi)


def logistic_bound(Phi, t, m0, S0, xi):
    m, S = logistic_posterior(Phi, t, m0, S0, xi)
    gaussian = (logdet(S) - logdet(S0) + m @ inv(S) @ m - m0 @ inv(S0) @ m0) / 2
    return gaussian + sum(np.log(expit(x)) - x / 2 + jj_lambda(x) * x**2 for x in xi)


def log_isotropic(x, m, v):
    return -(len(x) * np.log(2 * np.pi * v) + np.sum((x - m) ** 2) / v) / 2


def log_signal_and_clutter(x, m, v, w, a):
    with np.errstate(divide="ignore"):
        log_shares = np.log([1 - w, w])
    return log_shares + np.array([log_isotropic(x, m, v + 1), log_isotropic(x, 0, a)])


def adf_log_evidence(X, w, a, b):
    m, v, total = np.zeros(X.shape[1]), b, 0
    for x in X:
        total += logsumexp(log_signal_and_clutter(x, m, v, w, a))
        m, v = clutter_moments(x, m, v, w, a)
    return total


def log_mass(c, h, tau):
    return c + h @ h / (2 * tau) + len(h) / 2 * np.log(2 * np.pi / tau)


def refine_conjugate(m, v, site, factor):
    c = log_isotropic(m, 0, v) - site[0] + factor[0]
    h = m / v - site[1] + factor[1]
    tau = 1 / v - site[2] + factor[2]
    return h / tau, 1 / tau, log_mass(c, h, tau), factor


def cavity(m, v, m_n, v_n):
    v_cav = 1 / (1 / v - 1 / v_n)
    return v_cav * (m / v - m_n / v_n), v_cav


def clutter_normalizer(x, m_cav, v_cav, w, a):
    return np.exp(log_signal_and_clutter(x, m_cav, v_cav, w, a)).sum()


def clutter_moments(x, m_cav, v_cav, w, a):
    signal, clutter = softmax(log_signal_and_clutter(x, m_cav, v_cav, w, a))
    gain = v_cav / (v_cav + 1)
    shift = gain * (x - m_cav)
    v = signal * gain + clutter * v_cav + signal * clutter * (shift @ shift) / len(x)
    return m_cav + signal * shift, v


def clutter_site(m, v, m_cav, v_cav, Z):
    m_n, v_n = cavity(m, v, m_cav, v_cav)
    return m_n, v_n, np.log(Z) + log_isotropic(m_n, m, v) - log_isotropic(m_n, m_cav, v_cav)


def ep_log_evidence(m_sites, v_sites, log_s_hat, b):
    precisions = 1 / v_sites
    c = log_s_hat.sum() - precisions @ (m_sites**2).sum(axis=1) / 2
    c -= m_sites.shape[1] / 2 * np.log(2 * np.pi * b)
    return log_mass(c, precisions @ m_sites, 1 / b + precisions.sum())
