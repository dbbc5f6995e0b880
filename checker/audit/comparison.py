"""What each relation sign asks: equality, a constant ratio or difference, or printed digits."""

import math
from dataclasses import dataclass, field

from checker.audit.printing import show_name
from checker.audit.scope import Scope
from checker.audit.statements import Statement
from checker.audit.traits import stem
from checker.audit.tree import Node, free_letters, has, letter_of, terms, walk
from checker.audit.trial import Trial
from checker.audit.world import Value, World


@dataclass
class Comparison:
    # equal, different, misfit, mixed, undefined or unreadable.
    outcome: str
    remark: str = ""
    failures: list[tuple[World, Value, Value]] = field(default_factory=list)
    varied: str = ""


def is_up_to_a_constant(statement: Statement, place: int) -> bool:
    nodes = [side.node for side in statement.sides[place : place + 2]]
    return statement.signs[place].text == "∝" or any(node and has(node, "const") for node in nodes)


def compare(
    trial: Trial, statement: Statement, place: int, scope: Scope, is_loose: bool, hasty: bool
) -> Comparison:
    if trial.misfit:
        return Comparison("misfit", trial.misfit)
    sign = statement.signs[place].text
    has_digits = sign == "≈" or any(n.op == "num" and "." in n.name for n in walk(*trial.sides))
    result = trial.run(hasty=hasty and not has_digits)
    if result.outcome == "equal":
        return Comparison("equal")
    if result.outcome == "undefined":
        return Comparison("undefined", "no values were found at which both sides can be evaluated")
    if is_up_to_a_constant(statement, place):
        by_ratio = sign == "∝" or not any(
            has(term, "const") and term.op == "const"
            for side in trial.sides
            for term in terms(side)
        )
        return _up_to_a_constant(trial, statement, scope, by_ratio, hasty)
    if result.outcome == "mixed":
        return Comparison("mixed", "it holds for some values and not for others")
    if printed := _by_digits(trial.sides, result.failures, sign):
        return printed
    if sign == "≈" or is_loose:
        return Comparison("mixed", "an approximation is judged only against printed digits")
    return Comparison("different", failures=result.failures)


def _by_digits(
    sides: list[Node], failures: list[tuple[World, Value, Value]], sign: str
) -> Comparison | None:
    _, left, right = failures[0]
    decimals = [n.name for n in walk(*sides) if n.op == "num" and "." in n.name]
    is_fixed = all(
        a.size == b.size == 1 and math.isclose(a.item(), left.item()) for _, a, b in failures
    )
    gap = abs(left - right).max() / max(abs(left).max(), abs(right).max())
    printed = terms(sides[1])[0] if len(terms(sides[1])) == 1 else sides[1]
    scale = 0.01 if printed.name == "percent" else 1
    printed = printed.args[0] if printed.name == "percent" else printed
    if is_fixed and printed.op == "num" and (sign == "≈" or "." in printed.name):
        unit = scale * 10.0 ** -len(printed.name.partition(".")[2])
        excess = (abs(left.item()) - abs(right.item())) / unit
        if left.item() * right.item() >= 0 and -0.5001 <= excess < 0.999:
            return Comparison(
                "equal", "truncated, not rounded" if excess > 0.5001 else "to the printed digits"
            )
        is_rough = "." not in printed.name and gap < 0.1
        has_rounded_input = gap < 0.01 and any(len(d.partition(".")[2]) > 2 for d in decimals[:-1])
        if not (is_rough or has_rounded_input or (sign == "≈" and gap < 0.01 and abs(excess) < 2)):
            return Comparison("different", failures=failures)
    if decimals and gap < 0.01:
        return Comparison("mixed", "the sides differ by what may be rounding")
    return None


def _up_to_a_constant(
    trial: Trial, statement: Statement, scope: Scope, by_ratio: bool, hasty: bool
) -> Comparison:
    left, right = (
        {letter.removesuffix("()") for letter in map(stem, _names(side))}
        for side in (trial.left, trial.right)
    )
    earlier = [letters for order, letters in scope.arguments if order < statement.order]
    first = statement.sides[0].node
    densities = [n for n in walk(*terms(first)[:1]) if n.op == "prob"] if first else []
    stated = {letter_of(v) for v in densities[0].args[0].args} if densities else set()
    stated = (stated & left) or ((earlier[-1] if earlier else set()) & (left | right))
    if stated:
        choices, others = [" ".join(sorted(stated))], []
    else:
        # The terms that were kept are those that depend on the variable.
        kept = trial.sides[1].args if trial.sides[1].op == "mul" else terms(trial.sides[1])
        counts = {v: sum(v in free_letters(part) for part in kept) for v in sorted(left & right)}
        vectors = {v: count for v, count in counts.items() if v[0] == "!" and v.islower()} or counts
        choices = [v for v, count in vectors.items() if count == max(vectors.values())]
        others = [v for v in counts if v not in choices]
    failed = Comparison("mixed", "it is not clear what the constant may depend on")
    for varied in [*choices[:6], *others[:4]]:
        result = trial.run(varied, by_ratio, hasty)
        remark = f"as a function of {show_name(varied).replace(' ', ', ')}"
        if result.outcome == "equal":
            return (
                Comparison("equal", remark)
                if varied in choices
                else Comparison("mixed", f"it holds only {remark}")
            )
        if result.outcome != "different":
            return Comparison("mixed", "it is not clear what the constant may depend on")
        if failed.outcome == "mixed":
            failed = Comparison("different", remark, result.failures, varied)
    return failed


def _names(side: Node) -> set[str]:
    bound = {node.args[0].name for node in walk(side) if node.op in ("int", "total")}
    return {node.name for node in walk(side) if node.op == "leaf"} - bound
