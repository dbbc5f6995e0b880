"""The Markov blanket.

In a directed acyclic graph, the Markov blanket of x is the smallest set of other nodes given
which x is independent of all the remaining ones, whatever the conditional tables. Find it, and
prove by d-separation that it suffices.

A path is a list of distinct nodes, each linked to the next in either direction. An inner node is
a collider if both of the path's links point at it. An observed non-collider blocks the path, and
so does a collider that is unobserved and has no observed descendant.

Nodes are strings, and `parents` maps every node to the tuple of its parents.
"""

from functools import partial
from typing import Annotated, Any

import numpy as np

from checker.model import Dim, Draw, data, part
from checker.numeric import expect
from checker.numeric.pictures import Picture, graph_of
from exercises.prml.ch08.dags import DAGS, Dag, Parents, arrows_of, generic_conditionals, random_dag
from exercises.prml.ch08.drawings import path_query
from exercises.prml.ch08.graphs import one_of
from exercises.prml.ch08.separation import blockers, colliders, paths_from
from exercises.prml.ch08.tables import summed

FAMILY: Parents = {
    "q": (),
    "g": (),
    "p": ("g",),
    "s": ("p",),
    "k": ("p",),
    "c": ("k", "q"),
    "d": ("c",),
}
Node = Annotated[str, data("a node", lambda draw: one_of(draw, list(draw["parents"])))]


@part(cases=96)
def markov_blanket(parents: Dag, x: Node) -> set[str]:
    """Return the set of nodes in the Markov blanket of x. It may be empty."""


markov_blanket.case("a node with every kind of relative", parents=FAMILY, x="k")


@markov_blanket.verifier
def nodes_that_move_the_conditional(parents: Parents, x: str) -> set[str]:
    others = [node for node in parents if node != x]
    joint = summed(generic_conditionals(parents).values(), [x, *others])
    given_all = joint[1] / joint.sum(axis=0)
    return {v for k, v in enumerate(others) if np.abs(np.diff(given_all, axis=k)).max() > 1e-11}


@markov_blanket.picture
def counterexample(
    parents: Parents, x: str, answer: set[str], expected: set[str]
) -> Picture | None:
    """A path that your set leaves open, or else the nodes that it does not need."""
    if forgotten := expected - answer:
        paths = (path for path in paths_from(parents, x) if path[-1] in forgotten)
        path = min((path for path in paths if not blockers(parents, path, answer)), key=len)
        title = f"With your set observed, a path from {x} to {path[-1]} is open"
        return path_query(title, parents, path, answer)
    return graph_of(
        "Your set, observed, holds more than it needs",
        parents,
        arrows=arrows_of(parents),
        observed=answer,
        marked_nodes={"first": ("x", [x]), "wrong": ("not in the blanket", answer - expected)},
    )


def _way_out(parents: Parents, path: list[str]) -> int:
    """0 through a parent, 1 down through a child, 2 through a child that is a collider."""
    return 0 if path[1] in parents[path[0]] else 1 + (path[1] in colliders(parents, path))


def escape(draw: Draw) -> dict[str, Any]:
    """A path out of a blanket. The cases take the three ways out in turn."""
    while True:
        parents = random_dag(draw, draw(Dim("nodes", min=5, max=7)))
        x = one_of(draw, list(parents))
        paths = [path for path in paths_from(parents, x) if len(path) > 2]
        if paths := [path for path in paths if _way_out(parents, path) == draw.number % 3]:
            blanket = nodes_that_move_the_conditional(parents, x)
            if leaving := [tuple(path) for path in paths if path[-1] not in blanket]:
                return {"dag": parents, "route": list(one_of(draw, leaving)), "blanket": blanket}


@part(cases=96)
def blanket_blocker(
    parents: Annotated[Parents, DAGS.taken_from(escape, "dag")],
    path: Annotated[list[str], data("list of nodes").taken_from(escape, "route")],
) -> str:
    """Return a node of the Markov blanket of path[0] that is a non-collider on the path.

    The path ends outside that blanket. Any such node is right.
    """


blanket_blocker.case(
    "a path to a grandparent",
    escape={"dag": FAMILY, "route": ["k", "p", "g"], "blanket": {"p", "c", "q"}},
)
blanket_blocker.case(
    "a path to a grandchild",
    escape={"dag": FAMILY, "route": ["k", "c", "d"], "blanket": {"p", "c", "q"}},
)
blanket_blocker.case(
    "a path whose third node is a collider in the blanket",
    escape={
        "dag": {"x": (), "e": (), "u": ("x",), "z": ("e",), "c": ("x", "u", "z")},
        "route": ["x", "u", "c", "z", "e"],
        "blanket": {"u", "c", "z"},
    },
)


@blanket_blocker.verifier
def blocks_the_path(answer: str, parents: Parents, path: list[str], blanket: set[str]) -> None:
    graph = partial(path_query, "The blanket, observed", parents, path, blanket, answer)
    expect(answer in path[1:-1], f"{answer} is not an inner node of the path", graph)
    expect(answer in blanket, f"{answer} is not in the blanket", graph)
    expect(answer in blockers(parents, path, blanket), f"{answer} is a collider on the path", graph)
