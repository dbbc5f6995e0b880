from math import prod

from checker.proof import Proof, Sym
from exercises.prml.ch08.dags import Parents, all_dags
from exercises.prml.ch08.ex09_markov_blanket import FAMILY, blanket_blocker, markov_blanket
from exercises.prml.ch08.separation import blockers, d_separated, paths_from


@markov_blanket.derivation
def derive_blanket(proof: Proof, solution: Sym) -> None:
    scopes = {node: (*above, node) for node, above in FAMILY.items()}
    tables = {v: proof.table(f"p{v}", *(2,) * len(scope)) for v, scope in scopes.items()}

    def conditional_from(nodes: list[str]) -> Sym:
        """p(k = 1 | the others are 0), if the joint had the conditionals of `nodes` alone."""
        off, on = (
            prod(tables[node][*(k * (v == "k") for v in scopes[node])] for node in nodes)
            for k in (0, 1)
        )
        return on / (off + on)

    local = conditional_from(["k", "c"])
    title = "in g → p → k → c → d with p → s and q → c, p(k | the rest) involves only p, c and q"
    proof.claim(title, conditional_from(list(FAMILY)), local)
    proof.step("the conditionals without k come out of the sum over k, and cancel", local)

    def is_smallest_shield(dag: Parents) -> bool:
        blanket = solution(dag, "a")
        return all(d_separated(dag, "a", v, blanket - {v}) != (v in blanket) for v in "bcd")

    proof.cite("the soundness of d-separation")
    title = "in every DAG on four nodes, the blanket d-separates the rest, and needs each member"
    proof.exhaust(title, all_dags("abcd"), is_smallest_shield)


def _children(parents: Parents, x: str) -> set[str]:
    return {node for node in parents if x in parents[node]}


@markov_blanket.solution
def parents_children_and_co_parents(parents: Parents, x: str) -> set[str]:
    children = _children(parents, x)
    return children.union(parents[x], *(parents[child] for child in children)) - {x}


@markov_blanket.slip
def neighbours_only(parents: Parents, x: str) -> set[str]:
    """Observing the neighbours is not enough. What does an observed child do to a path?"""
    return _children(parents, x).union(parents[x])


@markov_blanket.slip
def with_siblings(parents: Parents, x: str) -> set[str]:
    """You include the other children of x's parents. An observed parent already blocks them."""
    siblings = (_children(parents, parent) for parent in parents[x])
    return parents_children_and_co_parents(parents, x).union(*siblings) - {x}


@markov_blanket.slip
def with_grandparents(parents: Parents, x: str) -> set[str]:
    """You include the parents of x's parents. Which node lies between them and x?"""
    return parents_children_and_co_parents(parents, x).union(*(parents[v] for v in parents[x]))


@markov_blanket.slip
def with_x_itself(parents: Parents, x: str) -> set[str]:
    """x is among its children's parents, but not in its own blanket."""
    children = _children(parents, x)
    return children.union(parents[x], *(parents[child] for child in children))


@blanket_blocker.derivation
def derive_blocker(proof: Proof, solution: Sym) -> None:
    blankets = ((dag, parents_children_and_co_parents(dag, "a")) for dag in all_dags("abcd"))
    escapes = (
        (dag, path, blanket)
        for dag, blanket in blankets
        for path in paths_from(dag, "a")
        if path[-1] not in {"a", *blanket}
    )

    def is_blocked(instance: tuple[Parents, list[str], set[str]]) -> bool:
        dag, path, blanket = instance
        return solution(dag, path) in blanket & blockers(dag, path, blanket)

    proof.cite("the soundness of d-separation")
    title = (
        "a path is blocked at its first step, unless that is a child and a collider; the next "
        "node is then a co-parent, which blocks it: every path out of a blanket on four nodes"
    )
    proof.exhaust(title, escapes, is_blocked)


@blanket_blocker.solution
def first_non_collider(parents: Parents, path: list[str]) -> str:
    is_collider = path[0] in parents[path[1]] and path[2] in parents[path[1]]
    return path[2] if is_collider else path[1]


@blanket_blocker.slip
def always_the_neighbour(parents: Parents, path: list[str]) -> str:
    """Where both links point at the child, observing it opens the path. Look further along."""
    return path[1]


@blanket_blocker.slip
def past_every_child(parents: Parents, path: list[str]) -> str:
    """You step past every child. The node after a child need not be one of its parents."""
    return path[2] if path[0] in parents[path[1]] else path[1]
