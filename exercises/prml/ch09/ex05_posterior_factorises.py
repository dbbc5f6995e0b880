"""The posterior over the labels factorises.

In a Gaussian mixture, point n has a hidden label z_n, which is k with probability π_k, and then
x_n follows N(μ_k, Σ_k). Its graph has the arrows pi → z_n, z_n → x_n, mu → x_n and Sigma → x_n
for every n. Every x_n is observed, and so are pi, mu and Sigma. Use d-separation to show that
the labels are then independent of each other [9.80], and find their posterior.

An inner node blocks a path if it is observed and the path's two arrows do not both point at it;
or if both do point at it, and neither it nor any descendant is observed.
"""

from functools import cache, partial
from itertools import product
from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import Array, Draw, data, part
from checker.numeric import expect
from checker.numeric.pictures import Picture
from exercises.prml.ch08.drawings import path_query
from exercises.prml.ch08.separation import blockers, paths_from
from exercises.prml.ch09.gaussian_mixture import CloseMeans, Covariances, NearbyData, log_joint
from exercises.prml.ch09.mixtures import K, N, Weights

POINTS = 4


def mixture_graph(points: int) -> dict[str, tuple[str, ...]]:
    parents: dict[str, tuple[str, ...]] = {"pi": (), "mu": (), "Sigma": ()}
    for n in range(points):
        parents |= {f"z{n}": ("pi",), f"x{n}": (f"z{n}", "mu", "Sigma")}
    return parents


def blocking_nodes(path: list[str]) -> set[str]:
    parents = mixture_graph(POINTS)
    return blockers(parents, path, {node for node in parents if not node.startswith("z")})


@cache
def paths_to_other_points(n: int) -> list[list[str]]:
    ends = {f"{letter}{m}" for letter in "xz" for m in range(POINTS) if m != n}
    return [path for path in paths_from(mixture_graph(POINTS), f"z{n}") if path[-1] in ends]


def _path(draw: Draw) -> list[str]:
    paths = paths_to_other_points(int(draw.rng.integers(POINTS)))
    return list(paths[draw.rng.integers(len(paths))])


@part
def mixture_blocking_node(path: Annotated[list[str], data("list of node names", _path)]) -> str:
    """Return the name of any node that blocks the path.

    path lists its nodes in order, such as ["z1", "x1", "mu", "x2", "z2"]. It leads from one
    point's z to another point's z or x, repeats no node, and may run against the arrows.
    """


mixture_blocking_node.case("the example", path=["z1", "x1", "mu", "x2", "z2"])
mixture_blocking_node.case("a path through Sigma", path=["z0", "x0", "Sigma", "x3"])
mixture_blocking_node.case("a path through pi", path=["z2", "pi", "z0", "x0"])


@mixture_blocking_node.verifier
def it_blocks(answer: str, path: list[str]) -> None:
    graph = partial(_on_the_graph, path, answer)
    expect(answer in path[1:-1], "the node is not an inner node of the path", graph)
    expect(answer in blocking_nodes(path), "the node does not block the path", graph)


def _on_the_graph(path: list[str], chosen: str) -> Picture | None:
    points = {node[1] for node in (*path, chosen) if node[1:].isdigit()}
    parents = {
        v: above for v, above in mixture_graph(POINTS).items() if v[1:] in points or not above
    }
    observed = [node for node in parents if not node.startswith("z")]
    return path_query("The path, among the points that it visits", parents, path, observed, chosen)


def _labels(draw: Draw) -> Any:
    return draw.rng.integers(draw(K), size=draw(N))


@part
def labels_log_posterior(
    labels: Annotated[Array, data("int array of shape (N,), from 0 to K − 1", _labels)],
    X: NearbyData,
    pi: Weights,
    mu: CloseMeans,
    Sigma: Covariances,
) -> float:
    """Return ln p(z_n = labels[n] for all n | X, pi, mu, Sigma), a natural logarithm.

    X has shape (N, D), pi (K,), mu (K, D) and Sigma (K, D, D). N may be as large as 800.
    """


labels_log_posterior.case("one of 200 points", N=200, K=2, D=2)
labels_log_posterior.case(
    "one whose posterior underflows",
    labels=np.zeros(800, dtype=int),
    X=np.linspace(0.0, 7.99, 800).round(2)[:, None],
    mu=[[-1], [3]],
    Sigma=[[[1]], [[2]]],
)


@labels_log_posterior.verifier(when=lambda X: len(X) <= N.max)
def by_enumeration(labels: Array, X: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    table, rows = log_joint(X, pi, mu, Sigma), np.arange(len(X))
    labellings = np.array([*product(range(len(pi)), repeat=len(X))])
    log_evidence = scipy.special.logsumexp(table[rows, labellings].sum(axis=1))
    return float(table[rows, labels].sum() - log_evidence)
