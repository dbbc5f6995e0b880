from collections.abc import Callable, Iterable
from functools import cache

from checker.proof import Proof, Sym, ones, total
from exercises.prml.ch08.ex29_pending_on_trees import link_weights
from exercises.prml.ch08.factor_graphs import Scopes, neighbours_in, small_factor_trees
from exercises.prml.ch08.graphs import Link, side_of
from reference.prml.ch08.pending import successors


@link_weights.derivation
def derive(proof: Proof, solution: Sym) -> None:
    def falls_by_one(graph: Scopes) -> bool:
        weights, neighbours = solution(graph), neighbours_in(graph)
        return all(
            weights[a, b] == len(side_of(neighbours, b, a)) == 1 + sum(weights[k] for k in after)
            for (a, b), after in successors(graph).items()
        )

    title = (
        "weigh a → b by the nodes on b's side, which are b and the sides beyond it, so that "
        "each message lowers the total by at least 1: every tree of up to seven nodes"
    )
    proof.exhaust(title, small_factor_trees(7), falls_by_one)

    L = proof.size("L")
    V, one_way = proof.define("V", L + 1), proof.vector("w", L)
    other_way = proof.define("w′", V * ones(L) - one_way)
    title = "the two sides of each of the L links hold all V nodes, which bounds a run's length"
    proof.claim(title, total(one_way) + total(other_way), V * (V - 1))
    proof.step("the two weights of each link add to V", V * L)
    proof.step("a tree has V − 1 links", V * (V - 1))


def _recursive_weights(graph: Scopes, combine: Callable[[Iterable[int]], int]) -> dict[Link, int]:
    after = successors(graph)

    @cache
    def weight(link: Link) -> int:
        return 1 + combine(map(weight, after[link]))

    return {link: weight(link) for link in after}


@link_weights.solution
def nodes_on_the_receivers_side(graph: Scopes) -> dict[Link, int]:
    return _recursive_weights(graph, sum)


@link_weights.slip
def all_equal(graph: Scopes) -> dict[Link, int]:
    """You count the pending links, but one message can make several more pending."""
    return dict.fromkeys(successors(graph), 1)


@link_weights.slip
def nodes_on_the_senders_side(graph: Scopes) -> dict[Link, int]:
    """Your weights grow as a message travels. They should measure what it has yet to reach."""
    return {(b, a): weight for (a, b), weight in nodes_on_the_receivers_side(graph).items()}


@link_weights.slip
def distance_to_the_farthest_leaf(graph: Scopes) -> dict[Link, int]:
    """Your link outweighs each of its successors, but at a fork it must outweigh their sum."""
    return _recursive_weights(graph, lambda weights: max(weights, default=0))
