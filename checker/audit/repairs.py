"""Looks for one small edit that makes a wrong step true."""

from collections.abc import Iterator
from dataclasses import replace

from checker.audit.limits import Budget, Exhausted
from checker.audit.printing import show
from checker.audit.readings import Attempt, Link
from checker.audit.traits import SIZE_LETTERS
from checker.audit.tree import Node, inverse, is_variable, letter_of, make, number, product, walk

_WORK = 20_000
Edit = tuple[int, Node, str]


def find_repair(link: Link, failed: Attempt, same_symbols: bool = False) -> str:
    """With `same_symbols`, no edit may rename away a symbol, which would explain nothing."""
    sides = failed.reading.sides
    search = Link(
        link.statement,
        link.place,
        link.scope,
        Budget(min(_WORK, link.budget.left - 500), link.budget),
    )
    variables = [[n for n in walk(side) if is_variable(n)] for side in sides]
    edits = []
    for place in (1, 0):
        others = [v for v in dict.fromkeys(variables[1 - place]) if v not in variables[place]]
        shared = set(walk(sides[1 - place]))
        for cost, edited, words in _edits(
            sides[place], others, shared, same_symbols and set(variables[1 - place])
        ):
            edits.append((cost + (place == 0), place, edited, words))
    try:
        for _, place, edited, words in sorted(edits[:3000], key=lambda edit: edit[0]):
            pair = (sides[0], edited) if place else (edited, sides[1])
            is_empty = same_symbols and pair[0] == pair[1]
            if not is_empty and search.attempt(replace(failed.reading, sides=pair)).holds:
                return f"On the {'right' if place else 'left'}, {words}."
    except Exhausted:
        pass
    return ""


def _edits(
    node: Node, others: list[Node], shared: set[Node], keep: set[Node] | bool
) -> Iterator[Edit]:
    """What both sides have in common is less likely to be the slip, and so costs more."""
    extra = 2 * (node in shared)
    for cost, edited, words in _edits_here(node, others):
        if not (
            isinstance(keep, set) and is_variable(node) and is_variable(edited) and node not in keep
        ):
            yield cost + extra * (edited not in others), edited, words
    if node.op in ("sym", "prob") or (node.op == "sub" and is_variable(node)):
        return
    first = {"sum": 1, "prod": 1, "int": 1, "diff": 1, "call": 1, "moment": 2}.get(node.op, 0)
    for place in range(first, len(node.args)):
        for cost, edited, words in _edits(node.args[place], others, shared, keep):
            yield (
                cost + extra,
                node.having(*node.args[:place], edited, *node.args[place + 1 :]),
                words,
            )


def _edits_here(node: Node, others: list[Node]) -> Iterator[Edit]:
    if node.op in ("none", "list", "const", "infty"):
        return
    text = _brief(node)
    is_matrix = any(n.op == "sym" and n.name.lstrip("!")[0].isupper() for n in walk(node))
    if node.op == "add":
        for place, term in enumerate(node.args):
            flipped = term.args[0] if term.op == "neg" else make("neg", term)
            yield 0, _with(node, place, flipped), f"the sign of {_brief(term).lstrip('−')} is wrong"
            yield from (
                (cost, _with(node, place, t), words) for cost, t, words in _scaled(term, others)
            )
    if node.op == "neg":
        yield 1, node.args[0], f"the sign of {text.lstrip('−')} is wrong"
    if node.op in ("mul", "div"):
        yield from ((cost + 1, t, words) for cost, t, words in _scaled(node, others))
        yield 2, make("neg", node), f"the sign of {text} is wrong"
    if node.op == "div":
        yield 1, node.having(*node.args[::-1]), f"{text} is upside down"
    if node.op == "mul":
        for place, (a, b) in enumerate(zip(node.args, node.args[1:], strict=False)):
            if "num" not in (a.op, b.op) and (is_matrix or "T" in (a.op, b.op)):
                swapped = product([*node.args[:place], b, a, *node.args[place + 2 :]])
                yield 1, swapped, f"{_brief(a)} and {_brief(b)} are in the wrong order"
    if node.op == "T" or (node.op == "pow" and node.args[1] in (number(-1), number(2))):
        yield 1, node.args[0], f"{text} should be {_brief(node.args[0])}"
    if node.op == "num" and node.name.isdigit():
        for step in (1, -1):
            yield (
                2,
                number(int(node.name) + step),
                f"a {node.name} should be {int(node.name) + step}",
            )
    if letter_of(node) or node.op == "add":
        yield 1 if is_matrix else 3, inverse(node), f"an inverse is missing on {text}"
        if is_matrix or "!" in letter_of(node) or node.op == "add":
            yield 1, make("T", node), f"a transpose is missing on {text}"
        yield 3, make("pow", node, number(2)), f"a square is missing on {text}"
    if is_variable(node):
        for other in others[:4]:
            yield 1, other, f"a {text} should be {show(other)}"


def _scaled(term: Node, others: list[Node]) -> Iterator[Edit]:
    text = _brief(term).lstrip("−")
    yield 1, make("mul", number(2), term), f"a factor 2 is missing on {text}"
    yield 1, make("div", term, number(2)), f"a factor ½ is missing on {text}"
    for size in (other for other in others if other.name in SIZE_LETTERS):
        yield 1, make("mul", size, term), f"a factor {size.name} is missing on {text}"


def _with(node: Node, place: int, part: Node) -> Node:
    return node.having(*node.args[:place], part, *node.args[place + 1 :])


def _brief(node: Node) -> str:
    text = f"({show(node)})" if node.op == "add" else show(node)
    return text if len(text) < 60 else f"{text[:56]}…"
