from collections.abc import Callable
from itertools import combinations_with_replacement, pairwise, product

import numpy as np
import sympy as sp

from checker.model import Array, matrices
from checker.proof import Proof, Sym, diag, ones, square, trace
from exercises.prml.ch09.ex01_kmeans_stops import (
    K,
    N,
    Rounds,
    kmeans_trace,
    n_assignments,
    update_drop,
)
from exercises.prml.ch09.mixtures import D
from reference.expressions import centred


@n_assignments.derivation
def derive_count(proof: Proof, N: Sym, K: Sym) -> Sym:
    count = proof.define("count", K**N)
    choices = sp.Product(K, (sp.Symbol("n", integer=True), 1, N))
    proof.claim("each point picks one of K labels, whatever the others pick", choices, count)
    proof.step("N equal factors", count)
    return count


@n_assignments.solution
def labellings(N: int, K: int) -> int:
    return int(K**N)


@n_assignments.slip
def power_reversed(N: int, K: int) -> int:
    """You let each label pick a point. It is each point that picks a label."""
    return labellings(K, N)


@n_assignments.slip
def choices_added(N: int, K: int) -> int:
    """You count the pairs of one point and one label. A labelling is a choice for every point."""
    return N * K


def _squared_norm(rows: Sym) -> Sym:
    return trace(rows.T * rows)


@update_drop.derivation
def derive_drop(proof: Proof, given: Sym, counts: Sym, centroids: Sym, mu_old: Sym) -> Sym:
    X, R = given("points", matrices(N, D)), given("members", matrices(N, K))
    proof.assume("members has one-hot rows, which counts adds up", R.T * R, diag(counts))
    proof.assume("a cluster's sum is its count times its centroid", R.T * X, R.T * R * centroids)
    move, residuals = centroids - mu_old, X - R * centroids
    drop = proof.define("drop", trace(move.T * diag(counts) * move))
    proof.claim(
        "J before, less J after", _squared_norm(X - R * mu_old) - _squared_norm(residuals), drop
    )
    moved = _squared_norm(R * move)
    proof.step("expand about the centroids", moved + 2 * trace(move.T * R.T * residuals))
    proof.step("a cluster's offsets from its centroid sum to 0", moved)
    proof.step("each mean's move counts once for each of its points", drop)
    return drop


@update_drop.solution
def weighted_moves(counts: Array, centroids: Array, mu_old: Array) -> float:
    return float(counts @ np.square(mu_old - centroids).sum(axis=1))


@update_drop.slip
def counts_left_out(counts: Array, centroids: Array, mu_old: Array) -> float:
    """You count each mean's move once. How many terms of J does that mean appear in?"""
    return weighted_moves(np.ones(len(counts)), centroids, mu_old)


@update_drop.slip
def distances_not_squared(counts: Array, centroids: Array, mu_old: Array) -> float:
    """Check the units: J is a sum of squared lengths, and you return a length."""
    return float(counts @ np.linalg.norm(mu_old - centroids, axis=1))


@kmeans_trace.derivation
def derive_stopping(proof: Proof, solution: Sym) -> None:
    size, dimension = proof.size("N_k"), proof.size("D")
    Y, m = proof.matrix("cluster", size, dimension), proof.vector("m", dimension)
    centroid = proof.define("centroid", Y.T * ones(size) / size)
    drop = _squared_norm(centred(Y, m)) - _squared_norm(centred(Y, centroid))
    proof.claim_sign(
        "an update lowers a cluster's cost, strictly unless its mean stays", drop, ">="
    )
    proof.step("the offsets from the centroid sum to 0", size * square(m - centroid))

    def ends_properly(start: tuple[tuple[int, ...], tuple[int, ...]]) -> bool:
        x, mu0 = (np.array(values, dtype=float) for values in start)
        rounds = [(labels, mu.ravel()) for labels, mu in solution(x[:, None], mu0[:, None])]
        costs = [np.sum((x - mu[labels]) ** 2) for labels, mu in rounds]
        labels, mu = rounds[-1]
        return (
            all(after <= before for before, after in pairwise(costs))
            and len({tuple(labels) for labels, _ in rounds}) == len(rounds)
            and np.array_equal(labels, np.abs(x[:, None] - mu).argmin(axis=1))
        )

    title = (
        "an assignment cannot raise J, and J falls while any mean moves, so none of the K^N "
        "labellings recurs and the last is a fixed point: four points and two means on a grid"
    )
    starts = product(combinations_with_replacement(range(4), 4), product(range(4), repeat=2))
    proof.exhaust(title, starts, ends_properly)


def _nearest(distances: Array) -> Array:
    return np.asarray(distances.argmin(axis=1))


def _run(X: Array, mu: Array, choose: Callable[[Array], Array], keeps_empty: bool) -> Rounds:
    rounds: Rounds = []
    while True:
        labels = choose(np.linalg.norm(X[:, None] - mu, axis=2))
        if rounds and np.array_equal(labels, rounds[-1][0]):
            return rounds
        mu = mu.copy() if keeps_empty else np.zeros_like(mu)
        for k in np.unique(labels):
            mu[k] = X[labels == k].mean(axis=0)
        rounds.append((labels, mu))


@kmeans_trace.solution
def until_nothing_changes(X: Array, mu0: Array) -> Rounds:
    return _run(X, mu0, _nearest, keeps_empty=True)


@kmeans_trace.slip
def fixed_number_of_rounds(X: Array, mu0: Array) -> Rounds:
    """You stop after ten rounds. Finitely many is not few: go on until no label changes."""
    return until_nothing_changes(X, mu0)[:10]


@kmeans_trace.slip
def last_round_recorded(X: Array, mu0: Array) -> Rounds:
    """You also record the round that changes nothing, so the last labelling appears twice."""
    rounds = until_nothing_changes(X, mu0)
    return [*rounds, rounds[-1]]


@kmeans_trace.slip
def empty_mean_reset(X: Array, mu0: Array) -> Rounds:
    """You move a mean that has no points to the origin. It should stay where it is."""
    return _run(X, mu0, _nearest, keeps_empty=False)


@kmeans_trace.slip
def tie_to_the_highest(X: Array, mu0: Array) -> Rounds:
    """On a tie you take the highest label. The rule here is the lowest."""
    return _run(X, mu0, lambda d: len(mu0) - 1 - _nearest(d[:, ::-1]), keeps_empty=True)
