import numpy as np
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, diag, entrywise, inv, ones
from exercises.prml.ch07.ex08_outside_the_tube import Multipliers, P, multipliers_from_residuals


def _derive_side(proof: Proof, hat: str, optimal: Sym, overshoot: Sym, C: Sym) -> Sym:
    """One edge of the tube, which each point overshoots by a positive or a negative amount."""
    g = proof.define(f"g{hat}", overshoot)
    size = proof.define(f"|g{hat}|", entrywise(sp.Abs, g))
    # The least slack that is feasible, max(g, 0), and the room that it leaves, max(−g, 0).
    xi, room = proof.define(f"ξ{hat}", (size + g) / 2), proof.define(f"room{hat}", (size - g) / 2)
    proof.assume("μξ = 0 with μ = C − a [7.67, 7.68]", diag(optimal) * xi, C * xi)
    proof.assume(
        "a multiplier times its constraint is 0 [7.65, 7.66]",
        diag(optimal) * room,
        sp.ZeroMatrix(*g.shape),
    )
    per_size = inv(diag(size))
    result = proof.define(f"multiplier{hat}", C * per_size * xi)

    proof.claim("the multiplier is C where g > 0, and 0 where g < 0", optimal, result)
    split = diag(optimal) * xi + diag(optimal) * room
    proof.step("the slack and the room add up to |g|, which is not 0", per_size * split)
    proof.step("use both slackness conditions", per_size * (C * xi))
    proof.step("ξ/|g| is 1 beyond the edge, and 0 within it", result)
    return result


@multipliers_from_residuals.derivation
def derive(proof: Proof, given: Sym, r: Sym, eps: Sym, C: Sym) -> tuple[Sym, Sym]:
    proof.cite("the Karush–Kuhn–Tucker conditions")
    tube = eps * ones(r.rows)
    above = _derive_side(proof, "", given("a", vectors(P)), r - tube, C)
    return above, _derive_side(proof, "_hat", given("a_hat", vectors(P)), -r - tube, C)


@multipliers_from_residuals.solution
def multipliers(r: Array, eps: float, C: float) -> Multipliers:
    return Multipliers(C * (r > eps), C * (r < -eps))


@multipliers_from_residuals.slip
def sides_swapped(r: Array, eps: float, C: float) -> Multipliers:
    """a and a_hat are swapped. Which constraint needs its slack when t_n lies far above y_n?"""
    return multipliers(-r, eps, C)


@multipliers_from_residuals.slip
def proportional_to_the_slack(r: Array, eps: float, C: float) -> Multipliers:
    """Your multipliers grow with the slack. The cost is linear in ξ_n, so its slope does not."""
    return Multipliers(C * np.maximum(r - eps, 0), C * np.maximum(-r - eps, 0))


@multipliers_from_residuals.slip
def cost_averaged(r: Array, eps: float, C: float) -> Multipliers:
    """You divide by the number of points, as the ν formulation does. Here the cost is a sum."""
    return multipliers(r, eps, C / len(r))


@multipliers_from_residuals.slip
def cost_left_out(r: Array, eps: float, C: float) -> Multipliers:
    """You mark the right points, but with 1. What does stationarity in ξ_n say when μ_n = 0?"""
    return multipliers(r, eps, 1.0)


@multipliers_from_residuals.slip
def tube_left_out(r: Array, eps: float, C: float) -> Multipliers:
    """You give multipliers to points inside the tube, where neither edge's constraint is active."""
    return multipliers(r, 0.0, C)
