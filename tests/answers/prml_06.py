"""Model-written answers to PRML chapter 6, from the statements alone."""

import itertools
import math

import numpy as np
from scipy.special import expit, log_expit, softmax
from scipy.stats import norm


def sum_features(phi1, phi2):
    return lambda x: np.concatenate([phi1(x), phi2(x)])


def product_features(phi1, phi2):
    return lambda x: np.outer(phi1(x), phi2(x)).ravel()


def composed_features(psi, phi):
    return lambda x: psi(phi(x))


def bilinear_features(A):
    values, vectors = np.linalg.eigh(A)
    roots = np.sqrt(np.clip(values, 0, None))
    return lambda x: roots * (vectors.T @ x)


def split_sum_features(phi_a, idx_a, phi_b, idx_b):
    return lambda x: np.hstack([phi_b(x[idx_b]), phi_a(x[idx_a])])


def split_product_features(phi_a, idx_a, phi_b, idx_b):
    return lambda x: np.kron(phi_a(x[idx_a]), phi_b(x[idx_b]))


def scale_from_dual(a, f_train):
    return a @ f_train


def ridge_scale(f_train, t, lam):
    return f_train @ t / (lam + f_train @ f_train)


def gaussian_features(x, sigma, P):
    u = x / sigma
    monomials = [
        math.prod(ui**k / math.sqrt(math.factorial(k)) for ui, k in zip(u, powers, strict=True))
        for powers in itertools.product(range(P + 1), repeat=len(x))
        if sum(powers) <= P
    ]
    return np.exp(-u @ u / 2) * np.array(monomials)


def subsets(elements):
    ordered = sorted(elements)
    return [
        frozenset(chosen)
        for size in range(len(ordered) + 1)
        for chosen in itertools.combinations(ordered, size)
    ]


def subset_features(A, D):
    return np.array([U <= A for U in subsets(D)])


def shared_subsets(A1, A2):
    return set(subsets(A1 & A2))


def reparametrise(g, F, J):
    J_inv = np.linalg.inv(J)
    return J_inv.T @ g, J_inv.T @ F @ J_inv


def gaussian_mean_score(x, mu, S):
    return np.linalg.solve(S, x - mu)


def fisher_information(S):
    return np.linalg.inv(S)


def fisher_kernel(x, x2, mu, S):
    return (x - mu) @ np.linalg.inv(S) @ (x2 - mu)


def cross_bound(k11, k22):
    return math.sqrt(k11 * k22)


def violating_vector(K):
    return np.linalg.eigh(K).eigenvectors[:, 0]


def decompose(w, Phi):
    alpha = np.linalg.pinv(Phi.T) @ w
    return alpha, w - Phi.T @ alpha


def input_noise_basis(x, X, nu):
    weights = nu(x - X)
    return weights / weights.sum()


def input_noise_regression(x, X, t, nu):
    return input_noise_basis(x, X, nu) @ t


def component_weights(x, X, sigma):
    return softmax(-0.5 * ((x - X) / sigma) ** 2)


def nw_density(t_new, x, X, t, sigma):
    return component_weights(x, X, sigma) @ norm.pdf(t_new, t, sigma)


def nw_moments(x, X, t, sigma):
    weights = component_weights(x, X, sigma)
    mean = weights @ t
    return mean, sigma**2 + weights @ t**2 - mean**2


def input_error_weights(z, X, g):
    weights = [g(x_n - z) for x_n in X]
    total = sum(weights)
    return [weight / total for weight in weights]


def input_error_regression(z, X, t, g):
    return np.average(t, weights=g(X - z))


def gram(kernel, rows, columns):
    return np.array([[kernel(a, b) for b in columns] for a in rows])


def gp_predict(kernel, X, t, beta, x_new):
    C_inv = np.linalg.inv(gram(kernel, X, X) + np.eye(len(X)) / beta)
    k = np.array([kernel(x, x_new) for x in X])
    return k @ C_inv @ t, kernel(x_new, x_new) + 1 / beta - k @ C_inv @ k


def equivalent_kernel(phi, alpha):
    return lambda x, x2: phi(x) @ phi(x2) / alpha


def weight_posterior_from_gp(Phi, C_inv, t, alpha):
    m = Phi.T @ C_inv @ t / alpha
    S = np.eye(Phi.shape[1]) / alpha - Phi.T @ C_inv @ Phi / alpha**2
    return m, S


def gp_predict_joint(kernel, X, t, beta, X_new):
    C = gram(kernel, X, X) + np.eye(len(X)) / beta
    cross = gram(kernel, X, X_new)
    prior = gram(kernel, X_new, X_new) + np.eye(len(X_new)) / beta
    gain = np.linalg.solve(C, cross).T
    return gain @ t, prior - gain @ cross


def gp_predict_multi(kernel, X, T, beta, x_new):
    mean, var = gp_predict(kernel, X, T, beta, x_new)
    return mean, var * np.eye(T.shape[1])


def diag_factor(w):
    return np.diag(np.sqrt(w))


def sum_factor(Ra, Rb):
    return np.vstack([Ra, Rb])


def eigenvalue_floor(w, lam):
    return min(w) + lam


def curvature(a):
    s = expit(a)
    return np.diag(s * (1 - s))


def newton_step(a, t, C):
    W = curvature(a)
    return C @ np.linalg.solve(np.eye(len(a)) + W @ C, t - expit(a) + W @ a)


def latent_mean(k, t, s):
    return k @ (t - s)


def latent_var(k, c, C, s):
    return c - k @ np.linalg.solve(C + np.diag(1 / (s * (1 - s))), k)


def laplace_log_evidence(a_hat, t, C):
    log_likelihood = log_expit((2 * t - 1) * a_hat).sum()
    _, log_det = np.linalg.slogdet(np.eye(len(t)) + C @ curvature(a_hat))
    return log_likelihood - a_hat @ np.linalg.solve(C, a_hat) / 2 - log_det / 2


def explicit_grad(a_hat, t, C, dC):
    W = curvature(a_hat)
    r = np.linalg.inv(C) @ a_hat
    return r @ dC @ r / 2 - np.trace(np.linalg.solve(np.eye(len(t)) + C @ W, dC @ W)) / 2


def mode_derivative(a_hat, t, C, dC):
    return np.linalg.solve(np.eye(len(t)) + C @ curvature(a_hat), dC @ (t - expit(a_hat)))


def total_grad(a_hat, t, C, dC):
    s = expit(a_hat)
    posterior_cov = np.linalg.inv(np.linalg.inv(C) + curvature(a_hat))
    # Psi is stationary at the mode, so only the determinant feels the mode move.
    slope = -np.diag(posterior_cov) * s * (1 - s) * (1 - 2 * s) / 2
    return explicit_grad(a_hat, t, C, dC) + slope @ mode_derivative(a_hat, t, C, dC)
