"""A valid message schedule exists on every tree.

A factor graph is given without its tables: `graph` maps each factor's name to the tuple of its
variables' names, and links the factor to each of them. It is a tree. Both factors and variables
are nodes, and all names are distinct strings.

A schedule is a list of messages (sender, receiver). It is valid if it uses each link exactly
once in each direction, and a node sends to a neighbour only after it has heard from all its
other neighbours. Build a valid schedule, and give the induction step that proves there is one.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from checker.model import Draw, data, part
from checker.numeric import expect
from checker.numeric.pictures import Picture, graph_of
from exercises.prml.ch08.drawings import factor_graph
from exercises.prml.ch08.factor_graphs import BRANCHING, FactorTree, neighbours_in, tree_scopes
from exercises.prml.ch08.graphs import (
    Link,
    both_ways,
    neighbours_of,
    one_of,
    shuffled,
    simple_paths,
)

Schedule = list[Link]
Neighbours = dict[str, list[str]]


def ready_messages(neighbours: Neighbours, sent: Schedule) -> list[Link]:
    """Those not yet sent, whose senders have heard from all their other neighbours."""
    done = set(sent)
    unsent = ((a, b) for a in neighbours for b in neighbours[a] if (a, b) not in done)
    return [(a, b) for a, b in unsent if all(c == b or (c, a) in done for c in neighbours[a])]


def schedule_fault(schedule: Schedule, neighbours: Neighbours) -> str:
    """Why the schedule is not valid, or nothing."""
    if sorted(schedule) != sorted((a, b) for a in neighbours for b in neighbours[a]):
        return "the schedule should use each link exactly once in each direction"
    for c, a, b in _sent_too_early(schedule, neighbours):
        return f"{a} sends to {b} before it has heard from {c}"
    return ""


def _sent_too_early(schedule: Schedule, neighbours: Neighbours) -> Iterator[tuple[str, str, str]]:
    for position, (a, b) in enumerate(schedule):
        yield from (
            (c, a, b) for c in neighbours[a] if c != b and (c, a) not in schedule[:position]
        )


def _fault_on_the_tree(schedule: Schedule, neighbours: Neighbours) -> Picture | None:
    links = Counter((a, b) for a in neighbours for b in neighbours[a])
    tree = factor_graph({node: tuple(neighbours[node]) for node in neighbours if node[0] == "f"})
    if (sent := Counter(schedule)) != links:
        return graph_of(
            "Each link should be used once each way",
            **tree,
            marked_arrows={
                "missing": ("never sent", links - sent),
                "wrong": ("repeated, or no link", sent - links),
            },
        )
    c, a, b = next(_sent_too_early(schedule, neighbours))
    return graph_of(
        "Your first message that is sent too early",
        **tree,
        marked_arrows={"missing": ("not yet sent", [(c, a)]), "wrong": ("too early", [(a, b)])},
    )


def _expect_valid(schedule: Schedule, neighbours: Neighbours) -> None:
    fault = schedule_fault(schedule, neighbours)
    expect(not fault, fault, partial(_fault_on_the_tree, schedule, neighbours))


def _root(draw: Draw) -> str:
    return one_of(draw, list(neighbours_in(draw["graph"])))


@part(cases=96)
def two_pass_schedule(graph: FactorTree, root: Annotated[str, data("a node", _root)]) -> Schedule:
    """Return any valid schedule in which all messages towards `root` precede all those away.

    The root may be any variable or factor, and so may a leaf.
    """


two_pass_schedule.case("a factor as the root", graph=BRANCHING, root="f3")
two_pass_schedule.case("a variable as the root", graph=BRANCHING, root="x4")


@two_pass_schedule.verifier
def valid_and_inwards_first(answer: Schedule, graph: FactorTree, root: str) -> None:
    neighbours = neighbours_in(graph)
    _expect_valid(answer, neighbours)
    depth = {path[-1]: len(path) for path in simple_paths(neighbours, root)}
    is_outward = [depth[a] < depth[b] for a, b in answer]

    def first_outwards() -> Picture | None:
        at = is_outward.index(True)
        waiting = [(a, b) for a, b in answer[at:] if depth[a] > depth[b]]
        return graph_of(
            "Your first message away from the root",
            **factor_graph(graph),
            marked_nodes={"first": ("root", [root])},
            marked_arrows={
                "missing": ("not yet sent", waiting),
                "wrong": ("too early", [answer[at]]),
            },
        )

    problem = "a message goes outwards before all have come in"
    expect(is_outward == sorted(is_outward), problem, first_outwards)


def growth(draw: Draw) -> dict[str, Any]:
    """A tree that is about to gain a leaf, with any of its valid schedules."""
    neighbours, old = neighbours_in(tree_scopes(draw)), Schedule()
    while ready := ready_messages(neighbours, old):
        old += shuffled(draw, ready)[:2]
    host = one_of(draw, list(neighbours))
    return {"old": old, "leaf": "x9" if host[0] == "f" else "f9", "attached_to": host}


@part(cases=96)
def extend_schedule(
    old: Annotated[Schedule, data("list of messages").taken_from(growth, "old")],
    leaf: Annotated[str, data("the new node").taken_from(growth, "leaf")],
    attached_to: Annotated[str, data("a node of the old tree").taken_from(growth, "attached_to")],
) -> Schedule:
    """Return any valid schedule for the tree with a new node `leaf`, linked to `attached_to`.

    `old` is a valid schedule of the tree without the leaf, and is empty if that has one node.
    Its messages must stay in their order. No root is involved here.
    """


extend_schedule.case("a tree of one node", growth={"old": [], "leaf": "f0", "attached_to": "x0"})


@extend_schedule.verifier
def valid_and_in_the_old_order(
    answer: Schedule, old: Schedule, leaf: str, attached_to: str
) -> None:
    new = both_ways([(leaf, attached_to)])
    _expect_valid(answer, neighbours_of([*old, *new]))
    expect([link for link in answer if link not in new] == old, "the old messages are reordered")
