"""Judges one function of this process, and looks for a cause outside its own mathematics."""

import inspect
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from checker.errors import did_you_mean
from checker.judging.judge import Judge
from checker.judging.verdict import Status, Verdict
from checker.model.cases import fresh_seed
from checker.model.course import Library
from checker.model.part import Function, Part
from checker.notebook.called_parts import called_parts
from checker.notebook.result import Checked, bare
from checker.notebook.trial import Trial
from checker.running.names import misspellings
from checker.running.signatures import can_take, signature_of, with_signature_explained
from checker.runtime.substitution import substituted

_FAILED = (Status.WRONG, Status.ERROR, Status.TIMEOUT)


def judged(function: Function, name: str, library: Library) -> Checked:
    function = bare(function)
    if name not in library.by_part:
        return Checked(function, _unknown(name, library))
    trial = _trial(function, name, library)
    asked = list(trial.judge.part.signature)
    verdict = with_signature_explained(trial.verdict, signature_of(function), asked)
    if verdict is trial.verdict and verdict.status in _FAILED and not trial.was_interrupted:
        verdict = _with_called_parts(trial, library)
    return Checked(function, verdict, trial)


def fits(function: Function, name: str, library: Library) -> bool:
    """Whether it can be called as the part of that name is."""
    exercise = library.by_part[name]
    part = exercise.parts[exercise.part_names.index(name)]
    return can_take(signature_of(bare(function)), list(part.signature))


def _part(name: str, library: Library) -> Part:
    return library.by_part[name].solved_part(name)


def _trial(function: Function, name: str, library: Library) -> Trial:
    return Trial(Judge(library.by_part[name], _part(name, library), fresh_seed()), function)


def _unknown(name: str, library: Library) -> Verdict:
    nearly = [f" Did you mean {part}?" for part in misspellings([name], library.by_part)]
    hint = "".join(nearly) or did_you_mean(name, library.by_part)
    advice = " It is graded only under its exact name." if hint else " `checker list` names them."
    summary = f"No exercise has a part with this name.{hint}{advice}"
    return Verdict("", name, Status.MISSING, summary, diagnosis="name")


def _with_called_parts(trial: Trial, library: Library) -> Verdict:
    verdict = trial.verdict
    called = called_parts(trial.function, library.by_part.keys() - {verdict.part})
    functions = {
        name: function for name, function in called.items() if fits(function, name, library)
    }
    trials = {name: _trial(function, name, library) for name, function in functions.items()}
    statuses = {name: its.verdict.status for name, its in trials.items()}
    faulty = [name for name, status in statuses.items() if status in (*_FAILED, Status.MISSING)]
    if not faulty:
        return verdict
    names = " and ".join(f"`{name}`" for name in faulty)
    finding = f"It calls your {names}, which {'do' if faulty[1:] else 'does'} not pass."
    finding += f" Start with `check({faulty[0]})`."
    passes = _passes_with_right({name: functions[name] for name in faulty}, trial, library)
    order = [name for exercise in library.exercises for name in exercise.part_names]
    # Grading gives the credit for earlier parts that were attempted, and no others.
    earlier = order[: order.index(verdict.part)]
    if passes and all(name in earlier and statuses[name] in _FAILED for name in faulty):
        summary = f"It passes with a right {names}."
        verdict = trial.judge.verdict(Status.FOLLOW_THROUGH, summary)
    elif passes is not None:
        finding += f" Once that is right, this {'passes' if passes else 'still fails'}."
    # What the values seem to show may be the other part's doing.
    return replace(verdict, diagnosis="called_part", finding=finding, slip="", hint="")


def _passes_with_right(faulty: dict[str, Function], trial: Trial, library: Library) -> bool | None:
    """None where a solution is lacking, as in a handout."""
    from checker.running.solutions_server import lenient

    parts = {name: _part(name, library) for name in faulty}
    if not all(part.solve for part in parts.values()):
        return None
    right = {name: lenient(part) for name, part in parts.items()}
    outputs = {name: [output.name for output in part.outputs] for name, part in parts.items()}
    peer: Any = SimpleNamespace(call=lambda name, /, *given, **named: right[name](*given, **named))
    namespace = getattr(inspect.unwrap(trial.function), "__globals__", {})
    with substituted(faulty, outputs, namespace, peer):
        return Trial(trial.judge, trial.function).verdict.passed
