"""Matrices whose rank no reasonable method can mistake."""

from typing import Any

import numpy as np

from checker.model import Draw, rounded


def full_rank(draw: Draw, rows: int, columns: int) -> Any:
    """Random singular vectors, with singular values between 0.5 and 2.5."""
    left, _, right = np.linalg.svd(draw.rng.normal(size=(rows, columns)), full_matrices=False)
    return rounded(left * draw.rng.uniform(0.5, 2.5, min(rows, columns)) @ right)
