"""Model-written answers to PRML chapter 7, from the statements alone."""

import numpy as np
from scipy.special import expit


def parzen_score(x, X, t, kernel):
    values = np.array([kernel(x, point) for point in X])
    return values[t == 1].mean() - values[t == -1].mean()


def linear_rule(Phi, t):
    plus, minus = Phi[t > 0].mean(axis=0), Phi[t < 0].mean(axis=0)
    return plus - minus, (minus @ minus - plus @ plus) / 2


def rescale(w, b, a, gamma):
    return gamma * w, gamma * b, gamma * a, 1 / np.linalg.norm(w)


def two_point_svm(x_pos, x_neg):
    gap = x_pos - x_neg
    a = 2 / (gap @ gap)
    w = a * gap
    return w, 1 - w @ x_pos, a


def margin_from_multipliers(a):
    return sum(a) ** -0.5


def margin_from_dual_value(L):
    return 1 / np.sqrt(2 * L)


def margin_from_weights(w):
    return 1 / np.sqrt(w @ w)


def optimal_dual_value(a):
    return a.sum() / 2


def label_probability(t, y):
    return 1 / (1 + np.exp(-t * y))


def regularised_error(w, b, Phi, t, lam):
    return np.logaddexp(0, -t * (Phi @ w + b)).sum() + lam * w @ w


def svr_eliminate(a, a_hat, Phi, C):
    return Phi.T @ (a - a_hat), C - a, C - a_hat


def svr_dual(a, a_hat, K, t, eps):
    net = a - a_hat
    return -0.5 * net @ K @ net - eps * np.sum(a + a_hat) + net @ t


def multipliers_from_residuals(r, eps, C):
    return [C if x > eps else 0 for x in r], [C if x < -eps else 0 for x in r]


def rvm_posterior(Phi, t, alpha, beta):
    Sigma = np.linalg.inv(np.diag(alpha) + beta * Phi.T @ Phi)
    return beta * Sigma @ Phi.T @ t, Sigma


def complete_square(Phi, t, alpha, beta):
    H = np.diag(alpha) + beta * Phi.T @ Phi
    m = np.linalg.solve(H, beta * Phi.T @ t)
    return m, H, 0.5 * (beta * t @ t - m @ H @ m)


def rvm_log_evidence(Phi, t, alpha, beta):
    _, H, E0 = complete_square(Phi, t, alpha, beta)
    log_dets = np.log(alpha).sum() - np.linalg.slogdet(H)[1]
    return 0.5 * (len(t) * np.log(beta / (2 * np.pi)) + log_dets) - E0


def as_linear_gaussian(Phi, alpha, beta):
    N, M = Phi.shape
    return np.zeros(M), np.diag(alpha), Phi, np.zeros(N), beta * np.eye(N)


def target_marginal(Phi, alpha, beta):
    N = len(Phi)
    return np.zeros(N), np.eye(N) / beta + (Phi / alpha) @ Phi.T


def fit_summary(Phi, t, alpha, beta):
    """Return the posterior mean, the gammas and the squared residual."""
    m, Sigma = rvm_posterior(Phi, t, alpha, beta)
    return m, 1 - alpha * np.diag(Sigma), np.sum((t - Phi @ m) ** 2)


def evidence_gradient(Phi, t, alpha, beta):
    m, gamma, misfit = fit_summary(Phi, t, alpha, beta)
    return (gamma / alpha - m**2) / 2, ((len(t) - gamma.sum()) / beta - misfit) / 2


def reestimate(Phi, t, alpha, beta):
    m, gamma, misfit = fit_summary(Phi, t, alpha, beta)
    return gamma / m**2, (len(t) - gamma.sum()) / misfit


def reestimate_map(Phi, t, alpha, beta, a, b, c, d):
    m, gamma, misfit = fit_summary(Phi, t, alpha, beta)
    alpha_new = (gamma + 2 * (a - 1)) / (m**2 + 2 * b)
    beta_new = (len(t) - gamma.sum() + 2 * (c - 1)) / (misfit + 2 * d)
    return alpha_new, beta_new


def rvm_predict(phi_new, Phi, t, alpha, beta):
    m, Sigma = rvm_posterior(Phi, t, alpha, beta)
    return m @ phi_new, 1 / beta + phi_new @ Sigma @ phi_new


def sparsity_quality(Phi, t, alpha, beta, i):
    _, C = target_marginal(np.delete(Phi, i, axis=1), np.delete(alpha, i), beta)
    v = np.linalg.solve(C, Phi[:, i])
    return v @ Phi[:, i], v @ t


def rvm_lambda(alpha_i, s, q):
    return 0.5 * (np.log(alpha_i) - np.log(alpha_i + s) + q**2 / (alpha_i + s))


def d2_lambda(alpha, s, q):
    return 0.5 * (-1 / alpha**2 + 1 / (alpha + s) ** 2 + 2 * q**2 / (alpha + s) ** 3)


def best_alpha(s, q):
    return s**2 / (q**2 - s) if q**2 > s else np.inf


def curvature_at_best(s, q):
    return d2_lambda(best_alpha(s, q), s, q)


def S_and_Q(u, Phi, Sigma, t, beta):
    row = beta * u - beta**2 * u @ Phi @ Sigma @ Phi.T
    return row @ u, row @ t


def grad_log_posterior(w, Phi, t, alpha):
    return Phi.T @ (t - expit(Phi @ w)) - alpha * w


def hess_log_posterior(w, Phi, t, alpha):
    H = -np.diag(alpha)
    for phi in Phi:
        y = expit(w @ phi)
        H = H - y * (1 - y) * np.outer(phi, phi)
    return H


def evidence_grad_fixed_B(w_hat, Sigma, alpha):
    return 0.5 * (1 / alpha - w_hat**2 - np.diag(Sigma))


def update_alpha(w_hat, Sigma, alpha):
    return (1 - alpha * np.diag(Sigma)) / w_hat**2
