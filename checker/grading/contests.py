"""Scores files of predictions against a contest's hidden labels, and ranks the class."""

from bisect import bisect_right
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import Any

from checker.grading.intake.tables import BadTable
from checker.grading.predictions import files_like, read_predictions
from checker.judging.verdict import Status, Verdict
from checker.model.contest_files import data_files
from checker.model.course import Exercise

_MAX_NAMED_FILES = 5


@dataclass(frozen=True)
class Entry:
    """One student's file. `score` is its accuracy, or None if it could not be scored."""

    verdict: Verdict
    score: float | None
    requires: str
    places: int


@dataclass(frozen=True)
class Standing:
    """`verdict` is for the prize. Without a `rank`, it says why."""

    student: str
    score: float | None
    rank: int | None
    verdict: Verdict


class Scorer:
    """One contest on one class's seed. Its data is drawn when the first file needs it."""

    def __init__(self, exercise: Exercise, name: str, seed: int) -> None:
        self._exercise, self._seed, self._lock = exercise, seed, Lock()
        self._contest = exercise.contests[exercise.contest_names.index(name)]
        self.requires = self._contest.requires
        self.data_files = frozenset(self._contest.data_files.values())

    def enter(self, files: Mapping[str, Path]) -> Entry:
        """`files` is all that one student handed in."""
        wanted = self._contest.file
        ours = (name for each in self._exercise.contests for name in (each.file, each.sample_file))
        others = {name.casefold() for name in ours if name != wanted}
        names = [name for name in files if PurePosixPath(name).name.casefold() not in others]
        if not (found := files_like(wanted, names)):
            tables = [name for name in names if name.casefold().endswith(".csv")]
            seen = f" Other tables: {', '.join(tables[:_MAX_NAMED_FILES])}." if tables else ""
            return self._entry(Status.MISSING, [f"{wanted} was not handed in.{seen}"])
        # The choice goes by name alone. Taking the best score would reward handing in many.
        name, *rest = found
        notes = [f"{name} was used, not {', '.join(rest[:_MAX_NAMED_FILES])}."] if rest else []
        path, name = files[name], PurePosixPath(name).name
        with self._lock:
            labels, classes = self._labels_and_classes
        try:
            predicted = read_predictions(path, name, len(labels), classes)
        except BadTable as problem:
            cause = str(problem).replace(str(path), name)
            return self._entry(Status.UNREADABLE, [cause, *notes])
        right = sum(a == b for a, b in zip(predicted.labels, labels, strict=True))
        score, needed = right / len(labels), self._contest.pass_accuracy
        sentences = [f"{name} has {right} of {len(labels)} right: {score:.1%}."]
        if score < needed:
            sentences.append(f"It needs {100 * needed:g}% to count.")
        status = Status.WRONG if score < needed else Status.PASS
        return self._entry(status, [*sentences, *predicted.notes, *notes], score)

    @cached_property
    def _labels_and_classes(self) -> tuple[list[Any], list[Any]]:
        split = self._exercise.split(self._contest, self._seed)
        return split.test.labels.tolist(), split.classes

    def _entry(self, status: Status, sentences: list[str], score: float | None = None) -> Entry:
        verdict = Verdict(self._exercise.id, self._contest.name, status, " ".join(sentences))
        return Entry(verdict, score, self.requires, self._contest.places)


def standings(entries: Mapping[str, Entry], passed: Mapping[str, Set[str]]) -> list[Standing]:
    """Everyone, best first, with ranks such as 1, 2, 2, 4. `passed`: parts with full marks."""
    scores = {
        student: entry.score
        for student, entry in entries.items()
        if entry.score is not None
        and entry.verdict.passed
        and (not entry.requires or entry.requires in passed.get(student, ()))
    }
    ascending = sorted(scores.values())
    table = []
    for student, entry in entries.items():
        if student in scores:
            rank = 1 + len(ascending) - bisect_right(ascending, scores[student])
            verdict = _ranked(entry, rank, len(scores))
            table.append(Standing(student, entry.score, rank, verdict))
        else:
            table.append(Standing(student, entry.score, None, _not_ranked(entry)))
    return sorted(
        table, key=lambda s: (s.rank is None, s.score is None, -(s.score or 0), s.student)
    )


def _ranked(entry: Entry, rank: int, among: int) -> Verdict:
    text = f"Rank {rank} of {among}, with an accuracy of {entry.score:.1%}."
    if rank <= entry.places:
        return _prize(entry, Status.PASS, text)
    return _prize(entry, Status.WRONG, f"{text} The bonus ends at rank {entry.places}.")


def _not_ranked(entry: Entry) -> Verdict:
    if not entry.verdict.passed:
        return _prize(entry, entry.verdict.status, f"Not ranked. {entry.verdict.summary}")
    reason = f"Not ranked. A rank needs full marks for {entry.requires}."
    return _prize(entry, Status.WRONG, f"{reason} {entry.verdict.summary}")


def _prize(entry: Entry, status: Status, text: str) -> Verdict:
    return replace(entry.verdict, part=f"{entry.verdict.part}_rank", status=status, summary=text)


def handout_files(exercise: Exercise, seed: int) -> dict[str, bytes]:
    """By plain file name, for all the exercise's contests. The same seed gives the same bytes."""
    return {
        name: content
        for contest in exercise.contests
        for name, content in data_files(contest, exercise.split(contest, seed)).items()
    }
