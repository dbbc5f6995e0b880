import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch06.ex15_cauchy_schwarz import cross_bound, violating_vector


def _form(k11: Sym, k12: Sym, k22: Sym, v1: Sym, v2: Sym) -> Sym:
    """vᵀKv."""
    return k11 * v1**2 + 2 * k12 * v1 * v2 + k22 * v2**2


@cross_bound.derivation
def derive_bound(proof: Proof, k11: Sym, k22: Sym) -> Sym:
    k12, v1, v2 = map(proof.scalar, ("k12", "v1", "v2"))
    bound = proof.define("bound", sp.sqrt(k11 * k22))

    title = "beyond the bound, vᵀKv is negative at v = (−k12, k11)"
    proof.claim(title, _form(k11, k12, k22, -k12, k11), k11 * (bound**2 - k12**2))
    proof.step("k11 times the determinant", k11 * (k11 * k22 - k12**2))
    proof.step("a difference of squares", k11 * (bound**2 - k12**2))

    proof.claim_sign("at the bound, vᵀKv is never negative", _form(k11, bound, k22, v1, v2), ">=")
    proof.step("a perfect square", (sp.sqrt(k11) * v1 + sp.sqrt(k22) * v2) ** 2)
    return bound


@cross_bound.solution
def geometric_mean(k11: float, k22: float) -> float:
    return float(np.sqrt(k11 * k22))


@cross_bound.slip
def no_square_root(k11: float, k22: float) -> float:
    """That is the limit on the square of k12."""
    return k11 * k22


@cross_bound.slip
def arithmetic_mean(k11: float, k22: float) -> float:
    """That limit comes from v = (1, ±1) alone. Other vectors give a tighter one, unless the two
    diagonal entries are equal."""
    return (k11 + k22) / 2


@violating_vector.derivation
def derive_vector(proof: Proof, K: Sym) -> list[Sym]:
    k11, k12, k22 = K[0, 0], K[0, 1], K[1, 1]
    v1 = proof.define("v1", sp.Piecewise((-k12, k11 > 0), (-(k22 + 1) / (2 * k12), True)))
    v2 = proof.define("v2", sp.Piecewise((k11, k11 > 0), (1, True)))

    with proof.case(k11 > 0):
        title = "if k11 > 0, vᵀKv has the sign of the determinant, which is negative"
        proof.claim(title, _form(k11, k12, k22, v1, v2), k11 * (k11 * k22 - k12**2))
        proof.step("put in v", k11**2 * k22 - k11 * k12**2)
        proof.step("take out k11", k11 * (k11 * k22 - k12**2))
    with proof.case(k11 <= 0):
        title = "if k11 = 0, then k12 ≠ 0, and vᵀKv is linear in v1"
        proof.claim(title, _form(0, k12, k22, v1, v2), -1)
        proof.step("v2 = 1", 2 * k12 * v1 + k22)
        proof.step("v1 is chosen to outweigh k22", -1)
    return [v1, v2]


@violating_vector.solution
def against_the_first_row(K: Array) -> Array:
    (k11, k12), (_, k22) = K
    return np.array([-k12, k11] if k11 > 0 else [-(k22 + 1) / (2 * k12), 1.0])


@violating_vector.slip
def fixed_vector(K: Array) -> Array:
    """No one vector serves for every K. v must follow the sign of k12, and the sizes of the
    diagonal entries."""
    return np.array([1.0, -1.0])


@violating_vector.slip
def sign_alone(K: Array) -> Array:
    """Entries of equal size work only if |k12| exceeds the mean of k11 and k22. The limit is lower
    than that, so v must make up for unequal diagonal entries."""
    return np.array([1.0, -np.sign(K[0, 1])])


@violating_vector.slip
def zero_diagonal_overlooked(K: Array) -> Array:
    """Your v works while k11 > 0, but gives vᵀKv = 0 when k11 = 0. That case needs its own."""
    return np.array([-K[0, 1], K[0, 0]])
