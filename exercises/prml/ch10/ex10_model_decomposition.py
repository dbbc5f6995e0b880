"""The bound over several models.

There are K models m, with prior p(m). Each has its own discrete hidden variable Z, and all explain
the same data X. Approximate the posterior p(Z, m | X) by q(Z | m) q(m), and define

    L  =  ∑_m ∑_Z q(Z | m) q(m) ln[p(Z, X, m) / (q(Z | m) q(m))]    [10.35],
    KL = −∑_m ∑_Z q(Z | m) q(m) ln[p(Z, m | X) / (q(Z | m) q(m))].

Show that ln p(X) = L + KL [10.34].

Erratum: Early printings write L_m for L in [10.34] and [10.35], as if it were one model's bound.
"""

from typing import Annotated, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Dim, Draw, Tolerance, data, distributions, part, vectors

K = Dim("K")


def _joints(draw: Draw) -> list[Array]:
    lengths = draw.rng.permutation(4) + 2 if draw.number % 4 else [3] * 4
    return [draw(vectors(int(length), 0.005, 0.2)) for length in lengths[: draw(K)]]


def _conditionals(draw: Draw) -> list[Array]:
    return [draw(distributions(len(joint))) for joint in draw["joints"]]


OverModels = Annotated[Array, distributions(K)]
Joints = Annotated[list[Array], data("list of K positive arrays of one axis", _joints)]
Conditionals = Annotated[
    list[Array], data("list of K distributions, as long as those in joints", _conditionals)
]


class Decomposition(NamedTuple):
    L: float
    # A q close to the posterior leaves it no scale of its own.
    KL: Annotated[float, Tolerance(absolute=1e-10)]


@part
def model_decomposition(
    p_m: OverModels, joints: Joints, q_m: OverModels, q_z: Conditionals
) -> Decomposition:
    """Return (L, KL).

    p_m[m] is p(m) and q_m[m] is q(m). joints[m][s] is p(Z = s, X | m), and q_z[m][s] is
    q(Z = s | m). The models may have different numbers of states. Every entry is positive.
    """


@model_decomposition.verifier
def over_all_pairs(p_m: Array, joints: list[Array], q_m: Array, q_z: list[Array]) -> Decomposition:
    pairs = [(m, s) for m, joint in enumerate(joints) for s in range(len(joint))]
    p = np.array([p_m[m] * joints[m][s] for m, s in pairs])
    q = np.array([q_m[m] * q_z[m][s] for m, s in pairs])
    return Decomposition(q @ np.log(p / q), scipy.stats.entropy(q, p / p.sum()))
