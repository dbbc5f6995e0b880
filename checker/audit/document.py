"""Audits a whole text, section by section and in source order."""

import numpy as np

from checker.audit.chains import JUDGED
from checker.audit.definitions import Definition
from checker.audit.judge import judge, unchecked
from checker.audit.limits import (
    WORK_PER_SECOND,
    WORK_PER_STEP,
    Budget,
    Exhausted,
    Undefined,
    Unreadable,
)
from checker.audit.passages import Passage
from checker.audit.readings import Link
from checker.audit.scope import Condition, Scope, scope_of
from checker.audit.statements import Statement, sections_of
from checker.audit.steps import Finding, Step
from checker.audit.traits import INDEX_LETTERS, SIZE_LETTERS, Glossary

_MAX_BORROWED = 300


def audit_passages(passages: list[Passage], seconds: float) -> dict[int, list[Step]]:
    """The steps of each formula, by its place among the passages."""
    budget = Budget(seconds * WORK_PER_SECOND)
    preamble, *sections = sections_of(passages, budget)
    scopes = [scope_of(preamble, Glossary(), budget)]
    scopes += [scope_of(section, scopes[0].glossary, budget) for section in sections]
    labelled = {label: found for scope in scopes for label, found in scope.section.labels.items()}
    everything = [definition for scope in scopes for definition in scope.definitions]
    declared = {d for d in scopes[0].definitions if d.statement.is_declared}
    steps: dict[int, list[Step]] = {}
    passed = 0
    for scope in scopes:
        nearby = everything[max(0, passed - _MAX_BORROWED) : passed + _MAX_BORROWED]
        passed += len(scope.definitions)
        if not any(sign.text in JUDGED for s in scope.section.statements for sign in s.signs):
            continue
        own = set(scope.definitions)
        elsewhere = [] if budget.is_spent else [d for d in nearby if d not in own]
        formulas = (labelled.get(label) for label in scope.section.citations)
        referred = {id(formula[0].passage) for formula in formulas if formula}
        cited = [d for d in elsewhere if id(d.statement.passage) in referred or d in declared]
        for statement in scope.section.statements:
            for place, sign in enumerate(statement.signs):
                if sign.text not in JUDGED:
                    continue
                link = Link(statement, place, scope, Budget(WORK_PER_STEP, budget))
                finding = _finding(link, cited, elsewhere, budget)
                if not budget.is_spent:
                    _remember_if_a_condition(scope, statement, place, finding)
                if not statement.is_declared:
                    steps.setdefault(statement.place, []).append(_step(statement, place, finding))
    return steps


def _finding(
    link: Link, cited: list[Definition], elsewhere: list[Definition], budget: Budget
) -> Finding:
    try:
        link.budget.spend(10 + (len(link.scope.definitions) + len(elsewhere)) / 2)
        with np.errstate(all="ignore"):
            return judge(link, cited, elsewhere)
    except Exhausted:
        if budget.is_spent:
            return unchecked("the time allowed ran out")
        if link.place == 0 and any(
            d.statement is link.statement and not d.link for d in link.scope.definitions
        ):
            return Finding("definition", "Taken as a definition.")
        return unchecked("it takes too much work")
    except Unreadable as error:
        return unchecked(str(error))
    except (
        Undefined,
        ValueError,
        IndexError,
        KeyError,
        OverflowError,
        RecursionError,
        MemoryError,
    ):
        # Any text at all arrives here, and one strange formula must not cost the others.
        return unchecked("it could not be evaluated")


def _remember_if_a_condition(
    scope: Scope, statement: Statement, place: int, finding: Finding
) -> None:
    is_last = place == len(statement.signs) - 1
    written = statement.sides[place : place + 2]
    is_stated = len(statement.signs) == 1 or (is_last and not written[1].letters - {"I", "!I"})
    if finding.verdict == "unchecked" and is_stated:
        letters = (written[0].letters | written[1].letters) - INDEX_LETTERS - SIZE_LETTERS
        scope.conditions.append(
            Condition(statement, place, letters - {"T", "I", "!I", "d", "#E", "E"})
        )


def _step(statement: Statement, place: int, finding: Finding) -> Step:
    left, right = statement.sides[place : place + 2]
    return Step(
        statement.passage.file,
        statement.line_of(place),
        finding.verdict,
        finding.message,
        left.text,
        right.text,
        statement.signs[place].text,
        finding.counterexample,
        finding.repair,
    )
