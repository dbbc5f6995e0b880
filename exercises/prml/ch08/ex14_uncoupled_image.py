"""An image model with no coupling and no bias.

Hidden pixels x_i and observed pixels y_i take the values ±1, and p(x, y) ∝ exp(−E(x, y)). With
no bias and no coupling between neighbours, the energy [8.42] is

    E(x, y) = −η ∑_i x_i y_i,    with η > 0, called eta.

Find the most probable x given y, show by how much every other image loses, and find how
probable the winner is. The grid no longer matters, so an image is an array of D pixels.
"""

from math import comb
from typing import Annotated

import numpy as np

from checker.model import Array, Dim, choices, integers, part, positives, sizes
from exercises.prml.ch08.images import energy

PIXELS = Dim("D", max=12)
Eta = Annotated[float, positives(0.2, 3.0)]


def _energies(images: Array, y: Array, eta: float) -> Array:
    return np.asarray(energy(images[..., None, :], y, 0, 0, eta))


def _all_images(D: int) -> Array:
    return 2.0 * np.indices((2,) * D).reshape(D, -1).T - 1


@part
def map_image(y: Annotated[Array, choices([-1, 1], PIXELS)], eta: Eta) -> Array:
    """Return the image x that maximises p(x | y)."""


@map_image.verifier
def by_trying_every_image(y: Array, eta: float) -> Array:
    images = _all_images(len(y))
    return np.asarray(images[_energies(images, y, eta).argmin()])


@part
def excess_energy(d: Annotated[int, integers(1, 12)], eta: Eta) -> float:
    """Return E(x, y) minus the least energy, if x differs from the best image in d ≥ 0 pixels."""


excess_energy.case("the best image itself", d=0)


@excess_energy.verifier
def by_flipping_pixels(d: int, eta: float, rng: np.random.Generator) -> float:
    y = rng.choice([-1.0, 1.0], PIXELS.max)
    best = by_trying_every_image(y, eta)
    x = np.where(rng.permutation(len(y)) < d, -best, best)
    return float(_energies(x, y, eta) - _energies(best, y, eta))


@part
def map_probability(D: Annotated[int, sizes(PIXELS)], eta: Eta) -> float:
    """Return p(x | y) for the best image x of D pixels. D may be as large as 100."""


map_probability.case("a large image", D=100, eta=2.1)
map_probability.case("a large and noisy image", D=100, eta=0.2)


@map_probability.verifier(when=lambda D: PIXELS.max >= D)
def by_enumeration(D: int, eta: float, rng: np.random.Generator) -> float:
    weights = np.exp(-_energies(_all_images(D), rng.choice([-1.0, 1.0], D), eta))
    return float(weights.max() / weights.sum())


@map_probability.verifier
def by_counting_images_of_equal_energy(D: int, eta: float) -> float:
    images = np.where(np.tri(D + 1, D, k=-1), -1.0, 1.0)
    weights = np.exp(-_energies(images, np.ones(D), eta))
    return float(weights.max() / sum(comb(D, k) * weight for k, weight in enumerate(weights)))
