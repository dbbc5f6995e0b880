import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import (
    Proof,
    Sym,
    derivative,
    det,
    diag,
    diagonal_of,
    dot,
    entrywise,
    integral,
    normal,
    quad,
    total,
)
from exercises.prml.ch10.ex25_factorisation_gap import meanfield_gap, misleading_posterior


@meanfield_gap.derivation
def derive_gap(proof: Proof, Lam: Sym) -> Sym:
    D = Lam.rows
    z, m, h = (proof.vector(name, D) for name in "zmh")
    v = proof.define("v", entrywise(sp.exp, proof.vector("ln v", D)))
    own = proof.define("Λ_ii", diagonal_of(Lam))

    def log_volumes(variances: Sym) -> Sym:
        return total(entrywise(sp.log, variances)) + sp.log(det(Lam))

    def divergence(offset: Sym, variances: Sym) -> Sym:
        return (dot(offset, Lam * offset) + dot(variances, own) - D - log_volumes(variances)) / 2

    def slope(variances: Sym) -> Sym:
        return dot(h, own - entrywise(lambda variance: 1 / variance, variances)) / 2

    log_ratio = (dot(z, Lam * z) - quad(z - m, diag(v)) - log_volumes(v)) / 2
    title = "KL(q‖p), with z measured from μ, for a q with the means m and the variances v"
    proof.claim(title, integral(log_ratio * normal(z, m, diag(v)), z), divergence(m, v))
    proof.step("each square has its value at the mean, plus a trace", divergence(m, v))
    title = "mᵀΛm is least at m = 0, and the rest is convex in v, with this slope"
    proof.claim(title, derivative(divergence(m, v), v, along=h), slope(v))
    proof.step("differentiate term by term", slope(v))
    best = proof.define("v*", entrywise(lambda entry: 1 / entry, own))
    proof.claim("it vanishes where each variance is 1/Λ_ii", slope(best), 0)
    proof.step("substitute v*", 0)
    gap = proof.define("gap", (total(entrywise(sp.log, own)) - sp.log(det(Lam))) / 2)
    proof.claim("the smallest divergence", divergence(sp.ZeroMatrix(D, 1), best), gap)
    proof.step("the trace is then D, and cancels", gap)
    return gap


@meanfield_gap.solution
def gap(Lam: Array) -> float:
    return float(np.log(np.diag(Lam)).sum() - np.linalg.slogdet(Lam)[1]) / 2


@meanfield_gap.slip
def covariance_for_precision(Lam: Array) -> float:
    """That is the gap for KL(p‖q), which matches the marginal variances. It agrees with the one
    for KL(q‖p) only up to two dimensions."""
    return gap(np.linalg.inv(Lam))


@meanfield_gap.slip
def half_left_out(Lam: Array) -> float:
    """Your gap is twice too large. A Gaussian's constant holds the root of a determinant."""
    return 2 * gap(Lam)


@meanfield_gap.slip
def negative(Lam: Array) -> float:
    """Your gap is negative, and a KL divergence never is."""
    return -gap(Lam)


@misleading_posterior.derivation(dim=3)
def derive_witness(proof: Proof, margin: Sym) -> Sym:
    c = proof.define("c", sp.sqrt(1 - sp.exp(-2 * margin - 2)))
    Lam = proof.define("Λ", sp.ImmutableMatrix([[1, c, 0], [c, 1, 0], [0, 0, 1]]))
    proof.claim_sign("its leading minors are 1, 1 − c² and this one, the same", det(Lam), ">")
    proof.step("expand along the last row", 1 - c**2)
    proof.step("substitute c", sp.exp(-2 * margin - 2))
    its_gap = (total(entrywise(sp.log, diagonal_of(Lam))) - sp.log(det(Lam))) / 2
    proof.claim("two tightly coupled variables beat the margin", its_gap, margin + 1)
    proof.step("the diagonal is 1, and an independent variable adds nothing", -sp.log(1 - c**2) / 2)
    proof.step("substitute c", margin + 1)
    return Lam


def _coupled(dim: int, c: float) -> Array:
    Lam = np.eye(dim)
    Lam[0, 1] = Lam[1, 0] = c
    return Lam


@misleading_posterior.solution
def witness(dim: int, margin: float) -> Array:
    return _coupled(dim, np.sqrt(-np.expm1(-2 * (margin + 1))))


@misleading_posterior.slip
def diagonal(dim: int, margin: float) -> Array:
    """A diagonal Λ is factorised already, so its gap is 0 however large its entries are."""
    return np.diag(np.exp(margin * np.arange(1, dim + 1)))


@misleading_posterior.slip
def singular(dim: int, margin: float) -> Array:
    """Perfectly dependent variables have no density. Stop a little short of that."""
    return np.ones((dim, dim))


@misleading_posterior.slip
def half_the_margin(dim: int, margin: float) -> Array:
    """Your gap is only half the margin. Check the factor in front of its logarithms."""
    return _coupled(dim, np.sqrt(-np.expm1(-margin)))
