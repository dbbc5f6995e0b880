import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.collider import collider_joint
from exercises.prml.ch08.ex10_collider_descendant import ColliderTables, dependent_example, joint_ab
from reference.prml.ch08.collider import binary_tables
from reference.prml.ch08.symbolic import (
    claim_in_steps,
    claim_normalised,
    cross_difference,
    exactly,
    named,
)
from reference.probabilities import normalised

_PARITY = np.eye(2, dtype=int)[[[0, 1], [1, 0]], :]


@joint_ab.derivation
def derive_joint(proof: Proof, solution: Sym) -> None:
    pa, pb, pc, pd = tables = binary_tables(proof, "abcd")
    joint, prior = collider_joint(*tables), np.outer(pa, pb)
    steps = [("p(d | c) sums to 1", prior * pc.sum(axis=2)), ("p(c | a, b) sums to 1", prior)]
    title = "p(a, b) = p(a) p(b)"
    claim_in_steps(proof, title, joint.sum(axis=(2, 3)), steps, solution(*tables, None))

    likelihood = named(proof, "L", pc @ pd[:, 0])
    steps = [("the sum over c leaves L = p(d = 0 | a, b)", prior * likelihood)]
    title = "p(a, b, d = 0) = Z·p(a, b | d = 0)"
    claim_normalised(proof, title, joint[..., 0].sum(axis=2), steps, solution(*tables, 0))


@joint_ab.solution
def prior_times_likelihood(pa: Array, pb: Array, pc: Array, pd: Array, d: int | None) -> Array:
    prior = np.outer(pa, pb)
    return prior if d is None else normalised(prior * (pc @ pd[:, d]))


@joint_ab.slip
def d_ignored(pa: Array, pb: Array, pc: Array, pd: Array, d: int | None) -> Array:
    """You return p(a) p(b) although d is given. d is evidence about c."""
    return np.outer(pa, pb)


@joint_ab.slip
def conditioned_on_c(pa: Array, pb: Array, pc: Array, pd: Array, d: int | None) -> Array:
    """You condition on c. Only its child is observed, so c must be summed over."""
    return prior_times_likelihood(pa, pb, pc, np.eye(len(pd)), d)


@joint_ab.slip
def zero_taken_for_none(pa: Array, pb: Array, pc: Array, pd: Array, d: int | None) -> Array:
    """You treat d = 0 as no observation. Test with `d is None`."""
    return prior_times_likelihood(pa, pb, pc, pd, d or None)


@dependent_example.derivation
def derive_example(proof: Proof, solution: Sym) -> None:
    pa, pb, _, pd = binary_tables(proof, "abcd")
    p_ab0 = collider_joint(pa, pb, _PARITY, pd)[..., 0].sum(axis=2)
    priors, if_0, if_1 = pa.prod() * pb.prod(), pd[0, 0], pd[1, 0]
    factorised = priors * (if_0 - if_1) * (if_0 + if_1)
    title = "with c = a XOR b, the determinant of p(a, b, d = 0) vanishes only if d ignores c"
    proof.claim(title, cross_difference(p_ab0), factorised)
    proof.step("take out the priors", priors * (if_0**2 - if_1**2))
    proof.step("a difference of squares", factorised)

    joint = collider_joint(*map(exactly, solution())).sum(axis=2)
    title = "a table that factorises has determinant 0, and the example's has not, for either d"
    proof.exhaust(title, range(2), lambda d: cross_difference(joint[..., d]) != 0)


@dependent_example.solution
def noisy_parity() -> ColliderTables:
    fair = np.full(2, 0.5)
    return ColliderTables(fair, fair, _PARITY, np.array([[0.9, 0.1], [0.1, 0.9]]))


@dependent_example.slip
def d_ignores_c() -> ColliderTables:
    """Your d is the same coin whatever c is, so observing it tells nothing."""
    return noisy_parity()._replace(pd=np.full((2, 2), 0.5))


@dependent_example.slip
def c_ignores_b() -> ColliderTables:
    """Your c copies one parent and ignores the other, so nothing ties the two together."""
    return noisy_parity()._replace(pc=np.eye(2)[[[0, 0], [1, 1]], :])
