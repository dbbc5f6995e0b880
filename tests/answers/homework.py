"""Model-written answers to the homework, from the statements alone."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal, norm

log_sum = np.logaddexp.reduce


def gmm1d_expected_loglik(x, R, pi, mu, sigma):
    return np.sum(R * (np.log(pi) + norm.logpdf(x[:, None], mu, sigma)))


def gmm1d_m_step(x, R):
    counts = R.sum(axis=0)
    mu = x @ R / counts
    variance = (R * (x[:, None] - mu) ** 2).sum(axis=0) / counts
    return counts / len(x), mu, np.sqrt(variance)


def gmm1d_e_step(x, pi, mu, sigma):
    return softmax(np.log(pi) + norm.logpdf(x[:, None], mu, sigma), axis=1)


def split_weights(w, d, k, m):
    Ws, Wl, Wt = np.split(w, [d * k, d * k + k * m])
    return Ws.reshape(d, k), Wl.reshape(k, m), Wt.reshape(k, k + 1, m)


def hcrf_features(y, s, X, k, m):
    d = X.shape[1]
    phi = np.zeros(d * k + k * m + k * (k + 1) * m)
    Fs, Fl, Ft = split_weights(phi, d, k, m)
    previous = k
    for frame, state in zip(X, s, strict=True):
        Fs[:, state] += frame
        Fl[state, y] += 1
        Ft[state, previous, y] += 1
        previous = state
    return phi


def batch_messages(w, batch, k, m):
    """Run on equally long sequences at once. The axes are time, sequence, class, new, old."""
    n, T, d = batch.shape
    Ws, Wl, Wt = split_weights(w, d, k, m)
    node = (batch @ Ws).transpose(1, 0, 2)[:, :, None, :] + Wl.T
    edge = node[1:, ..., None] + Wt[:, :k].transpose(2, 0, 1)
    alpha, beta = np.zeros((2, T, n, m, k))
    alpha[0] = node[0] + Wt[:, k].T
    for t in range(T - 1):
        alpha[t + 1] = log_sum(edge[t] + alpha[t][..., None, :], axis=-1)
    for t in reversed(range(T - 1)):
        beta[t] = log_sum(edge[t] + beta[t + 1][..., None], axis=-2)
    return alpha, beta, edge


def batch_posteriors(w, batch, k, m):
    alpha, beta, edge = batch_messages(w, batch, k, m)
    log_Z = log_sum(alpha[-1], axis=-1)
    states = np.exp(alpha + beta - log_Z[..., None])
    pairs = np.exp(alpha[:-1, ..., None, :] + edge + beta[1:, ..., None] - log_Z[..., None, None])
    return log_Z, states, pairs


def weighted_features(batch, states, pairs, weight):
    """Add up the expected features, with a weight for each sequence and class."""
    Fs = np.einsum("ntd,tnyi,ny->di", batch, states, weight)
    Fl = np.einsum("tnyi,ny->iy", states, weight)
    moves = np.einsum("nyij,ny->ijy", pairs.sum(axis=0), weight)
    starts = np.einsum("nyi,ny->iy", states[0], weight)
    Ft = np.concatenate([moves, starts[:, None]], axis=1)
    return np.concatenate([Fs.ravel(), Fl.ravel(), Ft.ravel()])


def hcrf_forward_backward(w, X, k, m):
    alpha, beta, _ = batch_messages(w, X[None], k, m)
    return alpha[:, 0].swapaxes(0, 1), beta[:, 0].swapaxes(0, 1)


def hcrf_marginals(w, X, k, m):
    log_Z, _, pairs = batch_posteriors(w, X[None], k, m)
    return softmax(log_Z[0]), pairs[:, 0].transpose(1, 0, 3, 2)


def hcrf_log_partition(w, y, X, k, m):
    log_Z, states, pairs = batch_posteriors(w, X[None], k, m)
    return log_Z[0, y], weighted_features(X[None], states, pairs, np.eye(m)[[y]])


def hcrf_objective(w, sequences, labels, k, m, lam):
    n = len(sequences)
    loss, grad = lam / 2 * w @ w, lam * w
    lengths = np.array([len(X) for X in sequences])
    for T in np.unique(lengths):
        chosen = np.flatnonzero(lengths == T)
        batch = np.array([sequences[i] for i in chosen])
        truth = np.eye(m)[labels[chosen]]
        log_Z, states, pairs = batch_posteriors(w, batch, k, m)
        log_P = log_Z - log_sum(log_Z, axis=1, keepdims=True)
        loss -= np.sum(truth * log_P) / n
        grad += weighted_features(batch, states, pairs, np.exp(log_P) - truth) / n
    return loss, grad


def hcrf_predict(w, sequences, k, m):
    return [int(np.argmax(batch_posteriors(w, X[None], k, m)[0])) for X in sequences]


def hcrf_train(sequences, labels, k, m, lam):
    rng = np.random.default_rng(0)
    size = sequences[0].shape[1] * k + k * m + k * (k + 1) * m
    fits = []
    for _ in range(5):
        # At w = 0 all the hidden states are alike, and the gradient keeps them so.
        fit = minimize(
            hcrf_objective,
            0.1 * rng.standard_normal(size),
            args=(sequences, labels, k, m, lam),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": 50},
        )
        fits.append(fit)
        if fit.fun <= 0.05:
            break
    return min(fits, key=lambda fit: fit.fun).x


def hcrf_evaluate(labels, predicted, m):
    confusion = np.zeros((m, m), dtype=int)
    np.add.at(confusion, (labels, predicted), 1)
    return np.mean(labels == predicted), confusion


def tied_hmm_parameter_count(M, K, D):
    return (M - 1) + M * (M - 1) + M * (K - 1) + K * D + K * D * (D + 1) // 2


def tied_hmm_e_step(obs, initial, A, w, mu, Sigma):
    T, M = len(obs), len(initial)
    with np.errstate(divide="ignore"):
        log_initial, log_A, log_w = np.log(initial), np.log(A), np.log(w)
    log_gauss = np.column_stack(
        [multivariate_normal(mean, cov).logpdf(obs) for mean, cov in zip(mu, Sigma, strict=True)]
    )
    joint = log_w + log_gauss[:, None, :]
    emit = logsumexp(joint, axis=2)
    alpha, beta = np.zeros((2, T, M))
    alpha[0] = log_initial + emit[0]
    for t in range(1, T):
        alpha[t] = emit[t] + log_sum(alpha[t - 1][:, None] + log_A, axis=0)
    for t in reversed(range(T - 1)):
        beta[t] = log_sum(log_A + emit[t + 1] + beta[t + 1], axis=1)
    loglik = log_sum(alpha[-1])
    gamma = np.exp(alpha + beta - loglik)
    xi = np.exp(alpha[:-1, :, None] + log_A + (emit + beta)[1:, None, :] - loglik)
    return gamma, xi, gamma[:, :, None] * softmax(joint, axis=2), loglik


def tied_hmm_m_step(obs, gamma, xi, gamma_mix):
    moves, picks, share = xi.sum(axis=0), gamma_mix.sum(axis=0), gamma_mix.sum(axis=1)
    mu, Sigma = [], []
    for r in share.T:
        mu.append(r @ obs / r.sum())
        centred = obs - mu[-1]
        Sigma.append((centred.T * r) @ centred / r.sum())
    A = moves / moves.sum(axis=1, keepdims=True)
    w = picks / picks.sum(axis=1, keepdims=True)
    return gamma[0], A, w, mu, Sigma
