from itertools import combinations, compress, product
from math import comb

import sympy as sp

from checker.proof import Proof, Sym
from exercises.prml.ch08.ex12_counting_graphs import (
    Graph,
    all_graphs,
    count_graphs,
    graphs_from_matrices,
)


@count_graphs.derivation
def derive_count(proof: Proof, M: Sym) -> Sym:
    i = proof.integer("i")
    count, nodes = proof.define("count", 2 ** (M * (M - 1) / 2)), (i, 1, M)
    title = "the i-th node is linked, or not, to each of the i − 1 before it"
    proof.claim(title, 2 ** sp.Sum(i - 1, nodes), count)
    both_ways = sp.Sum(i - 1, nodes) + sp.Sum(M - i, nodes)
    proof.step("average the sum with itself in reverse", 2 ** (both_ways / 2))
    proof.step("add term by term", 2 ** (sp.Sum(M - 1, nodes) / 2))
    proof.step("there are M equal terms", count)
    return count


@count_graphs.solution
def two_for_each_pair(M: int) -> int:
    return 1 << comb(M, 2)


@count_graphs.slip
def two_for_each_node(M: int) -> int:
    """That counts sets of nodes, and agrees at M = 3 by chance. What is present or absent?"""
    return 1 << M


@count_graphs.slip
def ordered_pairs(M: int) -> int:
    """You count (i, j) and (j, i) as two links, but links have no direction."""
    return 1 << M * (M - 1)


@count_graphs.slip
def by_link_count_only(M: int) -> int:
    """You count graphs with equally many links as one. The nodes are labelled."""
    return comb(M, 2) + 1


@all_graphs.derivation
def derive_list(proof: Proof, solution: Sym) -> None:
    def lists_each_once(M: int) -> bool:
        graphs = solution(M)
        return len(graphs) == len(set(graphs)) and set(graphs) == graphs_from_matrices(M)

    title = "one choice for each pair gives each adjacency matrix once: 1, 2, 8 and 64 graphs"
    proof.exhaust(title, range(1, 5), lists_each_once)


@all_graphs.solution
def subsets_of_pairs(M: int) -> list[Graph]:
    pairs = [frozenset(pair) for pair in combinations(range(M), 2)]
    return [frozenset(compress(pairs, picks)) for picks in product((0, 1), repeat=len(pairs))]


@all_graphs.slip
def empty_graph_left_out(M: int) -> list[Graph]:
    """A graph need not have any links."""
    return subsets_of_pairs(M)[1:]


@all_graphs.slip
def up_to_relabelling(M: int) -> list[Graph]:
    """You list each shape once. Linking 0 to 1 is another graph than linking 0 to 2."""

    def degrees(graph: Graph) -> tuple[int, ...]:
        return tuple(sorted(sum(node in link for link in graph) for node in range(M)))

    # On up to four nodes, the degrees fix the shape.
    return list({degrees(graph): graph for graph in subsets_of_pairs(M)}.values())
