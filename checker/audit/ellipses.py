"""Reads x_1 + … + x_N as a sum, and x_1 ⋯ x_N as a product."""

from checker.audit.tree import NONE, Node, make, number, substitute, symbol, walk

_INDEX = symbol("ι")


def fill_in(parts: list[Node], op: str) -> list[Node]:
    """Leaves the dots unless the terms around them differ in one subscript only."""
    if Node("dots") not in parts[1:-1]:
        return parts
    place = parts.index(Node("dots"), 1)
    last = parts[place + 1]
    for end in (i for n in walk(last) if n.op == "sub" for i in n.args[1:] if i.op == "sym"):
        for first in (0, 1):
            for shown in range(min(place, 3), 0, -1):
                written = [substitute(last, {end: number(first + i)}) for i in range(shown)]
                if parts[place - shown : place] == written:
                    whole = make(
                        op, _INDEX, number(first), end, NONE, substitute(last, {end: _INDEX})
                    )
                    return [*parts[: place - shown], whole, *parts[place + 2 :]]
    return parts
