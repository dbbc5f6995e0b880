"""Names for the array types used throughout."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

type Array = NDArray[Any]

# Takes points as the rows of a matrix, and returns one value for each.
type LogDensity = Callable[[Array], Array]
