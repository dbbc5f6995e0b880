"""The mixture's η, u and χ in symbols, as one block for each component, and their products."""

from collections.abc import Iterable, Sequence

import sympy as sp

from checker.proof import Proof, Sym, det, dot, flatten, identity, inv, stack, trace
from reference.prml.ch10.variational_mixture_symbols import LOG_2PI, Law, Statistics

# Three scalars, a vector and a symmetric matrix.
Block = tuple[Sym, Sym, Sym, Sym, Sym]
# A component's ln π_k, and its μ_k and Λ_k.
Component = tuple[Sym, Statistics]


def _flat(blocks: Iterable[Block]) -> Sym:
    pieces = ((*(c * identity(1) for c in counts), v, flatten(M)) for *counts, v, M in blocks)
    return stack(*(piece for block in pieces for piece in block))


def eta_block(log_pi: Sym, at: Statistics) -> Block:
    pull = at.precision * at.mu
    return log_pi, at.log_det / 2, -dot(at.mu, pull) / 2, pull, -at.precision / 2


def u_block(x: Sym, z_k: Sym) -> Block:
    return z_k, z_k, z_k, z_k * x, z_k * x * x.T


def chi_block(alpha: Sym, law: Law) -> Block:
    first = law.beta * law.m
    return alpha - 1, law.nu - law.m.rows, law.beta, first, inv(law.W) + first * law.m.T


def block_product(eta: Block, other: Block) -> Sym:
    counts = sum(a * b for a, b in zip(eta[:3], other[:3], strict=True))
    return counts + dot(eta[3], other[3]) + trace(eta[4] * other[4])


def component(pi_k: Sym, mu_k: Sym, Lam_k: Sym) -> Component:
    return sp.log(pi_k), Statistics(mu_k, Lam_k, sp.log(det(Lam_k)))


def any_components(proof: Proof, count: int, size: Sym) -> list[Component]:
    return [
        component(
            proof.scalar(f"π[{k}]", positive=True),
            proof.vector(f"μ[{k}]", size),
            proof.covariance(f"Λ[{k}]", size),
        )
        for k in range(count)
    ]


def derive_product(
    proof: Proof,
    title: str,
    parts: Sequence[Component],
    name: str,
    blocks: Sequence[Block],
    goal: Sym,
) -> tuple[Sym, Sym]:
    """ηᵀ times the vector of these blocks is `goal`. Returns the names of both vectors."""
    etas = [eta_block(*part) for part in parts]
    eta, other = proof.define("η", _flat(etas)), proof.define(name, _flat(blocks))
    proof.claim(title, dot(eta, other), goal)
    proof.step(
        "go block by block: flattened matrices give a trace", sum(map(block_product, etas, blocks))
    )
    proof.step("the last three terms of a block hold a square, multiplied out", goal)
    return eta, other


def derive_joint(proof: Proof, parts: Sequence[Component], x: Sym, z: Sym) -> tuple[Sym, Sym]:
    exponent = sum(
        z_k * (log_pi + at.log_likelihood(x) + x.rows * LOG_2PI / 2)
        for z_k, (log_pi, at) in zip(z, parts, strict=True)
    )
    title = "ηᵀu is ∑_k z_k ln[π_k N(x | μ_k, Λ_k⁻¹)], without the constant"
    return derive_product(proof, title, parts, "u", [u_block(x, z_k) for z_k in z], exponent)


def log_kernels(parts: Sequence[Component], alphas: Sequence[Sym], laws: Sequence[Law]) -> Sym:
    factors = zip(parts, alphas, laws, strict=True)
    return sum((alpha - 1) * log_pi + at.log_kernel(law) for (log_pi, at), alpha, law in factors)
