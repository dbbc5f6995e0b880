"""Names for the array types used throughout."""

from collections.abc import Callable
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# Takes points as the rows of a matrix, and returns one value for each.
LogDensity: TypeAlias = Callable[[Array], Array]
