"""The drawing of one case: its sizes, its scale and its inputs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from checker.errors import CourseError

Kind = Literal["real", "positive", "covariance", "integer", "size", "function", "data"]
# What the square matrices of a case may be made to have, to tell one mistake from another.
Structure = Literal["", "diagonal", "commuting"]
CONTINUOUS = ("real", "positive", "covariance")
# Draws a whole problem at once, and names its pieces.
Scenario = Callable[["Draw"], Mapping[str, Any]]

# The first cases of a part follow a plan, so that no seed can miss a kind of input.
_EQUAL_SIZE_CASES = range(8)
_LARGEST_CASE, _RISING_CASE, _FALLING_CASE = 8, 9, 10
_SMALL_SCALE_CASES, _LARGE_SCALE_CASES = (11, 13), (12, 14)


@dataclass(frozen=True)
class Dim:
    """A size that the inputs of one case share."""

    name: str
    max: int = 4
    min: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.min <= self.max:
            raise CourseError(f"Dim {self.name} needs 0 <= min <= max.")

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Scale:
    """A unit of length that the inputs of one case share: mostly 1, at times an extreme."""

    name: str = "scale"
    small: float = 1e-4
    large: float = 1e4


@dataclass(frozen=True)
class Neutral:
    """The plainest value of an input. `words` follow its name, and `like` makes it in a shape."""

    words: str
    like: Callable[[Any], Any]


@dataclass(frozen=True)
class Inputs:
    """How one parameter is drawn, and what students and derivations may assume of it."""

    sample: Callable[["Draw"], Any]
    description: str
    shape: tuple[Dim | int, ...] = ()
    kind: Kind = "data"
    neutral: Neutral | None = None
    # It is drawn on its own, and so no other input can stand in for it.
    is_free: bool = False

    def drawn_by(self, sample: Callable[["Draw"], Any]) -> "Inputs":
        """The same kind of input, drawn another way: for one that depends on other inputs."""
        return replace(self, sample=sample, is_free=False)

    def taken_from(self, scenario: Scenario, name: str) -> "Inputs":
        """One piece of a scenario. Verifiers and derivations can use its other pieces too."""
        return self.drawn_by(lambda draw: draw.scenario(scenario)[name])

    def described(self, description: str) -> "Inputs":
        """With other words in the stub."""
        return replace(self, description=description)


class Draw:
    """One case in the making. `draw["x"]` is an input, and `draw(D)` a size or a fresh value."""

    def __init__(
        self,
        rng: np.random.Generator,
        number: int,
        parameters: Mapping[str, Inputs],
        pins: Mapping[str, Any],
        structure: Structure = "",
    ) -> None:
        self.rng = rng
        self.structure = structure
        # How many matrices were given that structure, and the axes that they share, by size.
        self.structured = 0
        self._shared_axes: dict[int, Any] = {}
        self.sizes: dict[str, int] = {}
        self.unused_pins = set(pins)
        self.context: dict[str, Any] = {}
        self._scenarios: dict[Scenario, Mapping[str, Any]] = {}
        self.number = number
        self._parameters = parameters
        self._pins = pins
        self._values: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            inputs = self._parameters[name]
            value = self(self._pinned(name) if name in self._pins else inputs)
            if inputs.kind in CONTINUOUS:
                value = np.array(value, dtype=float) if inputs.shape else float(value)
                self._note_sizes(name, inputs, value)
            self._values[name] = value
        return self._values[name]

    def __call__(self, source: Any) -> Any:
        match source:
            case Inputs(sample):
                return sample(self)
            case Dim(name):
                if name not in self.sizes:
                    pinned = name in self._pins
                    self.sizes[name] = self._pinned(name) if pinned else self._size(source)
                return self.sizes[name]
            case Scale(name, small, large):
                if name in self._pins:
                    return self._pinned(name)
                extreme = large if self.number in _LARGE_SCALE_CASES else 1.0
                return small if self.number in _SMALL_SCALE_CASES else extreme
        return source

    def scenario(self, scenario: Scenario) -> Mapping[str, Any]:
        """A scenario is drawn once for the case, unless the case pins it by its name."""
        if scenario not in self._scenarios:
            name = scenario.__name__
            pieces = self._pinned(name) if name in self._pins else scenario
            self._scenarios[scenario] = pieces(self) if callable(pieces) else pieces
            self.context |= self._scenarios[scenario]
        return self._scenarios[scenario]

    def principal_axes(self, size: int) -> Any:
        """An orthogonal matrix: a fresh one, unless the case has a structure."""
        axes, _ = np.linalg.qr(self.rng.normal(size=(size, size)))
        if not self.structure or size < 2:
            return axes
        if self.structure == "diagonal" or size in self._shared_axes:
            self.structured += 1
        return self._shared_axes.setdefault(
            size, np.eye(size) if self.structure == "diagonal" else axes
        )

    def _pinned(self, name: str) -> Any:
        self.unused_pins.discard(name)
        return self._pins[name]

    def _size(self, dim: Dim) -> int:
        if self.number in _EQUAL_SIZE_CASES:
            return min(max(1 + self.number // 2, dim.min), dim.max)
        if self.number == _LARGEST_CASE:
            return dim.max
        unused = [n for n in range(max(dim.min, 2), dim.max + 1) if n not in self.sizes.values()]
        if unused and self.number in (_RISING_CASE, _FALLING_CASE):
            return unused[0 if self.number == _RISING_CASE else -1]
        return int(self.rng.integers(dim.min, dim.max + 1))

    def _note_sizes(self, name: str, inputs: Inputs, value: Any) -> None:
        """A pinned array fixes its sizes for the inputs that are drawn after it."""
        actual = np.shape(value)
        wanted = tuple(
            self.sizes.setdefault(dim.name, length) if isinstance(dim, Dim) else dim
            for dim, length in zip(inputs.shape, actual, strict=False)
        )
        if wanted != actual or len(actual) != len(inputs.shape):
            raise CourseError(f"{name} has shape {actual}, which is not: {inputs.description}.")


def rounded(value: Any, digits: int = 3) -> Any:
    """Keep a few significant digits, so that a failing input can be read and retyped exactly."""
    entries = [float(f"{entry:.{digits}g}") for entry in np.ravel(value).tolist()]
    return np.reshape(entries, np.shape(value)) if np.ndim(value) else entries[0]
