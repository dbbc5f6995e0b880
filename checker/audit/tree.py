"""Expressions.

| `op` | `name` | `args` |
|---|---|---|
| num, sym | the digits; the letter with its font and accents | |
| sub, call | | the base or function, then indices or arguments |
| add, mul, neg, div, pow, T, abs, inner, list | | the operands |
| fn, norm | which one | the operands |
| sum, prod | | index, lower, upper, filter, body |
| int, between | | variable, lower, upper, body |
| diff | | variable, body, the point if it is not the variable's own value |
| moment | E, var or cov | subscript, conditions, one or two bodies |
| prob | its letter | targets, conditions |
| dist | the family | point, parameters |
| matrix | | a list for each row |
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Node:
    op: str
    args: tuple["Node", ...] = ()
    name: str = ""
    # The offset in its formula.
    at: int = field(default=-1, compare=False)

    def having(self, *args: "Node") -> "Node":
        return Node(self.op, args, self.name, self.at)

    def map(self, change: Callable[["Node"], "Node"]) -> "Node":
        return self.having(*map(change, self.args)) if self.args else self


NONE = Node("none")
BINDERS = ("sum", "prod", "int", "between")


def make(op: str, *args: Node, name: str = "") -> Node:
    return Node(op, args, name, args[0].at if args else -1)


def number(value: int) -> Node:
    return Node("num", name=str(value)) if value >= 0 else make("neg", number(-value))


def symbol(name: str) -> Node:
    return Node("sym", name=name)


def product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else make("mul", *factors)


def inverse(node: Node) -> Node:
    return make("pow", node, number(-1))


def walk(*nodes: Node) -> Iterator[Node]:
    pending = list(nodes[::-1])
    while pending:
        node = pending.pop()
        yield node
        pending += node.args[::-1]


def mentions(node: Node, part: Node) -> bool:
    """H_1 does not mention H."""
    inside = node.args[1:] if node.op == "sub" and is_variable(node) else node.args
    return node == part or any(mentions(argument, part) for argument in inside)


def has(node: Node, *ops: str) -> bool:
    return any(part.op in ops for part in walk(node))


def is_variable(node: Node) -> bool:
    return node.op == "sym" or (node.op == "sub" and node.args[0].op == "sym")


def letter_of(node: Node) -> str:
    """The letter of x, of x_n and of x_n(t); otherwise nothing."""
    while node.op in ("sub", "call"):
        node = node.args[0]
    return node.name if node.op == "sym" else ""


def free_letters(node: Node) -> set[str]:
    if node.op == "sym":
        return {node.name}
    letters = set[str]().union(*map(free_letters, node.args))
    if node.op in BINDERS and node.args[0].op == "sym":
        letters.discard(node.args[0].name)
    return letters


def substitute(node: Node, values: Mapping[Node, Node]) -> Node:
    """Replaces variables, renaming any bound index that would capture part of a value."""
    if not values:
        return node
    if node.op in ("sym", "sub") and node in values:
        return values[node]
    if node.op == "sub" and not node.name and is_variable(node):
        return node.having(node.args[0], *(substitute(index, values) for index in node.args[1:]))
    if node.op in BINDERS:
        bound = node.args[0]
        inner = {old: new for old, new in values.items() if old != bound}
        if bound.op == "sym" and any(bound.name in free_letters(new) for new in inner.values()):
            inner[bound] = symbol(bound.name + "″")
        limits = (substitute(limit, values) for limit in node.args[1:3])
        rest = (substitute(part, inner) for part in node.args[3:])
        return node.having(substitute(bound, inner), *limits, *rest)
    return node.map(lambda part: substitute(part, values))


def terms(node: Node) -> list[Node]:
    if node.op in ("add", "neg"):
        return [term for part in node.args for term in terms(part)]
    return [node]
