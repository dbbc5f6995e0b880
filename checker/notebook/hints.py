"""A ladder of hints, from what is known of this mistake to the steps of the derivation."""

import ast
import dis
import inspect
import re
from collections.abc import Iterator
from functools import cache
from textwrap import dedent

import numpy as np

from checker.judging.verdict import Status, Verdict
from checker.model.helpers import with_helpers
from checker.model.part import Function
from checker.notebook.trial import Trial
from checker.runtime.calls import Raised

_MAX_CHAINS, _MAX_STEPS = 3, 4
_OPENS_A_CHAIN = ("claim", "claim_sign", "lemma", "start")
# An equation, an inequality or "x is Y" may be the answer, or most of it.
_FORMULA = re.compile(r"[=<>≤≥/×⁻ᵀ∑√]| [−+] |\b(is|are) [^a-z ]")
# These lean on the derivation's own text, which the student does not see.
_SAYS_NOTHING = re.compile(
    r"^(name|substitute|put in|as above|the same)\b|^\w+$|as above|the solution"
)

_ABOUT_EXCEPTIONS = {
    "NameError": "A name is not defined. Look for a typing slip, or a cell that has not been run.",
    "UnboundLocalError": "On this input, a variable is read before any line has given it a value.",
    "IndexError": "The books count from 1, and Python from 0. Is an index off by one?",
    "LinAlgError": "Print the matrix on that line. Is it square, and is it the one that you mean?",
    "RecursionError": "The function calls itself without end. Which input should stop it?",
    "OverflowError": "A number grew too large. Can you work with its logarithm instead?",
    "ZeroDivisionError": "On this input a denominator is 0. What does the statement say of that?",
}


def hints_for(trial: Trial, verdict: Verdict) -> list[str]:
    """A handout has no slips and no derivation, and so a shorter ladder."""
    part = trial.judge.part
    if verdict.status in (Status.PASS, Status.FOLLOW_THROUGH, Status.MANUAL):
        return []
    hints = [verdict.hint, *_about_the_failure(trial)]
    if trial.judge.exercise.errata:
        hints.append("Working from the book? It has a misprint here, which the statement corrects.")
    if verdict.status is not Status.TIMEOUT and part.derive:
        hints += _about_the_derivation(part.derive.function)
    if verdict.status is Status.WRONG:
        hints.append(
            "Work the failing input on paper. Then print each quantity that your function "
            "computes, call `check.last.rerun()`, and find the first that differs from yours."
        )
    elif verdict.status is Status.MISSING:
        hints.append("Solve the smallest case on paper first, and only then generalise it.")
    return list(dict.fromkeys(filter(None, hints)))


def _about_the_failure(trial: Trial) -> Iterator[str]:
    verdict, answer = trial.verdict, trial.shown_run.answer
    if verdict.status is Status.TIMEOUT:
        yield "Does each loop end on this input? A NaN never passes a test of convergence."
    if verdict.status is Status.WRONG and (unread := _ignored_inputs(trial)):
        yield f"Your function never reads {' or '.join(unread)}. Can the answer do without?"
    if verdict.status is Status.ERROR and isinstance(answer, Raised):
        yield _ABOUT_EXCEPTIONS.get(answer.kind, "")
        inputs = trial.judge.marked[verdict.case or 0][0].inputs.items()
        shapes = [
            f"{name} {value.shape}" for name, value in inputs if isinstance(value, np.ndarray)
        ]
        if shapes and answer.kind in ("ValueError", "TypeError", "IndexError", "LinAlgError"):
            yield (
                f"The shapes on this input are: {', '.join(shapes)}. Follow them through that "
                "line. `*` multiplies entry by entry, and `@` as matrices."
            )
        yield "Run `check.last.rerun()` and then `%debug`, to look at the variables on that line."


def _ignored_inputs(trial: Trial) -> list[str]:
    """The parameters that it does not read, but for any that the solution does not read either."""
    part = trial.judge.part
    unread = _unread(trial.function)
    needed = set(range(len(part.signature))) - _unread(part.solve).keys()
    return [f"`{name}`" for position, name in unread.items() if position in needed]


def _unread(function: Function | None) -> dict[int, str]:
    if not inspect.isfunction(function):
        return {}
    code = function.__code__
    loads = (op.argval for op in dis.get_instructions(code) if "LOAD_FAST" in op.opname)
    # One instruction may load two.
    read = {name for load in loads for name in (load if isinstance(load, tuple) else [load])}
    names = code.co_varnames[: code.co_argcount]
    return {n: name for n, name in enumerate(names) if name not in {*read, *code.co_cellvars}}


@cache
def _about_the_derivation(derivation: Function) -> list[str]:
    chains = _chains(derivation)[:_MAX_CHAINS]
    titles = [title for title, _ in chains if title]
    hints = [f"The derivation is built on: {'; '.join(titles)}."] if titles else []
    for title, steps in chains:
        if steps:
            route = "; then ".join(steps[:_MAX_STEPS])
            hints.append(f"The steps for “{title}”: {route}." if title else f"Some steps: {route}.")
    return hints


def _chains(derivation: Function) -> list[tuple[str, list[str]]]:
    """Titles, with the reasons for their steps. They are read from the source: proving is slow."""
    chains: list[tuple[str, list[str]]] = []
    for function in with_helpers(derivation):
        if not {"step", *_OPENS_A_CHAIN} & set(function.__code__.co_names):
            continue
        try:
            tree = ast.parse(dedent(inspect.getsource(function)))
        except (OSError, SyntaxError):
            continue
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args)
        for node in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            method, words = getattr(node.func, "attr", ""), _harmless_words(node.args[0])
            if method in _OPENS_A_CHAIN:
                chains.append((words, []))
            elif method == "step" and words and chains and words not in chains[-1][1]:
                chains[-1][1].append(words)
    return [(title, steps) for title, steps in chains if title or steps]


def _harmless_words(node: ast.expr) -> str:
    """The text up to the first clause that holds a formula."""
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        return ""
    if formula := _FORMULA.search(node.value):
        clauses = re.match(r"(.*)[:;] ", node.value[: formula.start()])
        return clauses[1] if clauses else ""
    is_method = node.value in ("differentiate", "integrate", "normalise")
    return node.value if is_method or not _SAYS_NOTHING.search(node.value) else ""
