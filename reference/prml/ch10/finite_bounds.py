"""The bound and the KL divergence over finitely many states, in symbols of any size."""

import sympy as sp

from checker.proof import Proof, Sym, dot, entrywise, total
from reference.expressions import logs


def divergence(q: Sym, p: Sym) -> Sym:
    """KL(q‖p)."""
    return total(entrywise(lambda ours, theirs: ours * sp.log(ours / theirs), q, p))


def bound(q: Sym, log_joint: Sym) -> Sym:
    return dot(q, log_joint) - dot(q, logs(q))


def any_distribution(proof: Proof, name: str, states: Sym) -> Sym:
    weights = entrywise(sp.exp, proof.vector(f"logits_{name}", states))
    return proof.define(name, weights / total(weights))


def derive_best_distribution(proof: Proof, name: str, log_joint: Sym) -> tuple[Sym, Sym]:
    """The distribution that maximises `bound`, and the maximum."""
    q = any_distribution(proof, "q", log_joint.rows)
    weights = entrywise(sp.exp, log_joint)
    mass = proof.define("mass", total(weights))
    best = proof.define(name, weights / mass)
    peak = proof.define("L_max", sp.log(mass))

    proof.claim(f"{name} is a distribution", total(best), 1)
    proof.step("the mass normalises it", 1)

    proof.claim(
        f"any q falls short of L_max by KL(q‖{name})",
        bound(q, log_joint),
        peak - divergence(q, best),
    )
    proof.step(
        f"the log joint is ln {name} + ln mass", bound(q, logs(best)) + total(q) * sp.log(mass)
    )
    proof.step("q sums to 1", peak - divergence(q, best))
    proof.cite("Jensen's inequality")

    proof.claim(f"a KL is never negative, and {name} attains L_max", bound(best, log_joint), peak)
    proof.step("its KL from itself is 0", peak)
    return best, peak
