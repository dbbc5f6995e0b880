"""The EM update of α.

In Bayesian linear regression the M weights have the prior N(w | 0, α⁻¹I). Treat them as latent
variables. The E step gives their posterior, N(w | m, S). The only term of the M step's objective
that holds α is

    E[ln N(w | 0, α⁻¹I)],

with the expectation over that posterior. Maximise it [9.63].
"""

from typing import Annotated

from checker.model import Array, covariances, part, vectors
from checker.numeric import under_gaussian
from exercises.prml.ch07.rvm import UNIT, M
from exercises.prml.ch09.precisions import best_precision


@part
def em_alpha(
    m: Annotated[Array, vectors(M, scale=UNIT)], S: Annotated[Array, covariances(M, scale=UNIT)]
) -> float:
    """Return the new α. m has shape (M,), and the covariance S has shape (M, M)."""


em_alpha.case("a posterior centred at 0", m=[0, 0])


@em_alpha.verifier
def by_optimising(m: Array, S: Array) -> float:
    grid = under_gaussian(m, S)
    return best_precision(grid.points, grid.shares)
