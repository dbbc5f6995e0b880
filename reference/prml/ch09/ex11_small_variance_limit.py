import numpy as np
import sympy as sp

from checker.model import Array, positives
from checker.proof import Proof, Sym, normal, square
from exercises.prml.ch09.ex11_small_variance_limit import HardLimit, small_eps_limit, soft_assign
from reference.prml.ch09.mixtures import hardened
from reference.prml.ch09.prototypes import (
    derive_soft_assignments,
    soft_assignments,
    squared_distances,
)
from reference.probabilities import normalised


@soft_assign.derivation(N=2, K=2)
def derive_responsibilities(proof: Proof, X: Sym, pi: Sym, mu: Sym, eps: Sym) -> list[Sym]:
    return derive_soft_assignments(proof, X, pi, mu, eps)


@soft_assign.solution
def in_logarithms(X: Array, pi: Array, mu: Array, eps: float) -> Array:
    return soft_assignments(X, pi, mu, eps)


@soft_assign.slip
def exponentials_underflow(X: Array, pi: Array, mu: Array, eps: float) -> Array:
    """At a small eps every exponential underflows, and their ratio is 0/0. Compare the
    exponents first."""
    return normalised(pi * np.exp(-squared_distances(X, mu) / (2 * eps)), axis=-1)


@soft_assign.slip
def weights_left_out(X: Array, pi: Array, mu: Array, eps: float) -> Array:
    """You leave out π. It fades only in the limit."""
    return in_logarithms(X, np.ones(len(pi)), mu, eps)


@soft_assign.slip
def eps_as_deviation(X: Array, pi: Array, mu: Array, eps: float) -> Array:
    """You square eps, but it is a variance already."""
    return in_logarithms(X, pi, mu, eps**2)


def _derive_point(proof: Proof, given: Sym, n: int, x: Sym, mu: Sym) -> tuple[Sym, ...]:
    """A point's row of r, its term of J, that term's name, and the limit of its term of εQ."""
    squares = [square(x - mean) for mean in mu]
    is_first = sp.Piecewise((1, squares[0] < squares[1]), (0, True))
    r = [proof.define(f"r_{n}0", is_first), proof.define(f"r_{n}1", 1 - is_first)]
    d = given(f"d_{n}", positives(), lambda X, mu: squared_distances(X, mu)[n].min())
    gap = given(f"gap_{n}", positives(), lambda X, mu: np.ptp(squared_distances(X, mu)[n]))
    near = given(
        f"π_near_{n}", positives(), lambda X, pi, mu: pi[squared_distances(X, mu)[n].argmin()]
    )
    far = given(
        f"π_far_{n}", positives(), lambda X, pi, mu: pi[squared_distances(X, mu)[n].argmax()]
    )
    cost = r[0] * squares[0] + r[1] * squares[1]
    proof.assume(f"d_{n} is the squared distance to the nearer mean", d, cost)

    eps = proof.scalar("ε", positive=True)
    odds = far / near * sp.exp(-gap / (2 * eps))
    gamma_far = odds / (1 + odds)
    title = f"the farther mean, at d_{n} + gap_{n}, loses point {n}, whatever the weights"
    proof.claim(title, sp.Limit(gamma_far, eps, 0), 0)
    proof.step("its odds fall as exp(−gap/2ε)", 0)
    # The nearer component's term, plus the farther one's share of the difference.
    term = eps * sp.log(near) - x.rows * eps * sp.log(2 * sp.pi * eps) / 2 - d / 2
    term += gamma_far * (eps * sp.log(far / near) - gap / 2)
    return r, cost, d, sp.Limit(term, eps, 0)


@small_eps_limit.derivation(N=2, K=2)
def derive_limit(proof: Proof, given: Sym, X: Sym, mu: Sym) -> tuple[Sym, Sym]:
    eps, weight = proof.scalar("ε", positive=True), proof.scalar("π_k", positive=True)
    x, mean = proof.vector("x_n", X[0].rows), proof.vector("μ_k", X[0].rows)
    term = eps * sp.log(weight) - x.rows * eps * sp.log(2 * sp.pi * eps) / 2 - square(x - mean) / 2
    proof.claim("what γ_nk multiplies in εQ", eps * sp.log(weight * normal(x, mean, eps)), term)
    proof.step("write out the density [9.41, in D dimensions]", term)
    points = [_derive_point(proof, given, n, x_n, mu) for n, x_n in enumerate(X)]
    r, costs, distances, limits = zip(*points, strict=True)
    limit = proof.define("limit", -sum(costs) / 2)
    proof.claim("εQ tends to −J/2, with J the cost of K-means [9.43, for εQ]", sum(limits), limit)
    proof.step("ε, ε ln ε and the farther mean's share all tend to 0", -sum(distances) / 2)
    proof.step("r picks the nearer mean", limit)
    return r, limit


@small_eps_limit.solution
def k_means(X: Array, pi: Array, mu: Array) -> HardLimit:
    squares = squared_distances(X, mu)
    return HardLimit(hardened(-squares), -squares.min(axis=1).sum() / 2)


@small_eps_limit.slip
def printed_finite_q(X: Array, pi: Array, mu: Array) -> HardLimit:
    """Your limit is 0, as if Q stayed finite. You follow [9.43] as printed, and the book is wrong
    there. Where does ε stand in a Gaussian's exponent?"""
    return k_means(X, pi, mu)._replace(limit=0.0)


@small_eps_limit.slip
def half_left_out(X: Array, pi: Array, mu: Array) -> HardLimit:
    """Your limit is twice too large. Look again at a Gaussian's exponent."""
    r, limit = k_means(X, pi, mu)
    return HardLimit(r, 2 * limit)


@small_eps_limit.slip
def sign_lost(X: Array, pi: Array, mu: Array) -> HardLimit:
    """Your limit is positive. Q is to be maximised, so distance must count against it."""
    r, limit = k_means(X, pi, mu)
    return HardLimit(r, -limit)


@small_eps_limit.slip
def weights_still_count(X: Array, pi: Array, mu: Array) -> HardLimit:
    """Your r depends on π. Which of the two terms in ln γ grows as ε shrinks?"""
    r = hardened(np.log(pi) - squared_distances(X, mu) / 2)
    return HardLimit(r, -np.sum(r * squared_distances(X, mu)) / 2)
