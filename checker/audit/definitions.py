"""Recognises definitions, and matches them against their uses."""

import re
from dataclasses import dataclass
from functools import cached_property

from checker.audit.statements import Statement
from checker.audit.traits import INDEX_LETTERS
from checker.audit.tree import (
    NONE,
    Node,
    free_letters,
    has,
    inverse,
    is_variable,
    letter_of,
    make,
    mentions,
    number,
    walk,
)

_INTRODUCES = re.compile(
    r"\b(let|where|with|defin\w+|denot\w+|put|write|writing|set|introduc\w+|notation|in which"
    r"|choose|take|consider)\b"
)
_LOOKS_BACK = re.compile(r"\b(where|with|in which|for|here)\b")
_IS_A_CASE = re.compile(r"\b(if|for|when|at|case|unless|whenever|or)\s*$")
IS_A_GOAL = re.compile(r"\b(show|prove|verify)\b[^.]*\bthat\b")


@dataclass(eq=False)
class Definition:
    head: Node
    # None if the right side cannot be read.
    body: Node | None
    statement: Statement
    link: int
    # Known only up to a constant, which ∝ or "+ const" leaves open.
    is_loose: bool = False
    # A restatement, a special case or a goal: it may confirm a step, but not refute one.
    is_tentative: bool = False

    @cached_property
    def key(self) -> str:
        return key_of(self.head)

    @cached_property
    def is_introduced(self) -> bool:
        is_marked = self.statement.signs[self.link].text == ":=" or self.statement.is_declared
        return is_marked or _INTRODUCES.search(last_sentence(self.statement)) is not None

    @cached_property
    def looks_back(self) -> bool:
        return _LOOKS_BACK.search(last_sentence(self.statement)[-60:]) is not None


def last_sentence(statement: Statement) -> str:
    text = re.sub(r"\\[a-z]+\*?(\{[^{}]*\})?|i\.e\.|e\.g\.", " ", statement.before.lower())
    sentence = re.split(r"[.!?]\s", text.rstrip(" \n.:"))[-1]
    return " ".join(f"{sentence} {statement.lead.lower()}".split())


def key_of(node: Node) -> str:
    if node.op == "prob":
        return node.name
    return letter_of(node) or (node.op if node.op != "moment" else node.name)


def definitions_in(statement: Statement) -> list[Definition]:
    """The first side is defined by the second, and tentatively by the last; or the reverse."""
    nodes = [side.node for side in statement.sides]
    signs = [sign.text for sign in statement.signs]
    if not signs or signs[0] not in ("=", ":=", "∝"):
        return []
    sentence = last_sentence(statement)
    is_case = statement.passage.kind == "inline" and bool(_IS_A_CASE.search(sentence))
    tentative = (is_case or bool(IS_A_GOAL.search(sentence))) and not statement.is_declared
    found: list[Definition] = []
    reach = next((i for i, sign in enumerate(signs) if sign not in ("=", ":=", "∝")), len(signs))
    for place in sorted({1, min(2, reach), reach}):
        if nodes[0] and (solved := _solve_for(nodes[0], nodes[place])):
            is_loose = "∝" in signs[:place] or bool(
                nodes[place] and has(nodes[place] or NONE, "const")
            )
            found.append(Definition(*solved, statement, 0, is_loose, tentative or place > 1))
    if (
        reach > 1
        and found
        and nodes[1]
        and nodes[1].op == "call"
        and key_of(nodes[1]) == found[0].key
    ):
        # f(x, t) = f(z) = …
        found.append(Definition(nodes[1], nodes[2], statement, 1))
    last, previous = nodes[-1], nodes[-2]
    names_the_result = last and (is_variable(last) or last.op == "pow") and signs[-1] in ("=", ":=")
    if last and previous and names_the_result and (len(signs) > 1 or previous.op != "sym"):
        solved = _solve_for(last, previous)
        if solved and solved[0].op != "call" and not _indices(previous) - _indices(last):
            is_firm = previous.op == "moment" and len(signs) == 1
            found.append(Definition(*solved, statement, len(signs) - 1, False, not is_firm))
    return found


