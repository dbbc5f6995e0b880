from checker.proof import Proof, Sym
from exercises.prml.ch08.dags import Parents, all_dags, arrows_of
from exercises.prml.ch08.ex01_normalised_product import elimination_order
from exercises.prml.ch08.tables import summed
from reference.prml.ch08.symbolic import conditional


@elimination_order.derivation
def derive(proof: Proof, solution: Sym) -> None:
    parents: Parents = {"a": (), "b": ("a",), "c": ("a", "b")}
    factors = {
        node: ((*above, node), conditional(proof, f"p{node}", *(2,) * (len(above) + 1)))
        for node, above in parents.items()
    }
    proof.claim("p(a) p(b | a) p(c | a, b) sums to 1", summed(factors.values(), ()), 1)
    for node in solution(parents):
        del factors[node]
        reason = f"{node} is now in its own conditional only, which sums to 1 over {node}"
        proof.step(reason, summed(factors.values(), ()).item())

    def children_come_first(dag: Parents) -> bool:
        order = solution(dag)
        in_order = all(order.index(child) < order.index(u) for u, child in arrows_of(dag))
        return in_order and sorted(order) == sorted(dag)

    title = "in every DAG on four nodes, a childless node is left at each stage"
    proof.exhaust(title, all_dags("abcd"), children_come_first)


@elimination_order.solution
def childless_first(parents: Parents) -> list[str]:
    order, remaining = [], dict(parents)
    while remaining:
        with_children = {parent for above in remaining.values() for parent in above}
        order.append(next(node for node in remaining if node not in with_children))
        del remaining[order[-1]]
    return order


@elimination_order.slip
def parents_first(parents: Parents) -> list[str]:
    """That is the order for sampling. In how many conditionals does a parent occur?"""
    return childless_first(parents)[::-1]


@elimination_order.slip
def descending_names(parents: Parents) -> list[str]:
    """You go by the names. They say nothing about the arrows here."""
    return sorted(parents, reverse=True)


@elimination_order.slip
def fewest_children_first(parents: Parents) -> list[str]:
    """Counting children once is not enough: the counts change as nodes are removed."""
    return sorted(parents, key=lambda node: sum(node in above for above in parents.values()))


@elimination_order.slip
def most_parents_first(parents: Parents) -> list[str]:
    """A node with many parents can still be the parent of another."""
    return sorted(parents, key=lambda node: -len(parents[node]))
