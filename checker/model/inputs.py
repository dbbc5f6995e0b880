"""Generators of inputs, for use in a part's annotations."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from checker.errors import CourseError
from checker.model.draws import Dim, Draw, Inputs, Neutral, Scale, rounded
from checker.runtime.functions import Formula

Size = Dim | int

# Far enough from singular that inv, solve and Cholesky agree to rounding.
_EIGENVALUES = (0.3, 3.0)

_ZERO = Neutral("is 0", np.zeros_like)
_ONE = Neutral("is 1", np.ones_like)
_HALF = Neutral("is ½", lambda x: np.full_like(x, 0.5))
_IDENTITY = Neutral("is the identity", lambda x: np.zeros_like(x) + np.eye(x.shape[-1]))
_UNIFORM = Neutral("is uniform", lambda x: np.full_like(x, x.mean()))


def reals(low: float = -2.0, high: float = 2.0, *, scale: Scale | float = 1.0) -> Inputs:
    """Numbers drawn evenly between `low` and `high`."""
    return _uniform((), low, high, scale)


def positives(low: float = 0.2, high: float = 5.0, *, scale: Scale | float = 1.0) -> Inputs:
    """Positive numbers, drawn evenly in the logarithm."""
    if not 0 < low < high:
        raise CourseError(f"positives needs 0 < low < high, not {low} and {high}.")

    def sample(draw: Draw) -> Any:
        return rounded(np.exp(draw.rng.uniform(np.log(low), np.log(high))) * draw(scale))

    return Inputs(sample, "positive number", (), "positive", _ONE, True)


def probabilities(low: float = 0.1, high: float = 0.9) -> Inputs:
    """Probabilities, away from 0 and 1. Pin those with `case` if the statement allows them."""
    if not 0 < low < high < 1:
        raise CourseError(f"probabilities needs 0 < low < high < 1, not {low} and {high}.")
    return Inputs(reals(low, high).sample, "probability", (), "positive", _HALF, True)


def vectors(
    length: Size, low: float = -2.0, high: float = 2.0, *, scale: Scale | float = 1.0
) -> Inputs:
    """Arrays of one axis."""
    return _uniform((length,), low, high, scale)


def matrices(
    rows: Size, columns: Size, low: float = -2.0, high: float = 2.0, *, scale: Scale | float = 1.0
) -> Inputs:
    """Arrays of two axes, with no structure."""
    general = _uniform((rows, columns), low, high, scale)

    def sample(draw: Draw) -> Any:
        matrix = draw(general)
        if draw.structure == "diagonal" and rows == columns and low < 0 < high:
            draw.structured += 1
            return np.diag(np.diag(matrix))
        return matrix

    return replace(general, sample=sample)


def covariances(size: Size, *, scale: Scale | float = 1.0) -> Inputs:
    """Well-conditioned covariances of vectors of that `scale`. No two share their axes."""

    def sample(draw: Draw) -> Any:
        n = draw(size)
        axes = draw.principal_axes(n)
        # One eigenvalue from each band keeps the matrix away from a multiple of I.
        bands = (draw.rng.permutation(n) + draw.rng.uniform(0.1, 0.9, n)) / n
        low, high = _EIGENVALUES
        matrix = (axes * low * (high / low) ** bands) @ axes.T
        matrix = (matrix + matrix.T) / 2 * draw(scale) ** 2
        # Rounding would turn the shared axes a little.
        return matrix if draw.structure == "commuting" else rounded(matrix)

    description = f"symmetric positive definite array of shape ({size}, {size})"
    return Inputs(sample, description, (size, size), "covariance", _IDENTITY, True)


def stacked(count: Size, inputs: Inputs) -> Inputs:
    """`count` draws of an array, along a new first axis."""
    shape = (count, *inputs.shape)
    description = (
        f"array of shape {_spelled(shape)}, stacking {count} of these: {inputs.description}"
    )
    stack = inputs.drawn_by(lambda draw: np.array([draw(inputs) for _ in range(draw(count))]))
    return replace(stack, shape=shape, description=description, is_free=inputs.is_free)


def distributions(*shape: Size, joint: bool = False) -> Inputs:
    """Positive tables that sum to 1 along the last axis, or over all axes if `joint`."""

    def sample(draw: Draw) -> Any:
        weights = draw.rng.uniform(0.25, 1.0, [draw(n) for n in shape]) ** 2
        rows = weights.reshape(1 if joint else -1, -1 if joint else weights.shape[-1])
        # Whole thousandths, or finer for long rows, so that what is shown sums to 1.
        total = 10 ** (2 + len(str(rows.shape[1])))
        counts = np.floor(total * rows / rows.sum(axis=1, keepdims=True))
        counts[:, -1] += total - counts.sum(axis=1)
        return (counts / total).reshape(weights.shape)

    summed = "that sums to 1" if joint or len(shape) == 1 else "whose last axis sums to 1"
    description = f"array of shape {_spelled(shape)} {summed}"
    return Inputs(sample, description, shape, "positive", _UNIFORM, True)


def choices(values: Sequence[float], *shape: Size) -> Inputs:
    """Numbers from a short list, such as labels. An array has each, if it is large enough."""

    def sample(draw: Draw) -> Any:
        lengths = [draw(n) for n in shape]
        picks = draw.rng.choice(values, int(np.prod(lengths)))
        if len(picks) >= len(values):
            picks[: len(values)] = values
        return draw.rng.permutation(picks).reshape(lengths).astype(float)

    listed = " or ".join(f"{value:g}" for value in values)
    description = f"array of shape {_spelled(shape)}, each entry {listed}" if shape else listed
    return Inputs(sample, description, shape, "real", is_free=True)


def sizes(dim: Dim) -> Inputs:
    """A size itself, as an int."""
    return Inputs(lambda draw: draw(dim), "whole number", (dim,), "size", is_free=True)


def integers(low: int, high: int) -> Inputs:
    """Ints from `low` to `high`, both included."""
    return Inputs(
        lambda draw: int(draw.rng.integers(low, high + 1)),
        "whole number",
        (),
        "integer",
        is_free=True,
    )


def indices(length: Size) -> Inputs:
    """Positions along an axis."""
    description = f"index from 0 to {length} − 1"
    return Inputs(
        lambda draw: int(draw.rng.integers(draw(length))), description, (), "integer", is_free=True
    )


def generators() -> Inputs:
    """A source of randomness, for a sampler."""
    return Inputs(
        lambda draw: np.random.default_rng(int(draw.rng.integers(2**62))), "numpy Generator"
    )


def data(description: str, sample: Callable[[Draw], Any] | None = None) -> Inputs:
    """Anything made of numbers, text, arrays and built-in containers, such as a graph."""

    def undrawn(_: Draw) -> None:
        raise CourseError(f"Give `data('{description}')` a sampler, or use `taken_from`.")

    return Inputs(sample or undrawn, description)


def formulas(description: str, source: str, *shape: Size, **constants: Any) -> Inputs:
    """Functions, written as a numpy lambda in which each `{constant}` is drawn afresh.

    `shape` is that of the function's value.
    """

    def sample(draw: Draw) -> Formula:
        return formula(source, **{name: draw(inputs) for name, inputs in constants.items()})

    return Inputs(sample, description, shape, "function", is_free=True)


def formula(source: str, **constants: Any) -> Formula:
    """One function, written as a numpy lambda, with each `{constant}` filled in."""

    def spelled(value: Any) -> str:
        if isinstance(value, np.ndarray):
            return f"np.array({value.tolist()})"
        text = repr(value.item() if isinstance(value, np.generic) else value)
        return f"({text})" if text.startswith(("-", "lambda")) else text

    return Formula(source.format_map({name: spelled(value) for name, value in constants.items()}))


def feature_maps(inputs: Size, features: Size, *, scale: Scale | float = 1.0) -> Inputs:
    """Nonlinear functions from vectors to vectors."""
    return formulas(
        f"function from an array of shape ({inputs},) to one of shape ({features},)",
        "lambda x: {amplitude} * np.sin({W} @ np.ravel(x) + {b})",
        features,
        amplitude=positives(0.5, 3.0, scale=scale),
        W=matrices(features, inputs),
        b=vectors(features),
    )


def _uniform(shape: tuple[Size, ...], low: float, high: float, scale: Scale | float) -> Inputs:
    if not low < high:
        raise CourseError(f"An input's range needs low < high, not {low} and {high}.")

    def sample(draw: Draw) -> Any:
        return rounded(draw.rng.uniform(low, high, [draw(n) for n in shape]) * draw(scale))

    description = f"array of shape {_spelled(shape)}" if shape else "number"
    description = f"positive {description}" if low > 0 else description
    neutral = _ZERO if low <= 0 <= high else _ONE if low > 0 else None
    return Inputs(sample, description, shape, "positive" if low > 0 else "real", neutral, True)


def _spelled(shape: tuple[Size, ...]) -> str:
    return f"({', '.join(map(str, shape))}{',' if len(shape) == 1 else ''})"