def _solve_for(left: Node, right: Node | None) -> tuple[Node, Node | None] | None:
    """Undoes an inverse, a square, a transpose or a logarithm around the symbol on the left."""
    if left.op == "pow" and left.args[1] in (number(-1), number(2)):
        root = make("div", number(1), number(2))
        undone = right and (
            make("pow", right, root) if left.args[1].op == "num" else inverse(right)
        )
        return _solve_for(left.args[0], undone) if letter_of(left.args[0]) else None
    if left.op == "T" and letter_of(left.args[0]):
        return _solve_for(left.args[0], right and make("T", right))
    if left.op == "fn" and left.name == "log" and left.args[0].op in ("prob", "call"):
        return left.args[0], right and make("fn", right, name="exp")
    if left.op == "mul" and len(left.args) == 2 and right and left.args[0].op == "T":
        row, weight = left.args
        if is_variable(row.args[0]) and weight.op == "pow" and weight.args[1] == number(-1):
            return _solve_for(row, make("mul", right, weight.args[0]))
    if left.op == "moment" and right and not has(right, "moment") and not is_variable(right):
        return (left, right) if all(map(is_variable, left.args[2:])) else None
    if left.op == "prob" or letter_of(left) not in ("", "!0", "!1", "!I", "I"):
        if right and right.op == "dist" and right.args[0] == NONE and left.op == "prob":
            right = (
                right.having(left.args[0].args[0], *right.args[1:]) if left.args[0].args else None
            )
        is_circular = right and mentions(right, left)
        return None if is_circular else (left, right)
    return None


def _indices(node: Node) -> set[str]:
    used = {i.name for part in walk(node) if part.op == "sub" for i in walk(*part.args[1:])}
    return used & INDEX_LETTERS & free_letters(node)


def match(definition: Definition, use: Node) -> dict[Node, Node] | None:
    """What the definition's parameters and indices stand for at this use."""
    head = definition.head
    if head == use:
        return {}
    if head.op != use.op or len(head.args) != len(use.args):
        return None
    if head.op == "sub":
        return _match_indices(definition, head, use)
    if head.op == "call":
        same = head.args[0] == use.args[0]
        values = {} if same else _match_indices(definition, head.args[0], use.args[0])
        pairs = list(zip(head.args[1:], use.args[1:], strict=True))
        parameters = {parameter for parameter, _ in pairs if is_variable(parameter)}
        if values is None or len(parameters) != len(pairs):
            return None
        return values | {parameter: value for parameter, value in pairs if parameter != value}
    return _match_events(definition, use) if head.op == "prob" else None


def _match_indices(definition: Definition, head: Node, use: Node) -> dict[Node, Node] | None:
    if head.op != "sub" or use.op != "sub" or len(head.args) != len(use.args):
        return None
    values: dict[Node, Node] = {}
    body = definition.body or NONE
    for index, value in zip(head.args[1:], use.args[1:], strict=True):
        if index == value and index not in values:
            if head.args[1:].count(index) > 1:
                values[index] = value
            continue
        counts = (
            index.op == "sym"
            and value.op != "num"
            and any(part.op in ("sum", "prod") and part.args[2] == index for part in walk(body))
        )
        is_index = index.name in INDEX_LETTERS or index.name in ("t", "d")
        if value.name.startswith('"') or not (is_index or counts):
            return None
        if values.setdefault(index, value) != value:
            return None
    is_recursive = any(part.op == "sub" and part.args[0] == head.args[0] for part in walk(body))
    return None if is_recursive else values


def _match_events(definition: Definition, use: Node) -> dict[Node, Node] | None:
    """p(x_n | μ_k) is an instance of p(x | μ)."""
    values: dict[Node, Node] = {}
    for mine, theirs in zip(definition.head.args, use.args, strict=True):
        if len(mine.args) != len(theirs.args):
            return None
        unmatched = [event for event in theirs.args if event not in mine.args]
        for event in (event for event in mine.args if event not in theirs.args):
            partner = next((e for e in unmatched if _letter(e) == _letter(event) != ""), None)
            if partner is None:
                return None
            unmatched.remove(partner)
            if event.op == "sym" and partner.op in ("sub", "event"):
                values[event] = partner if partner.op == "sub" else partner.args[1]
            elif event.op == partner.op and len(event.args) == len(partner.args):
                pairs = [(a, b) for a, b in zip(event.args, partner.args, strict=True) if a != b]
                if event.op == "sym" or any(a.name not in INDEX_LETTERS for a, _ in pairs):
                    return None
                values |= dict(pairs)
            else:
                return None
    return values


def _letter(event: Node) -> str:
    return letter_of(event.args[0] if event.op == "event" else event)
