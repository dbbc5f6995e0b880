"""K-means stops after finitely many rounds.

K-means gives each of N points x_n a label from 0 to K − 1, and each label k a mean μ_k. Its
cost is J = ∑_n ‖x_n − μ_(label of n)‖² [9.1]. A round has two steps:

- assignment: each point takes the label of its nearest mean, the lowest label on a tie;
- update: each mean moves to the centroid of its points. A mean with no points stays.

Show that the rounds come to an end: count the labellings, find what an update does to J, and
conclude that no labelling can come back once it is left.
"""

from itertools import product
from typing import Annotated, Any

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    Matrix,
    Scale,
    Vector,
    integers,
    matrices,
    part,
    rounded,
    vectors,
)
from checker.numeric import expect, expect_close
from checker.numeric.comparison import Tolerance, same_shape
from checker.numeric.pictures import Picture, trace
from exercises.prml.ch09.mixtures import D
from exercises.prml.ch09.prototypes import squared_distances

N = Dim("N", max=12)
K = Dim("K", max=4)
UNIT = Scale()
_NEAR_TIE = 1e-9


@part
def n_assignments(N: Annotated[int, integers(1, 7)], K: Annotated[int, integers(1, 4)]) -> int:
    """Return the number of ways to label N points with K labels. A label may go unused."""


n_assignments.case("three points and two labels", N=3, K=2)
n_assignments.case("more labels than points", N=2, K=5)


@n_assignments.verifier
def by_listing(N: int, K: int) -> int:
    return sum(1 for _ in product(range(K), repeat=N))


def clusters(draw: Draw) -> dict[str, Any]:
    points, labels = draw(matrices(N, D, scale=UNIT)), draw.rng.integers(draw(K), size=draw(N))
    members = np.eye(draw(K))[labels]
    centroids = draw(matrices(K, D, scale=UNIT))
    for k in set(labels):
        centroids[k] = points[labels == k].mean(axis=0)
    # Each old mean lies well away from its centroid, so that the drop is never mere rounding.
    signs = draw.rng.choice([-1, 1], centroids.shape)
    mu_old = rounded(centroids + signs * draw(matrices(K, D, 0.2, 2.0, scale=UNIT)))
    visible = {"counts": members.sum(axis=0), "centroids": centroids, "mu_old": mu_old}
    return visible | {"points": points, "members": members}


@part
def update_drop(
    counts: Annotated[Array, vectors(K).taken_from(clusters, "counts")],
    centroids: Annotated[Array, matrices(K, D).taken_from(clusters, "centroids")],
    mu_old: Annotated[Array, matrices(K, D).taken_from(clusters, "mu_old")],
) -> float:
    """Return J before an update step, less J after it. You are not given the points.

    counts[k] points have the label k, their centroid is centroids[k], and their mean before the
    step is mu_old[k]. Where a count is 0, that row of centroids is finite but means nothing.
    """


update_drop.case("one with an empty cluster", N=2, K=3)
update_drop.case("one with large clusters", N=12, K=2, D=2)


@update_drop.verifier
def by_costing_both(points: Array, members: Array, centroids: Array, mu_old: Array) -> float:
    before, after = (np.sum(members * squared_distances(points, mu)) for mu in (mu_old, centroids))
    return float(before - after)


Rounds = list[tuple[Vector, Matrix]]


@part
def kmeans_trace(
    X: Annotated[Array, matrices(N, D, scale=UNIT)],
    mu0: Annotated[Array, matrices(K, D, scale=UNIT)],
) -> Rounds:
    """Run K-means on the rows of X from the means mu0, and return a list of (labels, mu).

    Each round adds one entry: the labels from its assignment, of shape (N,), and the means after
    its update, of shape (K, D). Stop when an assignment would change no label, and add no entry
    for that round. It may take dozens of rounds, and need not end at the least possible J.
    """


kmeans_trace.case("a tie", X=[[0], [2], [4]], mu0=[[1], [3]])
kmeans_trace.case("one with a mean that wins no point", X=[[0], [1], [5]], mu0=[[0], [40], [4]])
kmeans_trace.case("a poor local optimum", X=[[0, 0], [0, 2], [8, 0], [8, 2]], mu0=[[4, 0], [4, 2]])
kmeans_trace.case(
    "a slow start", X=rounded(np.arange(90.0)[:, None] ** 1.1), mu0=np.arange(8.0)[:, None]
)


@kmeans_trace.verifier
def each_round_follows(answer: Rounds, X: Array, mu0: Array) -> None:
    expect(answer, "the list is empty, but there is always a first round")
    mu, seen = mu0, set()
    for number, (labels, means) in enumerate(answer):
        where = f"entry {number}"
        is_labelling = labels.shape == (len(X),) and np.isin(labels, range(len(mu0))).all()
        expect(is_labelling, f"{where} should have N labels, each from 0 to K − 1")
        expect(same_shape(means, mu0), f"{where} should have means of shape {mu0.shape}")
        expect(_is_assignment(labels, X, mu), f"{where} does not label by the nearest mean")
        expect(tuple(labels) not in seen, f"{where} repeats an earlier labelling")
        seen.add(tuple(labels))
        mu = np.array([X[labels == k].mean(axis=0) if k in labels else m for k, m in enumerate(mu)])
        rounding = Tolerance(absolute=_NEAR_TIE * np.abs(X).max())
        expect_close(f"mu in {where}", means, mu, rounding)
    expect(_is_assignment(answer[-1][0], X, mu), "another round would still change a label")


@kmeans_trace.picture
def cost_that_rises(answer: Rounds, X: Array, mu0: Array) -> Picture | None:
    """Each assignment and each update is a step."""
    costs, before = [], mu0
    for labels, means in answer[:90]:
        after = means.reshape(mu0.shape)
        costs += [np.square(X - mu[labels.astype(int)]).sum() for mu in (before, after)]
        before = after
    return trace("J", costs, should_fall=True)


def _is_assignment(labels: Array, X: Array, mu: Array) -> bool:
    distances = squared_distances(X, mu)
    # Only among whole numbers is a tie exact however it is computed.
    if not (X % 1).any() and not (mu % 1).any():
        return np.array_equal(labels, distances.argmin(axis=1))
    chosen = distances[np.arange(len(X)), labels.astype(int)]
    return bool(np.all(chosen <= distances.min(axis=1) + _NEAR_TIE * np.square(X).max()))
