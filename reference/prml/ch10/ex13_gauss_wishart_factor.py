import numpy as np

from checker.model import Array, vectors
from checker.proof import Proof, Sym
from exercises.prml.ch10.ex13_gauss_wishart_factor import Factors, vb_gauss_wishart
from exercises.prml.ch10.variational_mixture import N, PriorTuple, component_prior
from reference.prml.ch10.variational_mixture import updated
from reference.prml.ch10.variational_mixture_symbols import define_update, derive_update, prior_law


@vb_gauss_wishart.derivation(K=2)
def derive(proof: Proof, given: Sym, X: Sym) -> tuple[list[Sym], ...]:
    prior = prior_law(given)
    first, _ = derive_update(proof, X, given("r_0", vectors(N), lambda r: r[:, 0]), prior, "[0]")
    # The components differ only in their column of r.
    second, _ = define_update(proof, X, given("r_1", vectors(N), lambda r: r[:, 1]), prior, "[1]")
    return tuple([getattr(first, name), getattr(second, name)] for name in Factors._fields)


@vb_gauss_wishart.solution
def solve(X: Array, r: Array, prior: PriorTuple) -> Factors:
    laws = [updated(X, r_k, component_prior(prior)) for r_k in r.T]
    return Factors(*map(np.array, zip(*laws, strict=True)))


@vb_gauss_wishart.slip
def inverse_returned(X: Array, r: Array, prior: PriorTuple) -> Factors:
    """Your W is W_k⁻¹, the matrix that appears in the trace. Invert it."""
    right = solve(X, r, prior)
    return right._replace(W=np.linalg.inv(right.W))


@vb_gauss_wishart.slip
def leftover_dropped(X: Array, r: Array, prior: PriorTuple) -> Factors:
    """Your W is right only when the data's mean is m0. Completing the square in μ_k leaves a
    term over, and that term still holds Λ_k."""
    right, counts = solve(X, r, prior), r.sum(axis=0)
    shifts = right.m - prior[2]
    weights = np.divide(prior[1] * right.beta, counts, out=np.zeros_like(counts), where=counts > 0)
    leftover = np.einsum("k,ki,kj->kij", weights, shifts, shifts)
    return right._replace(W=np.linalg.inv(np.linalg.inv(right.W) - leftover))


@vb_gauss_wishart.slip
def printed_degrees(X: Array, r: Array, prior: PriorTuple) -> Factors:
    """Your nu follows [10.63] as some printings have it, and the book is wrong there. With no
    data the factor must be the prior. The Gaussian over μ_k takes its own share of ln |Λ_k|."""
    right = solve(X, r, prior)
    return right._replace(nu=right.nu + 1)


@vb_gauss_wishart.slip
def degrees_one_short(X: Array, r: Array, prior: PriorTuple) -> Factors:
    """Your nu is too small. The prior's Gaussian over μ_k brings a power of |Λ_k| too."""
    right = solve(X, r, prior)
    return right._replace(nu=right.nu - 1)


@vb_gauss_wishart.slip
def divides_by_an_empty_count(X: Array, r: Array, prior: PriorTuple) -> Factors:
    """For a component with no points, the data's mean is 0/0. The factor is still well defined:
    multiply out before you divide."""
    right, counts = solve(X, r, prior), r.sum(axis=0)[:, None]
    m = (prior[1] * prior[2] + counts * (r.T @ X / counts)) / right.beta[:, None]
    return right._replace(m=m)
