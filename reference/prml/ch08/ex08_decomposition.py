import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex08_decomposition import (
    ReducedFactors,
    converse_counterexample,
    reduced_factors,
)
from reference.prml.ch08.symbolic import conditional, exactly


@reduced_factors.derivation
def derive_factors(proof: Proof, solution: Sym) -> None:
    p_a, p_bc = conditional(proof, "pa", 2, 2), conditional(proof, "pbc", 2, 4).reshape(2, 2, 2)
    F, G = solution(p_a, p_bc)
    joint = p_a[:, :, None, None] * p_bc[:, None]
    for d in range(2):
        product = np.outer(F[d], G[d])
        proof.claim(f"p(a, b | d = {d}) factorises", joint[d].sum(axis=2), product)
        proof.step("p(a | d) does not involve c, so it comes out of the sum", product)
    proof.claim("G is the marginal p(b | d)", joint.sum(axis=(1, 3)), G)
    proof.step("take the sum over a apart", p_a.sum(axis=1)[:, None] * p_bc.sum(axis=2))
    proof.step("p(a | d) sums to 1", G)


@reduced_factors.solution
def sum_over_c(p_a_given_d: Array, p_bc_given_d: Array) -> ReducedFactors:
    return ReducedFactors(p_a_given_d, p_bc_given_d.sum(axis=2))


@reduced_factors.slip
def c_fixed(p_a_given_d: Array, p_bc_given_d: Array) -> ReducedFactors:
    """Your G is p(b | c = 0, d). To drop a variable is not to observe it."""
    first = p_bc_given_d[:, :, 0]
    return ReducedFactors(p_a_given_d, first / first.sum(axis=1, keepdims=True))


@reduced_factors.slip
def averaged_over_c(p_a_given_d: Array, p_bc_given_d: Array) -> ReducedFactors:
    """The rows of your G do not sum to 1. The table already weighs each value of c."""
    return ReducedFactors(p_a_given_d, p_bc_given_d.mean(axis=2))


@reduced_factors.slip
def summed_over_b(p_a_given_d: Array, p_bc_given_d: Array) -> ReducedFactors:
    """Your G is p(c | d): you removed the wrong variable."""
    return ReducedFactors(p_a_given_d, p_bc_given_d.sum(axis=1))


def _parity(p_b: Array, p_c: Array) -> Array:
    """p[a, b, c] for independent bits b and c, and a = b XOR c."""
    a, b, c = np.indices((2, 2, 2))
    return np.asarray(np.outer(p_b, p_c) * (a == b ^ c).astype(int))


@converse_counterexample.derivation
def derive_counterexample(proof: Proof, solution: Sym) -> None:
    p_b, p_c = conditional(proof, "pb", 2), conditional(proof, "pc", 2)
    parity = _parity(p_b, p_c)
    for name, pair, own, other in (("b", parity.sum(2), p_b, p_c), ("c", parity.sum(1), p_c, p_b)):
        gap = own[0] * own[1] * (other[0] - other[1])
        title = f"a = b XOR c is independent of {name} if the other bit is fair"
        proof.claim(title, pair[1, 1] - pair[1].sum() * own[1], gap)
        taken_out = own[1] * (other[0] * (1 - own[1]) - own[0] * other[1])
        proof.step(
            f"take p({name} = 1) out of p(a = 1, {name} = 1) − p(a = 1) p({name} = 1)", taken_out
        )
        proof.step(f"1 − p({name} = 1) is p({name} = 0)", gap)

    p = exactly(solution())[..., 0]
    p_a = p.sum(axis=(1, 2))
    proof.exhaust(
        "with two fair bits each pair factorises, but b and c together determine a",
        np.ndindex(2, 2, 2),
        lambda s: (
            p[s[0], s[1]].sum() == p_a[s[0]] * p[:, s[1]].sum()
            and p[s[0], :, s[2]].sum() == p_a[s[0]] * p[:, :, s[2]].sum()
            and p[s] != p_a[s[0]] * p[:, s[1], s[2]].sum()
        ),
    )


@converse_counterexample.solution
def parity_of_fair_bits() -> Array:
    return _parity(np.full(2, 0.5), np.full(2, 0.5))[..., None]


@converse_counterexample.slip
def all_independent() -> Array:
    """In a uniform table a is independent of the pair too. b and c should together reveal a."""
    return np.full((2, 2, 2, 2), 1 / 16)


@converse_counterexample.slip
def conjunction() -> Array:
    """If a is b AND c, then b alone says something about a. Try another function of the two."""
    a, b, c = np.indices((2, 2, 2))
    return np.asarray((a == b & c) / 4)[..., None]
