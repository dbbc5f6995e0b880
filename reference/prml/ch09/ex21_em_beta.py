import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch09.ex21_em_beta import em_beta
from reference.prml.ch09.precisions import derive_misfit, derive_precision


@em_beta.derivation
def derive(proof: Proof, Phi: Sym, t: Sym, m: Sym, S: Sym) -> Sym:
    return derive_precision(proof, "beta", t.rows, derive_misfit(proof, Phi, t, m, S))


@em_beta.solution
def update(Phi: Array, t: Array, m: Array, S: Array) -> float:
    return float(len(t) / (np.sum((t - Phi @ m) ** 2) + np.trace(Phi @ S @ Phi.T)))


@em_beta.slip
def spread_left_out(Phi: Array, t: Array, m: Array, S: Array) -> float:
    """You put m in place of w. Doubt about the weights adds to the expected error."""
    return update(Phi, t, m, 0 * S)


@em_beta.slip
def spread_of_the_weights(Phi: Array, t: Array, m: Array, S: Array) -> float:
    """You add the variance of w. What varies in the error is Φw."""
    return float(len(t) / (np.sum((t - Phi @ m) ** 2) + np.trace(S)))


@em_beta.slip
def degrees_of_freedom(Phi: Array, t: Array, m: Array, S: Array) -> float:
    """You use N − M, as for an unbiased estimate. What multiplies ln β in the objective?"""
    return update(Phi, t, m, S) * (len(t) - len(m)) / len(t)


@em_beta.slip
def variance_returned(Phi: Array, t: Array, m: Array, S: Array) -> float:
    """You return the noise variance, and β is its precision."""
    return 1 / update(Phi, t, m, S)
