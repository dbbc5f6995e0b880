import numpy as np

from checker.model import Array, Dim, matrices
from checker.proof import Proof, Sym, diag, inv, ones
from exercises.prml.ch09.ex26_incremental_means import CountsAndMeans, incremental_means
from exercises.prml.ch09.mixtures import D, K


@incremental_means.derivation
def derive(
    proof: Proof, given: Sym, Nk: Sym, mu: Sym, x: Sym, g_old: Sym, g_new: Sym
) -> tuple[Sym, Sym]:
    others = Dim("others")
    X = given("X_others", matrices(others, D), lambda points: points[1:])
    G = given("γ_others", matrices(others, K), lambda after: after[1:])
    counts, sums = G.T * ones(X.rows), G.T * X
    proof.assume("the M step before the change [9.18]", counts, Nk - g_old)
    proof.assume("the M step before the change [9.17]", sums, diag(Nk) * mu - g_old * x.T)
    delta = proof.define("δ", g_new - g_old)
    Nk_new = proof.define("Nk_new", Nk + delta)
    mu_new = proof.define(
        "mu_new", mu + inv(diag(Nk_new)) * diag(delta) * (ones(Nk.rows) * x.T - mu)
    )

    proof.claim("the new counts [9.79]", counts + g_new, Nk_new)
    proof.step("the other points' share is as before", Nk - g_old + g_new)
    proof.step("name the change", Nk_new)
    divide = inv(diag(Nk_new))
    proof.claim("the new means [9.78]", divide * (sums + g_new * x.T), mu_new)
    proof.step("the other points' share is as before", divide * (diag(Nk) * mu + delta * x.T))
    proof.step("write the old counts as the new ones less δ", mu_new)
    return Nk_new, mu_new


def _moved(mu: Array, x: Array, rates: Array) -> Array:
    return np.asarray(mu + rates[:, None] * (x - mu))


@incremental_means.solution
def update(Nk: Array, mu: Array, x: Array, g_old: Array, g_new: Array) -> CountsAndMeans:
    delta = g_new - g_old
    return CountsAndMeans(Nk + delta, _moved(mu, x, delta / (Nk + delta)))


@incremental_means.slip
def old_counts(Nk: Array, mu: Array, x: Array, g_old: Array, g_new: Array) -> CountsAndMeans:
    """You divide by the old counts, but they change too."""
    return CountsAndMeans(Nk + g_new - g_old, _moved(mu, x, (g_new - g_old) / Nk))


@incremental_means.slip
def all_the_points(Nk: Array, mu: Array, x: Array, g_old: Array, g_new: Array) -> CountsAndMeans:
    """You divide by the number of points. Each mean is an average over its own share of them."""
    return CountsAndMeans(Nk + g_new - g_old, _moved(mu, x, (g_new - g_old) / Nk.sum()))


@incremental_means.slip
def taken_as_new(Nk: Array, mu: Array, x: Array, g_old: Array, g_new: Array) -> CountsAndMeans:
    """You add x as a new point, but it is in the sums already."""
    return update(Nk, mu, x, 0 * g_old, g_new)
