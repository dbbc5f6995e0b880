"""An ordered numbering rules out cycles.

Give the nodes of a directed graph distinct numbers. The numbering is ordered if no link goes
from a node to one with a lower number. Show that a graph with an ordered numbering has no
directed cycle, by finding the offending link in any cycle. Then show the converse.

A link from u to v is the pair (u, v), and no node links to itself. A cycle is a list of two or
more distinct nodes, with a link from each to the next and from the last to the first.
"""

from itertools import permutations
from typing import Annotated

from checker.model import Dim, Draw, data, part, sizes
from checker.numeric import expect
from checker.numeric.pictures import Picture, graph_of
from exercises.prml.ch08.dags import is_acyclic
from exercises.prml.ch08.graphs import Link, shuffled, shuffled_names

NODES = Dim("nodes", max=7)
Arrows = list[tuple[int, int]]


def _cycle(draw: Draw) -> list[str]:
    return shuffled_names(draw, draw(Dim("length", min=2, max=7)))


def _numbers(draw: Draw) -> dict[str, int]:
    """In odd cases only one link descends, and it may be any of them."""
    cycle = draw["cycle"]
    numbers = draw.rng.choice(30, len(cycle), replace=False).tolist()
    if draw.number % 2:
        numbers, turn = sorted(numbers), int(draw.rng.integers(len(cycle)))
        numbers = numbers[turn:] + numbers[:turn]
    return dict(sorted(zip(cycle, numbers, strict=True)))


def _arrows(draw: Draw) -> Arrows:
    """Even cases follow a hidden order. In odd ones, some links go against it."""
    order = draw.rng.permutation(draw["n"]).tolist()
    backwards = 0.25 * (draw.number % 2)
    pairs = permutations(range(len(order)), 2)
    kept = [(i, j) for i, j in pairs if draw.rng.random() < (0.45 if i < j else backwards)]
    return shuffled(draw, [(order[i], order[j]) for i, j in kept])


Cycle = Annotated[list[str], data("list of nodes, which are strings", _cycle)]
Numbers = Annotated[dict[str, int], data("dict from each node to its number", _numbers)]
Edges = Annotated[Arrows, data("list of links (u, v), which may be empty", _arrows)]


def links_round(cycle: list[str] | list[int]) -> list[tuple[object, object]]:
    return list(zip(cycle, [*cycle[1:], cycle[0]], strict=True))


@part(cases=96)
def descending_link(cycle: Cycle, number: Numbers) -> Link:
    """Return any link (u, v) of the cycle with number[v] < number[u]."""


descending_link.case("a cycle that rises", cycle=["c", "a", "b"], number={"a": 5, "b": 8, "c": 2})
descending_link.case("a rotated one", cycle=["b", "c", "a"], number={"a": 5, "b": 8, "c": 2})


@descending_link.verifier
def link_descends(answer: Link, cycle: Cycle, number: Numbers) -> None:
    expect(answer in links_round(cycle), "the pair is not a link of the cycle, in its direction")
    expect(number[answer[1]] < number[answer[0]], "the link goes to a higher number")


@descending_link.picture
def link_on_the_cycle(answer: Link, cycle: Cycle, number: Numbers) -> Picture | None:
    numbered = [f"{node}: {number[node]}" for node in cycle]
    yours = tuple(numbered[cycle.index(node)] for node in answer)
    title = "The cycle, with each node's number"
    return graph_of(
        title,
        arrows=links_round(numbered),
        marked_arrows={"wrong": ("your link", [(yours[0], yours[1])])},
    )


@part(cases=96)
def order_or_cycle(n: Annotated[int, sizes(NODES)], edges: Edges) -> dict[int, int] | list[int]:
    """For the graph with nodes 0, …, n − 1 and links `edges`, return one of two witnesses.

    Either an ordered numbering, as a dict from every node to a whole number, or a directed
    cycle, as a list. Any valid one is right, and a cycle may name its first node again at the
    end. Both (u, v) and (v, u) may be links.
    """


order_or_cycle.case("a loop that is no directed cycle", n=3, edges=[(2, 0), (2, 1), (0, 1)])
order_or_cycle.case("two opposite links", n=3, edges=[(0, 1), (1, 2), (2, 1)])
order_or_cycle.case("a cycle with two tails", n=5, edges=[(0, 3), (3, 2), (2, 4), (4, 3), (2, 1)])


@order_or_cycle.verifier
def witness_is_valid(answer: dict[int, int] | list[int], n: int, edges: Edges) -> None:
    if isinstance(answer, dict):
        expect(is_acyclic(n, edges), "the graph has a directed cycle, so no numbering is ordered")
        expect(sorted(answer) == list(range(n)), "the numbering should cover exactly the nodes")
        expect(len(set(answer.values())) == n, "two nodes have the same number")
        expect(all(answer[u] < answer[v] for u, v in edges), "a link goes to a lower number")
        return
    # Naming the first node again at the end is a harmless way to close a cycle.
    cycle = answer[:-1] if answer[:1] == answer[-1:] else answer
    expect(len(set(cycle)) == len(cycle) > 1, "a list should be a cycle of distinct nodes")
    expect(set(links_round(cycle)) <= set(edges), "the list is not a directed cycle of the graph")


@order_or_cycle.picture
def witness_on_the_graph(
    answer: dict[int, int] | list[int], n: int, edges: Edges
) -> Picture | None:
    if isinstance(answer, dict):
        name = {node: f"{node}: {answer[node]}" for node in range(n)}
        not_rising = [(name[u], name[v]) for u, v in edges if answer[u] >= answer[v]]
        return graph_of(
            "The graph, with your number after each node",
            name.values(),
            arrows=[(name[u], name[v]) for u, v in edges],
            marked_arrows={"wrong": ("does not go to a higher number", not_rising)},
        )
    steps = {(u, v) for u, v in links_round(answer) if u != v}
    return graph_of(
        "Your cycle on the graph",
        range(n),
        arrows=edges,
        marked_arrows={
            "first": ("in your cycle", steps),
            "wrong": ("in your cycle, but not a link", steps - set(edges)),
        },
    )
