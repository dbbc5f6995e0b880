import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, integral, normal, square, trace
from exercises.prml.ch09.ex20_em_alpha import em_alpha
from reference.prml.ch09.precisions import derive_precision


@em_alpha.derivation
def derive(proof: Proof, m: Sym, S: Sym) -> Sym:
    w, second = proof.vector("w", m.rows), square(m) + trace(S)
    proof.claim("E[wᵀw]", integral(square(w) * normal(w, m, S), w), second)
    spread = integral(square(w - m) * normal(w, m, S), w)
    proof.step("expand about w = m; the cross term has mean 0", square(m) + spread)
    proof.step("the variances add up to the trace", second)
    return derive_precision(proof, "alpha", m.rows, second)


@em_alpha.solution
def update(m: Array, S: Array) -> float:
    return float(len(m) / (m @ m + np.trace(S)))


@em_alpha.slip
def spread_left_out(m: Array, S: Array) -> float:
    """You put m in place of w. The expectation of a square exceeds the square of the mean."""
    return update(m, 0 * S)


@em_alpha.slip
def variance_returned(m: Array, S: Array) -> float:
    """You return the prior's variance, and α is its precision."""
    return 1 / update(m, S)


@em_alpha.slip
def one_dimensional_constant(m: Array, S: Array) -> float:
    """Your α is right only for one weight. The density's constant depends on M."""
    return update(m, S) / len(m)
