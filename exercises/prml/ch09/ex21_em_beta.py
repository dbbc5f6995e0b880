"""The EM update of β.

In Bayesian linear regression the N targets follow N(t | Φw, β⁻¹I). Treat the M weights as latent
variables. The E step gives their posterior, N(w | m, S). The only term of the M step's objective
that holds β is

    E[ln N(t | Φw, β⁻¹I)],

with the expectation over that posterior. Maximise it.
"""

from typing import Annotated

from checker.model import Array, covariances, part, vectors
from checker.numeric import under_gaussian
from exercises.prml.ch07.rvm import UNIT, Design, M, N
from exercises.prml.ch09.precisions import best_precision


@part
def em_beta(
    Phi: Design,
    t: Annotated[Array, vectors(N, scale=UNIT)],
    m: Annotated[Array, vectors(M, scale=UNIT)],
    S: Annotated[Array, covariances(M, scale=UNIT)],
) -> float:
    """Return the new β. Phi is Φ, of shape (N, M); t has shape (N,).

    m, of shape (M,), may be any mean, and S, of shape (M, M), any covariance.
    """


em_beta.case("one with more targets than weights", N=5, M=2)


@em_beta.verifier
def by_optimising(Phi: Array, t: Array, m: Array, S: Array) -> float:
    grid = under_gaussian(m, S)
    return best_precision(t - grid.points @ Phi.T, grid.shares)
