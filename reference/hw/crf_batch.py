"""The hidden CRF on many sequences and all classes at once. Only time is looped over.

Messages are rescaled at each frame and not kept as logarithms, so a step is one matrix product.
That is safe for any frames and any length, while transition scores differ by less than 700.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from checker.model import Array


class Weights(NamedTuple):
    Ws: Array
    Wl: Array
    Wt: Array

    def flat(self) -> Array:
        return np.concatenate([block.ravel() for block in self])


def weight_count(d: int, k: int, m: int) -> int:
    return d * k + k * m + k * (k + 1) * m


def blocks_of(w: Array, k: int, m: int) -> Weights:
    """Views of w, so that writing to a block writes to w."""
    Ws, Wl, Wt = np.split(w, [-k * (k + 2) * m, -k * (k + 1) * m])
    return Weights(Ws.reshape(-1, k), Wl.reshape(k, m), Wt.reshape(k, k + 1, m))


class Batch:
    """Sequences from the longest down, so that those still running at any time come first."""

    def __init__(self, sequences: Sequence[Array]) -> None:
        lengths = np.array([len(X) for X in sequences])
        self.order = np.argsort(-lengths, kind="stable")
        times = np.concatenate([np.arange(length) for length in lengths[self.order]])
        frames = np.concatenate([sequences[i] for i in self.order.tolist()])
        self.frames = frames[np.argsort(times, kind="stable")]
        self.time_starts = np.cumsum(np.bincount(times))[:-1]


class Sweep:
    """The forward pass. `log_Z[y, i]` is ln Z(y, sequence i), in the order that they were given."""

    def __init__(self, w: Array, batch: Batch, k: int, m: int) -> None:
        Ws, Wl, Wt = blocks_of(w, k, m)
        self._batch = batch
        move_scores = np.moveaxis(Wt + Wl[:, None], -1, 0)  # class, state, previous state
        best_move = move_scores.max(axis=(1, 2), keepdims=True)
        moves = np.exp(move_scores - best_move)
        self._starts, self._moves = moves[:, :, k:], moves[:, :, :k].copy()
        fit_scores = Ws.T @ batch.frames.T
        best_fit = fit_scores.max(axis=0)
        self._fits = np.split(np.exp(fit_scores - best_fit), batch.time_starts, axis=1)

        self._alphas: list[Array] = []
        self._scales: list[Array] = []
        log_Z = np.zeros((m, 1, len(batch.order)))
        for fit, shift in zip(self._fits, np.split(best_fit, batch.time_starts), strict=True):
            running = len(shift)
            arriving = (
                self._moves @ self._alphas[-1][..., :running] if self._alphas else self._starts
            )
            alpha = arriving * fit
            scale = alpha.sum(axis=1, keepdims=True)
            alpha /= scale
            log_Z[..., :running] += np.log(scale) + shift + best_move
            self._alphas.append(alpha)
            self._scales.append(scale)
        self.log_Z: Array = log_Z[:, 0, np.argsort(batch.order)]

    def gradient(self, shares: Array) -> Array:
        """The gradient of ∑ shares · log_Z. β is linear in its last value, so it carries them."""
        last_beta = shares[:, None, self._batch.order]
        beta = np.repeat(last_beta, self._moves.shape[1], axis=1)
        move_counts, occupancy = np.zeros_like(self._moves), []
        for t in reversed(range(len(self._fits))):
            running = self._fits[t].shape[1]
            visits = self._alphas[t] * beta[..., :running]
            occupancy.append(visits.sum(axis=0))
            if t:
                ahead = beta[..., :running] * self._fits[t] / self._scales[t]
                move_counts += ahead @ self._alphas[t - 1][..., :running].swapaxes(1, 2)
                beta[..., :running] = self._moves.swapaxes(1, 2) @ ahead
        counts = np.dstack([move_counts * self._moves, visits.sum(axis=2)])
        Wt = np.moveaxis(counts, 0, -1)
        Ws = (np.hstack(occupancy[::-1]) @ self._batch.frames).T
        return Weights(Ws, Wt.sum(axis=1), Wt).flat()


def class_log_posteriors(sweep: Sweep) -> Array:
    """ln P(y | sequence i) at [y, i]."""
    return np.asarray(scipy.special.log_softmax(sweep.log_Z, axis=0))


def loss_and_gradient(
    w: Array, batch: Batch, labels: Array, k: int, m: int, lam: float
) -> tuple[float, Array]:
    sweep, truth = Sweep(w, batch, k, m), np.eye(m)[labels].T
    log_posteriors = class_log_posteriors(sweep)
    loss = lam * (w @ w) / 2 - np.sum(truth * log_posteriors) / len(labels)
    return float(loss), lam * w + sweep.gradient((np.exp(log_posteriors) - truth) / len(labels))


def descend(
    start: Array, batch: Batch, labels: Array, k: int, m: int, lam: float, iterations: int
) -> Array:
    """Where L-BFGS stands after at most that many iterations."""
    found = scipy.optimize.minimize(
        loss_and_gradient,
        start,
        args=(batch, labels, k, m, lam),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": iterations},
    )
    return np.asarray(found.x)
