"""The local energy difference for iterated conditional modes.

Hidden pixels x_i and observed pixels y_i take the values ±1. The energy is

    E(x, y) = h ∑_i x_i − β ∑_{i,j} x_i x_j − η ∑_i x_i y_i        [8.42],

where the middle sum takes each pair of neighbours once. A pixel's neighbours are those above,
below, left and right of it, with no wrapping round at the border. Show that the effect of one
pixel on the energy depends on local quantities alone.
"""

from typing import Annotated, Any

from checker.model import Array, Dim, Draw, Tolerance, choices, data, part, positives, reals
from exercises.prml.ch08.images import energy, neighbouring_values, with_pixel

IMAGES = choices([-1, 1], Dim("rows", min=2), Dim("columns", min=2))
# The terms are of order 1, and may cancel exactly.
Gap = Annotated[float, Tolerance(absolute=1e-10)]


def _site_in(x: Array, y: Array, pixel: tuple[int, int]) -> dict[str, Any]:
    local = {"around": neighbouring_values(x, pixel), "observed": float(y[pixel])}
    return local | {"x": x, "y": y, "pixel": pixel}


def site(draw: Draw) -> dict[str, Any]:
    x = draw(IMAGES)
    row, column = draw.rng.integers(x.shape).tolist()
    return _site_in(x, draw(IMAGES), (row, column))


def _centre_of_a_blank_image(draw: Draw) -> dict[str, Any]:
    y = draw(choices([-1, 1], 3, 3))
    return _site_in(abs(y), y, (1, 1))


@part
def energy_gap(
    neighbour_values: Annotated[Array, data("array of 2 to 4 values").taken_from(site, "around")],
    y_j: Annotated[float, choices([-1, 1]).taken_from(site, "observed")],
    h: Annotated[float, reals()],
    beta: Annotated[float, positives(0.2, 3.0)],
    eta: Annotated[float, positives(0.2, 3.0)],
) -> Gap:
    """Return E with x_j = +1 minus E with x_j = −1, all other pixels being the same in both.

    neighbour_values holds the x_i of pixel j's neighbours, and y_j is its observed value.
    beta is β, and eta is η.
    """


energy_gap.case("the book's setting", site=_centre_of_a_blank_image, h=0, beta=1.0, eta=2.1)


@energy_gap.verifier
def by_two_full_energies(
    x: Array, y: Array, pixel: tuple[int, int], h: float, beta: float, eta: float
) -> float:
    up, down = (energy(with_pixel(x, pixel, value), y, h, beta, eta) for value in (1, -1))
    return float(up - down)
