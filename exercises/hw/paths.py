"""Every value of a row of hidden variables, for verifiers that sum by brute force."""

import numpy as np

from checker.model import Array


def all_paths(states: int, length: int) -> Array:
    """One path in each row."""
    return np.indices((states,) * length).reshape(length, -1).T
