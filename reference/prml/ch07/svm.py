"""A solved hard-margin classifier, and what its optimality conditions imply."""

import sympy as sp

from checker.model import matrices, reals, vectors
from checker.proof import Proof, Sym, diag, dot, ones, square, total
from exercises.prml.ch07.svm import M, N


class SolvedClassifier:
    """The symbols of a solved problem, with [7.8], [7.12] and [7.16] as hypotheses."""

    def __init__(self, proof: Proof, given: Sym) -> None:
        self.proof = proof
        Phi, t = self.Phi, self.t = given("Phi", matrices(N, M)), given("t", vectors(N))
        w, b, a = self.w, self.b, self.a = (
            given("w", vectors(M)),
            given("b", reals()),
            given("a", vectors(N)),
        )
        proof.cite("the Karush–Kuhn–Tucker conditions")
        proof.assume("stationary in w [7.8]", Phi.T * diag(t) * a, w)
        proof.assume("stationary in b [7.12]", dot(a, t), 0)
        proof.assume("complementary slackness [7.16]", diag(a) * self.scores(w, b), a)

    def scores(self, w: Sym, b: Sym) -> Sym:
        """The products tₙy(xₙ)."""
        return diag(self.t) * (self.Phi * w + b * ones(self.t.rows))

    def derive_norm(self) -> None:
        proof, w, a = self.proof, self.w, self.a
        proof.claim("‖w‖² is the sum of the multipliers", square(w), total(a))
        without_bias = dot(diag(self.t) * a, self.Phi * w)
        proof.step("expand one factor w by [7.8]", without_bias)
        proof.step("add b∑aₙtₙ, which is 0 by [7.12]", without_bias + self.b * dot(a, self.t))
        proof.step("collect ∑aₙtₙy(xₙ)", total(diag(a) * self.scores(w, self.b)))
        proof.step("tₙy(xₙ) = 1 wherever aₙ is not 0 [7.16]", total(a))

    def derive_margin(self) -> Sym:
        """The nearest points are those with aₙ > 0, since every other has tₙy(xₙ) ≥ 1."""
        proof, a, length = self.proof, self.a, sp.sqrt(square(self.w))
        margin = proof.define("ρ", 1 / length)
        distances = self.scores(self.w, self.b) / length
        proof.claim(
            "every point with aₙ > 0 lies at the distance ρ", diag(a) * distances, margin * a
        )
        proof.step("its constraint is active [7.16], so no point is nearer", a / length)
        proof.step("name the distance", margin * a)
        return margin

    def dual_function(self) -> Sym:
        signed = diag(self.t) * self.a
        return total(self.a) - dot(signed, self.Phi * self.Phi.T * signed) / 2
