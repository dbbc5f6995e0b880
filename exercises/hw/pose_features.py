"""Turns recordings of skeletons into the short frames that a sequence model reads."""

from collections.abc import Sequence

import numpy as np

from checker.model import Array

# With the penalty λ = 0.001, frames much shorter than this need weights that cost too much.
_TYPICAL_LENGTH = 3.0


class PoseFeatures:
    """The leading principal components of the training frames, and then a constant 1."""

    def __init__(self, training: Sequence[Array], components: int) -> None:
        frames = np.vstack([*map(_flat_frames, training)])
        variances, axes = np.linalg.eigh(np.cov(frames.T))
        self._mean = frames.mean(axis=0)
        self._axes = axes[:, ::-1][:, :components] * _TYPICAL_LENGTH / np.sqrt(variances.sum())

    def __call__(self, recordings: Sequence[Array]) -> list[Array]:
        projected = ((_flat_frames(poses) - self._mean) @ self._axes for poses in recordings)
        return [np.column_stack([frames, np.ones(len(frames))]) for frames in projected]


def _flat_frames(recording: Array) -> Array:
    return recording.reshape(len(recording), -1)
