"""Reads the MSR Action3D skeletons, and describes each frame by its pose and its motion."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy

from checker.model import Array

_HIP, _HEAD = 6, 19
_FRAMES = 20
_SHARE_OF_REST_REMOVED = 0.5
_VELOCITY_WEIGHT = 6.0


@dataclass(frozen=True)
class Actions:
    """`motions` has shape (sequences, frames, features), and `labels` index `action_numbers`."""

    motions: Array
    labels: Array
    subjects: Array
    action_numbers: Array

    def where(self, chosen: Array) -> "Actions":
        rows = self.motions[chosen], self.labels[chosen], self.subjects[chosen]
        return Actions(*rows, self.action_numbers)


def load(path: Path) -> Actions:
    with np.load(path) as arrays:
        recordings = np.split(arrays["frames"].astype(float), np.cumsum(arrays["lengths"])[:-1])
        action_numbers, labels = np.unique(arrays["action"], return_inverse=True)
        return Actions(
            np.array([*map(motion, recordings)]), labels, arrays["subject"], action_numbers
        )


def motion(recording: Array) -> Array:
    """It uses no other recording, and takes out much of the performer's size, stance and pace."""
    trunk = np.median(np.linalg.norm(recording[:, _HEAD] - recording[:, _HIP], axis=1))
    poses = recording.reshape(len(recording), -1) / trunk
    poses = scipy.ndimage.gaussian_filter1d(poses, 1, axis=0, mode="nearest")
    poses -= _SHARE_OF_REST_REMOVED * np.median(poses[:3], axis=0)
    pose_at = scipy.interpolate.make_interp_spline(np.linspace(0, 1, len(poses)), poses, k=1)
    poses = pose_at(np.linspace(0, 1, _FRAMES))
    return np.hstack([poses, _VELOCITY_WEIGHT * np.gradient(poses, axis=0)])
