"""The step of EM that turns expected counts into probabilities."""

import sympy as sp

from checker.proof import Proof, Sym, derivative


def derive_proportions(proof: Proof, name: str, counts: list[Sym]) -> list[Sym]:
    """The distribution p that maximises ∑ counts[c] ln p[c]."""
    total = sum(counts)
    best = [proof.define(f"{name}{c}", count / total) for c, count in enumerate(counts)]
    free = [proof.scalar(f"p_{c}", positive=True) for c in range(len(counts))]
    log_terms = sum(count * sp.log(p) for count, p in zip(counts, free, strict=True))
    lagrangian = log_terms - total * (sum(free) - 1)
    for count, p, peak in zip(counts, free, best, strict=True):
        title = f"with the total count as multiplier, the Lagrangian peaks at {p} = {peak}"
        proof.claim(title, derivative(lagrangian, p), total * (peak - p) / p)
        proof.step("differentiate", count / p - total)
        proof.step("take out the total", total * (peak - p) / p)
    proof.claim("that multiplier meets the constraint", sum(best), 1)
    proof.step("the counts add up to the denominator", 1)
    return best
