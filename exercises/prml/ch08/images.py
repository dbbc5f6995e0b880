"""The energy of the model for removing noise from binary images [8.42]."""

from typing import Any

from checker.model import Array


def energy(x: Array, y: Array, h: Any, beta: Any, eta: Any) -> Any:
    """For images along the last two axes, so that `x` may be a stack of them."""
    pixels = (-2, -1)
    vertical = (x[..., 1:, :] * x[..., :-1, :]).sum(axis=pixels)
    horizontal = (x[..., 1:] * x[..., :-1]).sum(axis=pixels)
    return h * x.sum(axis=pixels) - beta * (vertical + horizontal) - eta * (x * y).sum(axis=pixels)


def with_pixel(x: Array, pixel: tuple[int, int], value: int) -> Array:
    changed = x.copy()
    changed[pixel] = value
    return changed


def neighbouring_values(x: Array, pixel: tuple[int, int]) -> Array:
    row, column = pixel
    around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    inside = [(r, c) for r, c in around if 0 <= r < x.shape[0] and 0 <= c < x.shape[1]]
    return x[tuple(zip(*inside, strict=True))]
