"""Checks that a contest can be won from the files that it hands out, and not without learning."""

import io
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import scipy

from checker.errors import CourseError, did_you_mean
from checker.model.contest import Contest, Examples
from checker.model.contest_files import data_files
from checker.model.course import Exercise, Library
from checker.numeric.arrays import Array

_LUCK = 1e-6


@dataclass(frozen=True)
class VerifiedContest:
    """The accuracy of the solution, and of always naming the commonest class."""

    contest: Contest
    accuracy: float
    guessing: float


def check_rules(exercise: Exercise, contest: Contest) -> None:
    if not contest.statement or not exercise.title:
        raise CourseError("The file needs a docstring with a title, and the contest one too.")
    if sum(other.file.casefold() == contest.file.casefold() for other in exercise.contests) > 1:
        raise CourseError(f"Two contests ask for {contest.file}.")
    parts = Library([exercise.root]).by_part
    if contest.requires and contest.requires not in parts:
        hint = did_you_mean(contest.requires, parts)
        raise CourseError(f"It requires {contest.requires}, which is no part.{hint}")


class Handout:
    """The files as a student loads them, beside the hidden labels."""

    def __init__(self, contest: Contest, seed: int) -> None:
        self._contest, self._seed = contest, seed
        self._split = contest.split(seed)
        self._files = data_files(contest, self._split)
        self._train, self._test = self._loaded("train"), self._loaded("test")
        known = [self._train, *([self._loaded("validation")] if self._split.validation else [])]
        self._known = [pair for each in known for pair in zip(*each, strict=True)]
        self._hidden = self._split.test.labels
        self._guessing = max(Counter(self._hidden.tolist()).values()) / len(self._hidden)

    def check_repeatable(self) -> None:
        again = self._contest.split(self._seed)
        same_labels = np.array_equal(again.test.labels, self._hidden)
        if not same_labels or data_files(self._contest, again) != self._files:
            raise CourseError(
                "One seed gave two sets of data, so grading would use other labels than were "
                "handed out. Draw only from the generator that is passed in."
            )

    def check_secret(self) -> None:
        """Order and ids tell nothing, since `Contest.split` shuffles. These leaks remain."""
        labels_of = {np.asarray(X).tobytes(): label for X, label in self._known}
        looked_up = [labels_of.get(np.asarray(X).tobytes()) for X in self._test.X]
        shortcuts = {"Looking up the test examples among the labelled ones": looked_up}
        if isinstance(self._test.X, list):
            shortcuts["The length of a sequence alone"] = self._by_length()
        for shortcut, predicted in shortcuts.items():
            accuracy = self._accuracy(np.array(predicted, dtype=object))
            if 0 < self._contest.pass_accuracy <= accuracy:
                raise CourseError(
                    f"{shortcut} gives {accuracy:.1%}, which passes. Mend the data, or raise "
                    "pass_accuracy."
                )

    def check_pass_mark(self) -> None:
        """A mark of 0 is the author's choice to give points for any complete file."""
        if 0 < self._contest.pass_accuracy < (safe := self._beyond_luck()):
            raise CourseError(
                f"A lucky guess could pass. Raise pass_accuracy to {np.ceil(100 * safe) / 100:g}, "
                "or use more test examples."
            )

    def check_solution(self) -> VerifiedContest:
        if self._contest.solve is None:
            raise CourseError(f"There is no `@{self._contest.name}.solution`.")
        predicted = np.asarray(self._contest.solve(*self._train, self._test.X))
        if predicted.shape != self._hidden.shape:
            raise CourseError(f"It returns shape {predicted.shape}, not {self._hidden.shape}.")
        accuracy = self._accuracy(predicted)
        if accuracy < (needed := max(self._contest.pass_accuracy, self._beyond_luck())):
            raise CourseError(
                f"Its accuracy is {accuracy:.1%}. It needs {needed:.1%} to pass and beat guessing."
            )
        return VerifiedContest(self._contest, accuracy, self._guessing)

    def _loaded(self, role: str) -> Examples:
        with np.load(io.BytesIO(self._files[self._contest.data_files[role]])) as data:
            X = data["X"]
            X = np.split(X, np.cumsum(data["lengths"])[:-1]) if "lengths" in data else X
            return Examples(X, data.get("labels"))

    def _by_length(self) -> list[object]:
        """The commonest class among the labelled sequences of the nearest length."""
        votes: defaultdict[int, Counter[object]] = defaultdict(Counter)
        for X, label in self._known:
            votes[len(X)][label] += 1
        lengths = np.array([*votes])
        nearest = (lengths[np.abs(lengths - len(X)).argmin()] for X in self._test.X)
        return [votes[int(length)].most_common(1)[0][0] for length in nearest]

    def _accuracy(self, predicted: Array) -> float:
        return float(np.mean(predicted == self._hidden))

    def _beyond_luck(self) -> float:
        """An accuracy that a blind guess reaches less than once in a million tries."""
        count = len(self._hidden)
        return float(scipy.stats.binom.isf(_LUCK, count, self._guessing) + 1) / count
