"""The mean squared distance between pairs.

For n numbers x_1, …, x_n, consider the mean over all n² ordered pairs, those with i = j included:

    (1/n²) ∑_i ∑_j (x_i − x_j)².

Show that it can be found from two running sums, without visiting any pair.
"""

from itertools import product
from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Scale, part, positives, reals, sizes, vectors

COUNT, UNIT = Dim("n", min=2, max=8), Scale()


def sample(draw: Draw) -> dict[str, Any]:
    """The numbers are well apart, so that the result does not drown in rounding."""
    x = (draw(reals(-4, 2)) + np.cumsum(draw(vectors(COUNT, 0.2, 1.5)))) * draw(UNIT)
    return {"x": x, "sum_x": x.sum(), "sum_x2": x @ x}


Count = Annotated[int, sizes(COUNT)]
Sum = Annotated[float, reals().taken_from(sample, "sum_x")]
SumOfSquares = Annotated[float, positives().taken_from(sample, "sum_x2")]


@part
def mean_pairwise_square(n: Count, sum_x: Sum, sum_x2: SumOfSquares) -> float:
    """Return that mean, from n ≥ 1, sum_x = ∑ x_i and sum_x2 = ∑ x_i², in any units."""


mean_pairwise_square.case(
    "a single number", n=1, sample={"x": np.array([3.0]), "sum_x": 3, "sum_x2": 9}
)


@mean_pairwise_square.verifier
def by_visiting_every_pair(x: Array) -> float:
    return float(np.mean([(first - second) ** 2 for first, second in product(x, x)]))
