"""Two integrals over the same region are equal if their integrands are."""

from checker.audit.tree import Node, free_letters, letter_of, product


def integrands(left: Node, right: Node) -> tuple[Node, Node] | None:
    (region, first), (other, second) = _flattened(left), _flattened(right)
    return (first, second) if region and region == other else None


def _flattened(node: Node) -> tuple[set[tuple[Node, ...]], Node]:
    """The variables with their limits, and everything else moved under the integral signs."""
    if node.op == "int" and not free_letters(product(list(node.args[1:3]))):
        region, body = _flattened(node.args[3])
        return region | {node.args[:3]}, body
    places = [place for place, part in enumerate(node.args) if part.op == "int"]
    if node.op != "mul" or len(places) != 1:
        return set(), node
    region, body = _flattened(node.args[places[0]])
    if any(letter_of(variable) in free_letters(node) for variable, *_ in region):
        return set(), node
    return region, node.having(*node.args[: places[0]], body, *node.args[places[0] + 1 :])
