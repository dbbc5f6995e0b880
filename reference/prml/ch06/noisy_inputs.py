"""Regression with noise on the inputs: the error is minimised at each point on its own."""

import operator
from collections.abc import Callable

from checker.model import formulas
from checker.proof import Proof, Sym, diag, dot, ones, total
from exercises.prml.ch06.noisy_inputs import N

# A density applied to each entry of a vector.
DENSITIES = formulas("density", "", N)


def noise_added(proof: Proof, x: Sym, X: Sym) -> Sym:
    """The noise that takes each input to x, when y is evaluated at x_n + ξ."""
    return _substitution(proof, x, X, operator.add, x * ones(X.rows) - X)


def noise_subtracted(proof: Proof, z: Sym, X: Sym) -> Sym:
    """The noise that takes each input to z, when y is evaluated at x_n − ξ."""
    return _substitution(proof, z, X, operator.sub, X - z * ones(X.rows))


def derive_minimiser(proof: Proof, densities: Sym, t: Sym) -> tuple[Sym, Sym]:
    """The weights of the targets, and the best value of y, at one point."""
    weights = proof.define("weights", densities / total(densities))
    best = proof.define("y_best", dot(weights, t))
    y, one = proof.scalar("y"), ones(t.rows)

    def integrand(value: Sym) -> Sym:
        return dot(value * one - t, diag(densities) * (value * one - t)) / 2

    excess = total(densities) * (y - best) ** 2 / 2
    title = "E is then one integral, whose integrand is least where y = y_best"
    proof.claim(title, integrand(y), integrand(best) + excess)
    cross_term = (y - best) * (best * total(densities) - dot(densities, t))
    proof.step("expand about y_best", integrand(best) + cross_term + excess)
    proof.step("the weighted residuals of a weighted mean add up to 0", integrand(best) + excess)
    return weights, best


def _substitution(
    proof: Proof, at: Sym, X: Sym, argument: Callable[[Sym, Sym], Sym], noise: Sym
) -> Sym:
    xi = proof.define("ξ", noise)
    title = "substitute in each term of E so that all evaluate y at one point; |Jacobian| = 1"
    proof.claim(title, argument(X, xi), at * ones(X.rows))
    proof.step("the inputs cancel", at * ones(X.rows))
    return xi
