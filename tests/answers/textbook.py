import numpy as np
from numpy.linalg import det, inv


def normal(x, mean, cov):
    d = x - mean
    return np.exp(-0.5 * d @ inv(cov) @ d) / np.sqrt(det(2 * np.pi * cov))


def log_normal(x, mean, variance):
    return -0.5 * np.sum((x - mean) ** 2) / variance - 0.5 * len(x) * np.log(2 * np.pi * variance)


def gaussian_product(a, A, b, B):
    C = inv(inv(A) + inv(B))
    c = C @ (inv(A) @ a + inv(B) @ b)
    return normal(a, b, A + B), c, C


def gaussian_natural(mean, cov):
    P = inv(cov)
    return P @ mean, -P / 2, 0.5 * mean @ P @ mean + 0.5 * np.log(det(2 * np.pi * cov))


def sum_features(phi1, phi2):
    return lambda x: np.concatenate([phi1(x), phi2(x)])


def product_features(phi1, phi2):
    return lambda x: np.kron(phi1(x), phi2(x))


def cavity(m, v, m_n, v_n):
    v_cav = 1 / (1 / v - 1 / v_n)
    return v_cav * (m / v - m_n / v_n), v_cav


def clutter_normalizer(x, m_cav, v_cav, w, a):
    return (1 - w) * np.exp(log_normal(x, m_cav, v_cav + 1)) + w * np.exp(log_normal(x, 0, a))


def clutter_moments(x, m_cav, v_cav, w, a):
    signal = np.log(1 - w) + log_normal(x, m_cav, v_cav + 1)
    rho = np.exp(signal - np.logaddexp(signal, np.log(w) + log_normal(x, 0, a)))
    d = x - m_cav
    m = m_cav + rho * v_cav / (v_cav + 1) * d
    spread = rho * (1 - rho) * v_cav**2 * (d @ d) / (len(x) * (v_cav + 1) ** 2)
    return m, v_cav - rho * v_cav**2 / (v_cav + 1) + spread


def clutter_site(m, v, m_cav, v_cav, Z):
    v_n = 1 / (1 / v - 1 / v_cav)
    m_n = m_cav + (v_n + v_cav) / v_cav * (m - m_cav)
    d = m_n - m_cav
    return m_n, v_n, np.log(Z) + len(m) / 2 * np.log(v_cav / v) + d @ d / (2 * (v_n + v_cav))


def ep_log_evidence(m_sites, v_sites, log_s_hat, b):
    v = 1 / (1 / b + np.sum(1 / v_sites))
    m = v * np.sum(m_sites / v_sites[:, None], axis=0)
    B = m @ m / v - np.sum(np.sum(m_sites**2, axis=1) / v_sites)
    return len(m) / 2 * np.log(v / b) + B / 2 + np.sum(log_s_hat)


def adf_log_evidence(X, w, a, b):
    m, v, total = np.zeros(X.shape[1]), b, 0.0
    for x in X:
        total += np.log(clutter_normalizer(x, m, v, w, a))
        m, v = clutter_moments(x, m, v, w, a)
    return total
