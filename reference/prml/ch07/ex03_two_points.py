import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, dot, square
from exercises.prml.ch07.ex03_two_points import Plane, two_point_svm


@two_point_svm.derivation
def derive(proof: Proof, x_pos: Sym, x_neg: Sym) -> tuple[Sym, Sym, Sym]:
    delta = proof.define("δ", x_pos - x_neg)
    a = proof.define("a", 2 / square(delta))
    w = proof.define("w", a * delta)
    b = proof.define("b", -dot(w, x_pos + x_neg) / 2)

    z = proof.scalar("z")
    peak = a - square(delta) * (z - a) ** 2 / 2
    proof.claim(
        "[7.12] gives both points one multiplier z, and the dual peaks at z = a",
        2 * z - square(z * x_pos - z * x_neg) / 2,
        peak,
    )
    proof.step("take out z", 2 * z - z**2 * square(delta) / 2)
    proof.step("complete the square in z", peak)

    for name, x, label in (("x_pos", x_pos, 1), ("x_neg", x_neg, -1)):
        proof.claim(f"the constraint of {name} is active", dot(w, x) + b, label)
        proof.step("measure from the midpoint", label * dot(w, delta) / 2)
        proof.step("wᵀδ = a‖δ‖² = 2", label)

    v, c = proof.vector("v", x_pos.rows), proof.scalar("c")
    slack_pos = proof.define("slack₊", dot(v, x_pos) + c - 1)
    slack_neg = proof.define("slack₋", -dot(v, x_neg) - c - 1)
    excess = square(v - w) / 2 + a * (slack_pos + slack_neg)
    proof.claim("any other feasible (v, c) costs more", (square(v) - square(w)) / 2, excess)
    proof.step("expand about w", square(v - w) / 2 + dot(w, v - w))
    proof.step("substitute w = aδ", square(v - w) / 2 + a * (dot(delta, v) - 2))
    proof.step("δᵀv − 2 is the sum of the slacks", excess)
    return w, b, a


@two_point_svm.solution
def bisector(x_pos: Array, x_neg: Array) -> Plane:
    delta = x_pos - x_neg
    a = 2 / (delta @ delta)
    return Plane(a * delta, -a * delta @ (x_pos + x_neg) / 2, a)


def _stretched(x_pos: Array, x_neg: Array, factor: float) -> Plane:
    w, b, a = bisector(x_pos, x_neg)
    return Plane(factor * w, factor * b, factor * a)


@two_point_svm.slip
def factor_two_missing(x_pos: Array, x_neg: Array) -> Plane:
    """Your y changes by 1 between the two points. By how much must it change?"""
    return _stretched(x_pos, x_neg, 0.5)


@two_point_svm.slip
def difference_for_w(x_pos: Array, x_neg: Array) -> Plane:
    """Your w is the difference of the points. That is the right direction, but the constraints
    fix its length too."""
    return _stretched(x_pos, x_neg, np.sum((x_pos - x_neg) ** 2) / 2)


@two_point_svm.slip
def unit_normal(x_pos: Array, x_neg: Array) -> Plane:
    """Your w has length 1. Here its length is set by the value of y at the two points."""
    return _stretched(x_pos, x_neg, float(np.linalg.norm(x_pos - x_neg)) / 2)


@two_point_svm.slip
def no_bias(x_pos: Array, x_neg: Array) -> Plane:
    """Your plane passes through the origin. Through which point must it pass?"""
    return bisector(x_pos, x_neg)._replace(b=0.0)


@two_point_svm.slip
def bias_negated(x_pos: Array, x_neg: Array) -> Plane:
    """Your b has the wrong sign. Evaluate y midway between the points."""
    w, b, a = bisector(x_pos, x_neg)
    return Plane(w, -b, a)
