"""Judges the functions of one notebook, from outside its process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from checker.judging.judge import Judge
from checker.judging.verdict import Status, Verdict
from checker.running.advice import Advice, advise
from checker.running.follow_through import with_follow_through
from checker.running.limits import Cause, Stopped
from checker.running.notebooks import Notebook
from checker.running.replies import Loaded, Problem
from checker.running.requests import Question
from checker.running.stand_ins import StandIns
from checker.running.student import StudentCode

_MAX_NOTED_PROBLEMS = 30
_EXPLAINING_SECONDS = 2.0
_MISSPELT = 0.85


@dataclass(frozen=True)
class Marked:
    verdicts: list[Verdict]
    notes: list[str]
    advice: Advice = field(default_factory=Advice)


def mark(
    code: StudentCode,
    choose: Callable[[set[str]], Sequence[Question]],
    stand_ins: StandIns,
    known: Mapping[str, Verdict] | None = None,
) -> Marked:
    """`choose` is given the names of the parts that the notebook defines or tries to define.

    Parts whose verdicts are `known` are not judged again.
    """
    try:
        loaded = code.load()
    except Stopped as stopped:
        verdicts = [q.judge.verdict(Status.TIMEOUT, f"It {stopped}.") for q in choose(set())]
        return Marked(verdicts, ["The notebook could not be run to its end in the time allowed."])
    attempted = {name for problem in loaded.problems for name in problem.binds}
    questions = choose(attempted | loaded.defined_in.keys())
    sealed = [(known or {}).get(q.name) or _judge(code, loaded, q) for q in questions]
    notes = _notes(loaded, code)
    verdicts = with_follow_through(code, questions, sealed, stand_ins)
    written = [(cell.label, cell.source) for cell in code.program.notebook.text]
    return Marked(verdicts, notes, advise(written))


def _judge(code: StudentCode, loaded: Loaded, question: Question) -> Verdict:
    judge = question.judge
    if question.name not in loaded.defined_in:
        return _undefined(judge, loaded, code)
    answers, stopped = code.call(question.calls, question.seconds(code.limits))
    if stopped is None:
        return judge.judge(answers, lambda: _explaining_answers(code, question))
    case, _ = judge.marked[min(len(answers), len(judge.marked) - 1)]
    return judge.verdict(_status(stopped), f"It {stopped}.", case)


def _explaining_answers(code: StudentCode, question: Question) -> list[Any]:
    """They move no mark, so they get little time, and it does not matter if they stop short."""
    calls = question.unmarked_calls
    return code.call(calls, _EXPLAINING_SECONDS)[0] if calls.count else []


def _undefined(judge: Judge, loaded: Loaded, code: StudentCode) -> Verdict:
    name, notebook = judge.part.name, code.program.notebook
    for problem in reversed(loaded.problems):
        if name in problem.binds:
            stopped = code.fatal.get((problem.cell, problem.statement))
            status = _status(stopped) if stopped else Status.ERROR
            return judge.verdict(status, f"It was never defined. {_told(problem, notebook)}")
    for cell in notebook.text:
        if f"def {name}(" in cell.source:
            return judge.verdict(
                Status.MISSING, f"It is in {cell.label}, which is not a code cell."
            )
    others = {
        other.lower(): other for other in notebook.function_names() - loaded.defined_in.keys()
    }
    alike = get_close_matches(name.lower(), others, n=1, cutoff=_MISSPELT)
    hint = f" Is {others[alike[0]]} meant to have that name?" if alike else ""
    return judge.verdict(Status.MISSING, f"No function called {name} was found.{hint}")


def _status(stopped: Stopped) -> Status:
    return Status.TIMEOUT if stopped.cause is Cause.TIME else Status.ERROR


def _notes(loaded: Loaded, code: StudentCode) -> list[str]:
    notebook = code.program.notebook
    problems = sorted(loaded.problems, key=lambda problem: (problem.cell, problem.statement))
    notes = list(dict.fromkeys(_told(problem, notebook) for problem in problems))
    if len(notes) > _MAX_NOTED_PROBLEMS:
        notes[_MAX_NOTED_PROBLEMS:] = ["More statements failed than are listed here."]
    if code.was_hurried:
        notes.append("The notebook used up its time, so only its definitions were run.")
    for name, cells in loaded.defined_in.items():
        if len(cells) > 1:
            last = notebook.code[cells[-1]].label
            notes.append(f"{name} is defined {len(cells)} times. The last, in {last}, counts.")
    return notes


def _told(problem: Problem, notebook: Notebook) -> str:
    place = f"{notebook.code[problem.cell].label}, line {problem.line}"
    return f"In {place} (`{problem.code}`): {problem.cause.rstrip('.')}."
