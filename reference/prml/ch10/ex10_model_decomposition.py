from collections.abc import Callable

import numpy as np
import sympy as sp

from checker.model import Array, Dim, distributions, vectors
from checker.proof import Proof, Sym, total
from exercises.prml.ch10.ex10_model_decomposition import Decomposition, model_decomposition
from reference.prml.ch10.finite_bounds import divergence


def _model(proof: Proof, given: Callable[..., Sym], m: int) -> tuple[Sym, Sym]:
    states = Dim(f"S_{m}")
    joint = given(f"joints[{m}]", vectors(states), value=lambda joints: joints[m])
    q = given(f"q_z[{m}]", distributions(states), value=lambda q_z: q_z[m])
    proof.assume(f"q(Z | {m}) sums to 1", total(q), 1)
    return joint, q


@model_decomposition.derivation(K=2)
def derive(proof: Proof, given: Callable[..., Sym], p_m: Sym, q_m: Sym) -> tuple[Sym, Sym]:
    models = range(len(p_m))
    joints, q_z = zip(*(_model(proof, given, m) for m in models), strict=True)
    proof.assume("q(m) sums to 1", sum(q_m), 1)
    own = [proof.define(f"L_{m}", -divergence(q_z[m], joints[m])) for m in models]
    evidence = proof.define("evidence", sum(p_m[m] * total(joints[m]) for m in models))
    L = proof.define("L", sum(q_m[m] * (own[m] + sp.log(p_m[m] / q_m[m])) for m in models))
    KL = proof.define("KL", sp.log(evidence) - L)

    def against(divisor: Sym) -> Sym:
        return sum(divergence(q_m[m] * q_z[m], p_m[m] / divisor * joints[m]) for m in models)

    proof.claim("the overall bound, from each model's own [10.35]", -against(1), L)
    proof.step(
        "split the logarithm into the model's part and Z's",
        sum(q_m[m] * (own[m] + total(q_z[m]) * sp.log(p_m[m] / q_m[m])) for m in models),
    )
    proof.step("each q(Z | m) sums to 1", L)

    proof.claim("the KL divergence is ln p(X) − L [10.34]", against(evidence), KL)
    mass = sum(q_m[m] * total(q_z[m]) for m in models)
    proof.step("the posterior is the joint over the evidence", against(1) + mass * sp.log(evidence))
    proof.step("q sums to 1, and the rest is −L", KL)
    return L, KL


def _own_bounds(joints: list[Array], q_z: list[Array]) -> Array:
    return np.array([q @ np.log(joint / q) for joint, q in zip(joints, q_z, strict=True)])


@model_decomposition.solution
def solve(p_m: Array, joints: list[Array], q_m: Array, q_z: list[Array]) -> Decomposition:
    L = q_m @ (_own_bounds(joints, q_z) + np.log(p_m / q_m))
    return Decomposition(L, np.log(p_m @ [joint.sum() for joint in joints]) - L)


@model_decomposition.slip
def printed_own_bounds(
    p_m: Array, joints: list[Array], q_m: Array, q_z: list[Array]
) -> Decomposition:
    """You average the models' own bounds, as the L_m printed in [10.34] and [10.35] suggests, and
    the book is wrong there. L also pays for the distance of q(m) from p(m)."""
    return solve(p_m, joints, q_m, q_z)._replace(L=float(q_m @ _own_bounds(joints, q_z)))


@model_decomposition.slip
def prior_left_out(p_m: Array, joints: list[Array], q_m: Array, q_z: list[Array]) -> Decomposition:
    """You leave out p(m). joints is conditional on the model, and L needs p(Z, X, m)."""
    return solve(np.ones_like(p_m), joints, q_m, q_z)


@model_decomposition.slip
def normalised_within_models(
    p_m: Array, joints: list[Array], q_m: Array, q_z: list[Array]
) -> Decomposition:
    """Your KL compares q(Z | m) with the posterior inside each model. q(m) can be wrong too:
    p(Z, m | X) is normalised over all the models at once."""
    gaps = np.log([joint.sum() for joint in joints]) - _own_bounds(joints, q_z)
    return solve(p_m, joints, q_m, q_z)._replace(KL=q_m @ gaps)
