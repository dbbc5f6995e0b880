"""Moments of a linear-Gaussian graph.

Each node is a linear function of its parents, plus noise:

    x_i = ∑_j w_ij x_j + b_i + √v_i ε_i,

where the sum is over the parents j of i, and the ε_i are independent standard Gaussians. Derive
the mean vector and the covariance matrix of x, first for the chain x1 → x2 → x3 [8.17, 8.18]
and then for any graph in which parents come before their children.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, matrices, part, reals, vectors
from checker.numeric import gradient, hessian
from checker.numeric.pictures import gaussians

NODES = Dim("N")


def _weights(draw: Draw) -> Array:
    weights = np.tril(draw(matrices(NODES, NODES)), k=-1)
    return np.where(draw.rng.random(weights.shape) < 0.75, weights, 0.0)


Weight = Annotated[float, reals()]
Weights = Annotated[Array, matrices(NODES, NODES).drawn_by(_weights)]


class Moments(NamedTuple):
    mean: Array
    cov: Array


@part
def chain_moments(
    b: Annotated[Array, vectors(3)],
    v: Annotated[Array, vectors(3, 0.3, 3.0)],
    w21: Weight,
    w32: Weight,
) -> Moments:
    """Return (mean, cov) of (x1, x2, x3), of shapes (3,) and (3, 3).

    b[0] and v[0] belong to x1, and so on. w21 is the weight of x1 in x2, and w32 of x2 in x3.
    """


chain_moments.case("a broken chain", w21=0)


@chain_moments.verifier
def by_curvature_of_the_chain(b: Array, v: Array, w21: float, w32: float) -> Moments:
    return by_curvature(np.diag([w21, w32], k=-1), b, v)


chain_moments.picture(gaussians("x", "mean", "cov"))


@part
def dag_moments(
    W: Weights,
    b: Annotated[Array, vectors(NODES)],
    v: Annotated[Array, vectors(NODES, 0.3, 3.0)],
) -> Moments:
    """Return (mean, cov) of N nodes, of shapes (N,) and (N, N).

    W[i, j] is the weight of node j in node i. It is 0 unless j is a parent of i, so W is 0 on
    and above its diagonal. b[i] and v[i] belong to node i.
    """


dag_moments.case("a full graph", W=[[0, 0, 0], [2, 0, 0], [0.5, -1.5, 0]])


@dag_moments.verifier
def by_curvature(W: Array, b: Array, v: Array) -> Moments:
    def minus_log_joint(x: Array) -> float:
        return float((x - W @ x - b) ** 2 @ (0.5 / v))

    # It is quadratic, so a long step is exact and one Newton step lands on the mean.
    origin = np.zeros(len(b))
    cov = np.linalg.inv(hessian(minus_log_joint, origin, step=1.0))
    return Moments(-cov @ gradient(minus_log_joint, origin, step=1.0), cov)


dag_moments.picture(gaussians("x", "mean", "cov"))
