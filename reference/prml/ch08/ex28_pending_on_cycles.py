from itertools import product

from checker.proof import Proof, Sym
from exercises.prml.ch08.ex28_pending_on_cycles import (
    SQUARE_WITH_LEAF,
    never_empty_set,
    pending_after,
    send_pending,
)
from exercises.prml.ch08.factor_graphs import Scopes, directed_links
from exercises.prml.ch08.graphs import Link
from reference.prml.ch08.pending import reachable_states, successors


@send_pending.derivation
def derive_rule(proof: Proof, solution: Sym) -> None:
    graph, links = SQUARE_WITH_LEAF, directed_links(SQUARE_WITH_LEAF)

    def follows_the_definition(history: tuple[Link, ...]) -> bool:
        before = pending_after(graph, list(history[:-1]))
        return bool(solution(graph, before, history[-1]) == pending_after(graph, list(history)))

    title = (
        "sending a → b uses up a's news for b, and is news for b's other neighbours: "
        "every three messages on a cycle of four nodes with one leaf"
    )
    proof.exhaust(title, product(links, repeat=3), follows_the_definition)


@send_pending.solution
def clear_one_and_wake_the_next(graph: Scopes, pending: set[Link], link: Link) -> set[Link]:
    return pending - {link} | successors(graph)[link]


@send_pending.slip
def reply_made_pending(graph: Scopes, pending: set[Link], link: Link) -> set[Link]:
    """You make the reply pending too. Does what b sends to a depend on what a sent to b?"""
    return clear_one_and_wake_the_next(graph, pending, link) | {(link[1], link[0])}


@send_pending.slip
def link_never_cleared(graph: Scopes, pending: set[Link], link: Link) -> set[Link]:
    """The link that was just used is still in your set."""
    return pending | successors(graph)[link]


@never_empty_set.derivation
def derive_invariant(proof: Proof, solution: Sym) -> None:
    links = solution(SQUARE_WITH_LEAF) or set()
    title = (
        "a member is cleared only by being sent, which makes its successor pending: "
        "every state that a cycle of four nodes with one leaf can reach holds a member"
    )
    proof.exhaust(title, reachable_states(SQUARE_WITH_LEAF), lambda pending: pending & links)


@never_empty_set.solution
def without_dead_ends(graph: Scopes) -> set[Link] | None:
    after = successors(graph)
    links = set(after)
    while dead_ends := {link for link in links if not after[link] & links}:
        links -= dead_ends
    return links or None


@never_empty_set.slip
def every_link(graph: Scopes) -> set[Link] | None:
    """You return all the links. A message into a leaf makes nothing pending."""
    return without_dead_ends(graph) and set(directed_links(graph))


@never_empty_set.slip
def parallel_factors_merged(graph: Scopes) -> set[Link] | None:
    """You look for a cycle among the variables alone. Two factors on the same pair make one."""
    scopes = {name: set(scope) for name, scope in graph.items()}
    for name, scope in list(scopes.items()):
        if any(other != name and scope <= scopes[other] for other in scopes):
            del scopes[name]
    return without_dead_ends({name: graph[name] for name in scopes})
