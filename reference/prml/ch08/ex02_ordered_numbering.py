from itertools import compress, pairwise, permutations, product
from typing import Any

import numpy as np

from checker.model import Array, Dim, matrices
from checker.proof import Proof, Sym, dot, ones, total
from exercises.prml.ch08.dags import is_acyclic
from exercises.prml.ch08.ex02_ordered_numbering import (
    Arrows,
    descending_link,
    links_round,
    order_or_cycle,
)
from exercises.prml.ch08.graphs import Link, neighbours_of, simple_paths


def _successor_matrix(cycle: list[str]) -> Array:
    return np.roll(np.eye(len(cycle)), 1, axis=1)


@descending_link.derivation
def derive_link(proof: Proof, given: Sym, solution: Sym) -> None:
    successor = given("P", matrices(Dim("L"), Dim("L")), _successor_matrix)
    numbers, all_ones = proof.vector("u", successor.rows), ones(successor.rows)
    reason = "P takes each node of the cycle to the next, and each is entered once"
    proof.assume(reason, successor.T * all_ones, all_ones)
    rises = proof.define("rises", successor * numbers - numbers)
    proof.claim("the rises of the numbers u add to 0, so not all are positive", total(rises), 0)
    proof.step("split the sum", dot(successor.T * all_ones, numbers) - total(numbers))
    proof.step("each number is added once and subtracted once", 0)

    def one_descends(numbers: tuple[int, ...]) -> bool:
        u, v = solution(list(numbers), {k: k for k in numbers})
        return (u, v) in links_round(list(numbers)) and bool(v < u)

    orders = (order for length in range(2, 6) for order in permutations(range(length)))
    proof.exhaust("no rise is 0, so one is negative: cycles of up to 5", orders, one_descends)


@descending_link.solution
def out_of_the_highest(cycle: list[str], number: dict[str, int]) -> Link:
    highest = max(cycle, key=number.__getitem__)
    return highest, cycle[(cycle.index(highest) + 1) % len(cycle)]


@descending_link.slip
def always_the_closing_link(cycle: list[str], number: dict[str, int]) -> Link:
    """The closing link descends only if the list happens to start low. Look at the numbers."""
    return cycle[-1], cycle[0]


@descending_link.slip
def closing_link_unexamined(cycle: list[str], number: dict[str, int]) -> Link | None:
    """You find nothing when the numbers rise along the list. A cycle has one more link."""
    return next(((u, v) for u, v in pairwise(cycle) if number[v] < number[u]), None)


@order_or_cycle.derivation
def derive_converse(proof: Proof, solution: Sym) -> None:
    pairs = list(permutations(range(4), 2))

    def has_its_witness(edges: Arrows) -> bool:
        witness = solution(4, edges)
        if not isinstance(witness, dict):
            return set(links_round(witness)) <= set(edges)
        return is_acyclic(4, edges) and all(witness[u] < witness[v] for u, v in edges)

    graphs = (list(compress(pairs, picks)) for picks in product((0, 1), repeat=len(pairs)))
    title = (
        "number a node with no incoming link and remove it; if there is none, walking "
        "backwards must repeat a node: all directed graphs on four nodes"
    )
    proof.exhaust(title, graphs, has_its_witness)


@order_or_cycle.solution
def strip_sources(n: int, edges: Arrows) -> dict[int, int] | list[int]:
    number: dict[int, int] = {}
    while len(number) < n:
        before = {v: u for u, v in edges if u not in number}
        sources = [node for node in range(n) if node not in number and node not in before]
        if not sources:
            walk = [next(iter(before))]
            while before[walk[-1]] not in walk:
                walk.append(before[walk[-1]])
            return walk[walk.index(before[walk[-1]]) :][::-1]
        for node in sources:
            number[node] = len(number)
    return number


@order_or_cycle.slip
def undirected_loop(n: int, edges: Arrows) -> Any:
    """You report a loop that runs against an arrow. Meeting a node twice is not yet a cycle."""
    witness, neighbours = strip_sources(n, edges), neighbours_of(edges)
    paths = (path for start in neighbours for path in simple_paths(neighbours, start))
    loops = (path for path in paths if len(path) > 2 and path[0] in neighbours[path[-1]])
    return next(loops, witness) if isinstance(witness, dict) else witness


@order_or_cycle.slip
def links_read_backwards(n: int, edges: Arrows) -> Any:
    """Your witnesses fit the graph with every arrow reversed. (u, v) goes from u to v."""
    return strip_sources(n, [(v, u) for u, v in edges])
