import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, diag, identity, inv
from exercises.prml.ch08.ex07_linear_gaussian import Moments, chain_moments, dag_moments


@chain_moments.derivation
def derive_chain(proof: Proof, b: Sym, v: Sym, w21: Sym, w32: Sym) -> tuple[Sym, Sym]:
    means = (b[0], b[1] + w21 * b[0], b[2] + w32 * b[1] + w32 * w21 * b[0])
    m1, m2, _ = mean = [proof.define(f"m{i}", m) for i, m in enumerate(means, start=1)]
    recursion = sp.ImmutableMatrix([b[0], w21 * m1 + b[1], w32 * m2 + b[2]])
    proof.claim("the means obey the recursion [8.15]", recursion, sp.ImmutableMatrix(mean))
    inserted = recursion.xreplace({m1: means[0], m2: means[1]})
    proof.step("insert each parent's mean", inserted)
    proof.step("multiply out", sp.ImmutableMatrix(mean))

    u = proof.define("u", v[1] + w21**2 * v[0])
    entries = {"11": v[0], "12": w21 * v[0], "13": w32 * w21 * v[0]}
    entries |= {"22": u, "23": w32 * u, "33": v[2] + w32**2 * v[1] + w32**2 * w21**2 * v[0]}
    S11, S12, S13, S22, S23, S33 = upper = [proof.define(f"S{k}", s) for k, s in entries.items()]
    recursion = sp.ImmutableMatrix(
        [v[0], w21 * S11, w32 * S12, w21 * S12 + v[1], w32 * S22, w32 * S23 + v[2]]
    )
    title = "S11, S12, S13, S22, S23 and S33 obey the recursion [8.16]"
    proof.claim(title, recursion, sp.ImmutableMatrix(upper))
    recursion = recursion.xreplace({S11: entries["11"], S12: entries["12"]})
    proof.step("insert the covariances with x1", recursion)
    proof.step("insert those with x2", recursion.xreplace({S22: u, S23: w32 * u}))
    proof.step("multiply out", sp.ImmutableMatrix(upper))
    return mean, [[S11, S12, S13], [S12, S22, S23], [S13, S23, S33]]


@chain_moments.solution
def along_the_chain(b: Array, v: Array, w21: float, w32: float) -> Moments:
    m2, u = b[1] + w21 * b[0], v[1] + w21**2 * v[0]
    S12, S13, S23 = w21 * v[0], w32 * w21 * v[0], w32 * u
    cov = [[v[0], S12, S13], [S12, u, S23], [S13, S23, v[2] + w32**2 * u]]
    return Moments(np.array([b[0], m2, b[2] + w32 * m2]), np.array(cov))


@chain_moments.slip
def ends_uncorrelated(b: Array, v: Array, w21: float, w32: float) -> Moments:
    """x1 reaches x3 by way of x2. The missing link puts a zero into another matrix."""
    mean, cov = along_the_chain(b, v, w21, w32)
    cov[0, 2] = cov[2, 0] = 0
    return Moments(mean, cov)


@chain_moments.slip
def weights_not_squared(b: Array, v: Array, w21: float, w32: float) -> Moments:
    """Your variances can be negative. What is the variance of w times x?"""
    mean, cov = along_the_chain(b, v, w21, w32)
    u = cov[1, 1] = v[1] + w21 * v[0]
    cov[1, 2] = cov[2, 1] = w32 * u
    cov[2, 2] = v[2] + w32 * u
    return Moments(mean, cov)


@chain_moments.slip
def v_as_deviation(b: Array, v: Array, w21: float, w32: float) -> Moments:
    """You treat v as a standard deviation. The noise is multiplied by its root."""
    return along_the_chain(b, v**2, w21, w32)


@dag_moments.derivation
def derive_dag(proof: Proof, W: Sym, b: Sym, v: Sym) -> tuple[Sym, Sym]:
    # x = Wx + b + noise gives x = L(b + noise), so L·diag(v) is x's covariance with the noise.
    unit = identity(W.rows)
    L = proof.define("L", inv(unit - W))
    mean, cov = proof.define("mean", L * b), proof.define("cov", L * diag(v) * L.T)
    proof.claim("the mean obeys the recursion [8.15]", W * mean + b, mean)
    proof.step("take out b", (W * L + unit) * b)
    proof.step("(I − W)L = I", mean)
    proof.claim("the covariance obeys the recursion [8.16]", cov * W.T + L * diag(v), cov)
    proof.step("take out L·diag(v)", L * diag(v) * (L.T * W.T + unit))
    proof.step("the transpose of (I − W)L = I", cov)
    return mean, cov


@dag_moments.solution
def solve_for_x(W: Array, b: Array, v: Array) -> Moments:
    L = np.linalg.inv(np.eye(len(b)) - W)
    return Moments(L @ b, (L * v) @ L.T)


@dag_moments.slip
def weights_transposed(W: Array, b: Array, v: Array) -> Moments:
    """Your children feed their parents. Row i of W holds the weights that enter node i."""
    return solve_for_x(W.T, b, v)


@dag_moments.slip
def parents_only(W: Array, b: Array, v: Array) -> Moments:
    """Each of your nodes feels its parents, but not their parents."""
    L = np.eye(len(b)) + W
    return Moments(L @ b, (L * v) @ L.T)
