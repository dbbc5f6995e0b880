"""A contest: students predict the classes of test examples whose labels stay hidden."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from checker.errors import CourseError
from checker.model.cases import derived_seed
from checker.model.part import Function
from checker.numeric.arrays import Array


class Examples(NamedTuple):
    """`X` is an array with a row for each example, or a list of sequences of any lengths."""

    X: Array | Sequence[Array]
    labels: Any


class Split(NamedTuple):
    train: Examples
    test: Examples
    validation: Examples | None = None

    @property
    def classes(self) -> list[Any]:
        return list(np.unique(self.train.labels).tolist())


Splitter = Callable[[np.random.Generator], Split]


@dataclass
class Contest:
    """Made by `@contest`."""

    name: str
    statement: str
    splitter: Splitter
    pass_accuracy: float
    file: str
    requires: str
    places: int
    solve: Function | None = None

    @property
    def sample_file(self) -> str:
        return f"{self.name}_sample.csv"

    @property
    def data_files(self) -> dict[str, str]:
        """The name of the file for each field of a `Split`."""
        return {role: f"{self.name}_{role}.npz" for role in Split._fields}

    def solution[F: Function](self, function: F) -> F:
        """Attach a classifier: `(X, labels, test_X)` to a label for each test example."""
        if self.solve:
            raise CourseError(f"{self.name} has two solutions.")
        self.solve = function
        return function

    def split(self, seed: int) -> Split:
        """One class's data, shuffled. A test example's id is its place, counted from 1."""
        drawn = self.splitter(np.random.default_rng(derived_seed(seed, "contest", self.name)))
        if not isinstance(drawn, Split):
            raise CourseError(f"{self.name} should return a Split.")
        sets = {
            role: self._shuffled(role, Examples(*examples), seed)
            for role, examples in drawn._asdict().items()
            if examples is not None
        }
        split = Split(**sets)
        for role, examples in sets.items():
            if unseen := sorted(set(examples.labels.tolist()) - set(split.classes)):
                raise CourseError(f"{self.name}: class {unseen[0]!r} is in {role} but not train.")
        return split

    def _shuffled(self, role: str, examples: Examples, seed: int) -> Examples:
        # Through a list, so that a column of text in pandas becomes text and not objects.
        labels = np.array(np.asarray(examples.labels).tolist())
        if labels.shape != (len(examples.X),) or not len(labels):
            raise CourseError(f"{self.name}: {role} needs examples, and one label for each.")
        if labels.dtype.kind not in "iuU":
            raise CourseError(f"{self.name}: labels should be integers or text.")
        # By hash, since numpy's streams may change between handing out and grading.
        order = sorted(range(len(labels)), key=lambda i: derived_seed(seed, self.name, role, i))
        if isinstance(examples.X, list | tuple):
            return Examples([np.asarray(examples.X[i]) for i in order], labels[order])
        return Examples(np.asarray(examples.X)[order], labels[order])


def contest(
    *, pass_accuracy: float, file: str = "", requires: str = "", places: int = 3
) -> Callable[[Splitter], Contest]:
    """Declare a contest, on a function that takes a generator and returns a `Split`.

    A `file` of predictions earns its points, and is ranked, from `pass_accuracy` upwards. Only
    students with full marks for the part `requires` are ranked, and the first `places` win.
    """

    def declare(splitter: Splitter) -> Contest:
        name, statement = splitter.__name__, inspect.getdoc(splitter) or ""
        if not 0 <= pass_accuracy <= 1:
            raise CourseError(f"{name}: pass_accuracy is a share from 0 to 1.")
        if places < 1:
            raise CourseError(f"{name}: places must be at least 1.")
        if file and not re.fullmatch(r"\w[\w .-]*\.csv", file):
            raise CourseError(f"{name}: file should be a plain name that ends in .csv.")
        return Contest(
            name, statement, splitter, pass_accuracy, file or f"{name}.csv", requires, places
        )

    return declare
