"""Tests a stated density for a stray variable and for its total mass."""

from dataclasses import replace

from checker.audit.definitions import Definition
from checker.audit.printing import show
from checker.audit.readings import Link, Reading
from checker.audit.steps import Finding
from checker.audit.tree import NONE, Node, free_letters, has, make, number, walk
from checker.audit.trial import Assumptions


def fault_in_density(link: Link, definition: Definition) -> Finding | None:
    head, body = definition.head, definition.body
    if head.op != "prob" or body is None or definition.is_loose or len(head.args[0].args) != 1:
        return None
    (variable,) = head.args[0].args
    letters = free_letters(body)
    if variable.op != "sym" or has(body, "prob", "int"):
        return None
    points = [n.args[0] for n in walk(body) if n.op == "dist" and n.args[0].op == "sym"]
    names = {letter.lstrip("!").lower() for letter in letters}
    defined = {d.key for d in link.scope.definitions} - {"B", "@B"}
    is_absent = variable.name.lstrip("!").lower() not in names and variable.name not in defined
    if points and is_absent and not letters & defined and points[0].name not in free_letters(head):
        stray, own = show(points[0]), show(variable)
        message = f"The density of {own} is written as a function of {stray}."
        return Finding("wrong", message, repair=f"On the right, {stray} should be {own}.")
    if (
        variable.name not in letters
        or variable.name[0] == "!"
        or (has(body, "dist", "call") and not _has_normaliser(body))
    ):
        return None
    return _mass(link, variable, body) if _has_normaliser(body) and not letters & defined else None


def _has_normaliser(body: Node) -> bool:
    return any(n.name in ("π", "gamma", "B", "@B") for n in walk(body))


def _mass(link: Link, variable: Node, body: Node) -> Finding | None:
    """Wrong only if no usual range gives 1, and every parameter also shapes the curve."""
    parts = [
        n
        for n in walk(body)
        if (n.op == "pow" or n.name == "exp") and variable.name in free_letters(n)
    ]
    shaping = set[str]().union(*map(free_letters, parts))
    is_discrete = any(
        n.name in ("binom", "factorial", "gamma") and variable.name in free_letters(n)
        for n in walk(body)
    )
    if is_discrete or not free_letters(body) <= shaping | {"π", "B", "@B"} or link.sign != "=":
        return None
    whole = Reading(
        (make("int", variable, NONE, NONE, body), number(1)), (), Assumptions(link.scope.glossary)
    )
    natural = link.attempt(whole, hasty=False)
    half = make("int", variable, number(0), Node("infty"), body)
    if natural.comparison.outcome != "different" or natural.doubts:
        return None
    if link.attempt(replace(whole, sides=(half, number(1)))).holds:
        return None
    mass = natural.comparison.failures[0][1].item()
    return Finding(
        "wrong",
        f"This density does not integrate to 1 over {show(variable)}.",
        f"At one choice of its parameters the integral is {mass:.5g}.",
    )
