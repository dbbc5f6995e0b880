from checker.model import Array, matrices, vectors
from checker.proof import Proof, Sym, derivative, dot, ones, square, total
from exercises.prml.ch07.ex07_regression_dual import Eliminated, N, svr_dual, svr_eliminate
from exercises.prml.ch07.svr import COSTS, HALF_WIDTHS, M


class Lagrangian:
    """[7.56], as a function of free weights v, a bias b and the slacks."""

    def __init__(self, proof: Proof, given: Sym) -> None:
        self.a, self.a_hat, self.t = (given(name, vectors(N)) for name in ("a", "a_hat", "t"))
        self.Phi, self.C = given("Phi", matrices(N, M)), given("C", COSTS)
        self.eps, self.one = given("eps", HALF_WIDTHS), ones(self.t.rows)
        self.v, self.b = proof.vector("v", self.Phi.cols), proof.scalar("b")
        self.xi, self.xi_hat = proof.vector("ξ", self.t.rows), proof.vector("ξ̂", self.t.rows)
        self.w = proof.define("w", self.Phi.T * (self.a - self.a_hat))
        self.mu = proof.define("mu", self.C * self.one - self.a)
        self.mu_hat = proof.define("mu_hat", self.C * self.one - self.a_hat)

    def at(self, mu: Sym, mu_hat: Sym) -> Sym:
        xi, xi_hat, tube = self.xi, self.xi_hat, self.eps * self.one
        error = self.Phi * self.v + self.b * self.one - self.t
        cost = self.C * total(xi + xi_hat) + square(self.v) / 2
        edges = dot(self.a, tube + xi + error) + dot(self.a_hat, tube + xi_hat - error)
        return cost - dot(mu, xi) - dot(mu_hat, xi_hat) - edges


@svr_eliminate.derivation
def derive_stationarity(
    proof: Proof, given: Sym, a: Sym, a_hat: Sym, Phi: Sym, C: Sym
) -> tuple[Sym, Sym, Sym]:
    L = Lagrangian(proof, given)
    nu, nu_hat = proof.vector("ν", a.rows), proof.vector("ν̂", a.rows)
    value, h, g = L.at(nu, nu_hat), proof.vector("h", Phi.cols), proof.vector("g", a.rows)

    proof.claim(
        "L is stationary at v = w [7.57]", derivative(value, L.v, along=h), dot(h, L.v - L.w)
    )
    proof.step("differentiate", dot(h, L.v) - dot(a, Phi * h) + dot(a_hat, Phi * h))
    proof.step("collect", dot(h, L.v - L.w))

    sides = (
        ("ξ when ν = mu [7.59]", L.xi, nu, a, L.mu),
        ("ξ̂ when ν̂ = mu_hat [7.60]", L.xi_hat, nu_hat, a_hat, L.mu_hat),
    )
    for title, slack, free, edge, best in sides:
        proof.claim(
            f"L is stationary in {title}", derivative(value, slack, along=g), dot(g, best - free)
        )
        proof.step("differentiate", C * total(g) - dot(free, g) - dot(edge, g))
        proof.step("collect", dot(g, best - free))
    return L.w, L.mu, L.mu_hat


@svr_eliminate.solution
def eliminate(a: Array, a_hat: Array, Phi: Array, C: float) -> Eliminated:
    return Eliminated((a - a_hat) @ Phi, C - a, C - a_hat)


@svr_eliminate.slip
def multipliers_added(a: Array, a_hat: Array, Phi: Array, C: float) -> Eliminated:
    """Your w adds a and â. Look at the sign of y_n in each of their constraints."""
    return eliminate(a, a_hat, Phi, C)._replace(w=(a + a_hat) @ Phi)


@svr_eliminate.slip
def weights_negated(a: Array, a_hat: Array, Phi: Array, C: float) -> Eliminated:
    """Your w has the wrong sign. A point above the tube should pull y towards itself."""
    return eliminate(a, a_hat, -Phi, C)


@svr_eliminate.slip
def slack_multipliers_negated(a: Array, a_hat: Array, Phi: Array, C: float) -> Eliminated:
    """Your mu and mu_hat are negative. Check the sign of each term of L that holds ξ_n."""
    return eliminate(a, a_hat, Phi, C)._replace(mu=a - C, mu_hat=a_hat - C)


@svr_dual.derivation
def derive_dual(proof: Proof, given: Sym, a: Sym, a_hat: Sym, K: Sym, t: Sym, eps: Sym) -> Sym:
    L, pull = Lagrangian(proof, given), a - a_hat
    proof.assume("K is the Gram matrix", L.Phi * L.Phi.T, K)
    proof.assume("L is stationary in b [7.58]", total(a), total(a_hat))
    linear = dot(pull, t) - eps * total(a + a_hat)
    dual = proof.define("dual", linear - dot(pull, K * pull) / 2)

    gap = square(L.v - L.w) / 2
    proof.claim(
        "the least value of L is the dual function [7.61]", L.at(L.mu, L.mu_hat), dual + gap
    )
    in_v = square(L.v) / 2 - dot(L.w, L.v)
    proof.step("the slacks drop out, by [7.59] and [7.60]", in_v - L.b * total(pull) + linear)
    proof.step("b drops out, by [7.58]", in_v + linear)
    proof.step("complete the square in v", gap - square(L.w) / 2 + linear)
    proof.step("write ‖w‖² with K", dual + gap)
    return dual


@svr_dual.solution
def dual(a: Array, a_hat: Array, K: Array, t: Array, eps: float) -> float:
    pull = a - a_hat
    return float(pull @ t - pull @ K @ pull / 2 - eps * (a + a_hat).sum())


@svr_dual.slip
def tube_cancels(a: Array, a_hat: Array, K: Array, t: Array, eps: float) -> float:
    """Your result does not depend on ε. Does ε have opposite signs in the two constraints?"""
    return dual(a, a_hat, K, t, 0.0)


@svr_dual.slip
def sum_in_the_quadratic_term(a: Array, a_hat: Array, K: Array, t: Array, eps: float) -> float:
    """Your quadratic term has a + â. It comes from ‖w‖², so see how w depends on them."""
    return dual(a, a_hat, 0 * K, t, eps) - float((a + a_hat) @ K @ (a + a_hat)) / 2


@svr_dual.slip
def targets_negated(a: Array, a_hat: Array, K: Array, t: Array, eps: float) -> float:
    """Your term in t has the wrong sign. Each constraint is subtracted in L."""
    return dual(a, a_hat, K, -t, eps)
