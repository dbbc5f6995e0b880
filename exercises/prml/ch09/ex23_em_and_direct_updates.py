"""EM and the direct updates of the relevance vector machine.

A relevance vector machine with N targets t, the design matrix Φ, weight precisions α_i and noise
precision β has the posterior N(w | m, S). Let γ_i = 1 − α_i S_ii. From one and the same state,
there are two ways to update the precisions:

    direct [7.87, 7.88]:   α_i ← γ_i / m_i²,          1/β ← ‖t − Φm‖² / (N − ∑γ_i);
    EM [9.67, 9.68]:       α_i ← 1 / (m_i² + S_ii),   1/β ← (‖t − Φm‖² + ∑γ_i / β) / N.

Express the EM update through the direct one, and conclude that they have the same fixed points.

Erratum: The book calls the EM and the direct updates formally equivalent, which claims too much.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Draw, part, positives, sizes, vectors
from exercises.prml.ch07.rvm import DESIGNS, M, N, NoisePrecision, WeightPrecisions, draw_targets
from exercises.prml.ch09.precisions import best_rvm_precisions


def regression(draw: Draw) -> dict[str, Any]:
    Phi, alpha, beta = draw(DESIGNS), draw["alpha"], draw["beta"]
    t = draw_targets(draw, Phi, alpha, beta)
    S = np.linalg.inv(np.diag(alpha) + beta * Phi.T @ Phi)
    m, gamma = beta * S @ Phi.T @ t, 1 - alpha * np.diag(S)
    beta_dir = (len(t) - gamma.sum()) / np.sum((t - Phi @ m) ** 2)
    return {"Phi": Phi, "t": t, "gamma": gamma, "alpha_dir": gamma / m**2, "beta_dir": beta_dir}


class EmUpdate(NamedTuple):
    alpha_em: Array
    beta_em: float


@part
def em_from_direct(
    alpha: WeightPrecisions,
    beta: NoisePrecision,
    alpha_dir: Annotated[Array, vectors(M, 0.1).taken_from(regression, "alpha_dir")],
    beta_dir: Annotated[float, positives().taken_from(regression, "beta_dir")],
    gamma: Annotated[Array, vectors(M, 0.1).taken_from(regression, "gamma")],
    N: Annotated[int, sizes(N)],
) -> EmUpdate:
    """Return (alpha_em, beta_em), the EM update from the state alpha and beta.

    alpha_dir and beta_dir are the direct update from that state, and are finite. alpha, alpha_dir,
    gamma and alpha_em have one entry for each weight. You are not given Φ, t, m or S.
    """


@em_from_direct.verifier
def from_the_hidden_data(Phi: Array, t: Array, alpha: Array, beta: float) -> EmUpdate:
    return EmUpdate(*best_rvm_precisions(Phi, t, alpha, beta))
