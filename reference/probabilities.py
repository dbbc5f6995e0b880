"""Turns weights into probabilities. The weights may be numbers or symbols."""

import numpy as np

from checker.model import Array


def normalised(table: Array, axis: int | None = None) -> Array:
    """Scaled to sum to 1 along `axis`, or else as a whole."""
    return np.asarray(table / table.sum(axis=axis, keepdims=True))
