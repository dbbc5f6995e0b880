"""Observing a collider's descendant.

The graph a → c ← b, c → d stands for p(a, b, c, d) = p(a) p(b) p(c | a, b) p(d | c). Show that
a and b are independent when nothing is observed, but in general dependent once d is.

The variables are discrete, with states counted from 0. The tables are pa[a], pb[b], pc[a, b, c]
and pd[c, d], and each sums to 1 along its last axis.
"""

from typing import Annotated, NamedTuple

from checker.model import Array, Dim, Draw, Matrix, Vector, data, distributions, part
from checker.numeric import expect
from checker.numeric.pictures import Picture
from exercises.prml.ch08.collider import collider_joint
from exercises.prml.ch08.drawings import path_query
from exercises.prml.ch08.tables import DEPENDENT_ABOVE, dependence, expect_distribution

A, B, C, D = (Dim(name, min=2) for name in "ABCD")


def _observation(draw: Draw) -> int | None:
    return int(draw.rng.integers(draw(D))) if draw.number % 4 else None


class ColliderTables(NamedTuple):
    pa: Vector
    pb: Vector
    pc: Array
    pd: Matrix


@part
def joint_ab(
    pa: Annotated[Array, distributions(A)],
    pb: Annotated[Array, distributions(B)],
    pc: Annotated[Array, distributions(A, B, C)],
    pd: Annotated[Array, distributions(C, D)],
    d: Annotated[int | None, data("the observed state of d, or None", _observation)],
) -> Array:
    """Return the table p(a, b | d), indexed [a, b], or p(a, b) if d is None."""


joint_ab.case("an observed state of 0", d=0)
joint_ab.case("an observed state of 1", d=1)


@joint_ab.verifier
def by_enumeration(pa: Array, pb: Array, pc: Array, pd: Array, d: int | None) -> Array:
    joint = collider_joint(pa, pb, pc, pd)
    possible = joint if d is None else joint[..., [d]]
    table: Array = possible.sum(axis=(2, 3)) / possible.sum()
    return table


@part
def dependent_example() -> ColliderTables:
    """Return tables (pa, pb, pc, pd), of any sizes, for which a and b are dependent given d.

    For some d of positive probability, some entry of p(a, b | d) − p(a | d) p(b | d) must
    exceed 1e-3 in size. Zeros are allowed, and each sum must be 1 to within 1e-9.
    """


@dependent_example.verifier
def d_couples_the_parents(answer: ColliderTables) -> None:
    pa, pb, pc, pd = answer
    shape = (len(pa), len(pb), len(pd))
    expect(pc.shape == shape, f"pc should have shape {shape}, to fit the other tables")
    for name, table in answer._asdict().items():
        expect_distribution(name, table, axis=-1)
    gap = dependence(collider_joint(*answer).sum(axis=2))
    expect(gap > DEPENDENT_ABOVE, "a and b are independent given d, or nearly so", _open_path)


def _open_path() -> Picture | None:
    title = "Observing d opens this path, but your tables pass nothing along it"
    return path_query(title, {"a": (), "b": (), "c": ("a", "b"), "d": ("c",)}, "acb", "d")
