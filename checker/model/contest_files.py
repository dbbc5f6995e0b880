"""The files that a contest hands out, and the text that tells students how to use them."""

import csv
import io
from textwrap import fill
from typing import Any

import numpy as np

from checker.model.contest import Contest, Examples, Split

_WIDTH = 100
_FORMAT = """\
Each contest hands out NAME_train.npz and perhaps NAME_validation.npz, which hold `X` and `labels`,
and NAME_test.npz, which holds `X` and `ids`. Where the examples are sequences, `X` holds all their
frames end to end, and `lengths` says where to cut:

    data = np.load("NAME_train.npz")
    sequences = np.split(data["X"], np.cumsum(data["lengths"])[:-1])

Hand in a table with the columns `ID, Class` and one row for each test id, as in NAME_sample.csv.
Write the classes as `labels` does. The score is the accuracy on the hidden labels. Equal scores
share a rank.

Do not hand in the data. It is absent when your code is graded, so that no training is repeated: a
cell that loads it stops there, and that costs no marks."""


def data_files(contest: Contest, split: Split) -> dict[str, bytes]:
    """Nothing here depends on the test examples' labels."""
    ids = np.arange(1, len(split.test.X) + 1)
    files = {contest.data_files["test"]: _packed(split.test, ids=ids)}
    for role, examples in (("train", split.train), ("validation", split.validation)):
        if examples is not None:
            files[contest.data_files[role]] = _packed(examples, labels=examples.labels)
    sample = predictions_text([split.classes[0]] * len(ids))
    return files | {contest.sample_file: sample.encode()}


def predictions_text(labels: Any) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("ID", "Class"), *enumerate(labels, start=1)])
    return text.getvalue()


def rules_of(contests: list[Contest]) -> list[str]:
    """Paragraphs of plain text, to follow the exercise's statement."""
    return [_FORMAT, *map(_rules, contests)] if contests else []


def _rules(contest: Contest) -> str:
    mark = f"an accuracy of at least {100 * contest.pass_accuracy:g}%"
    ranked = f"Only those who also pass `{contest.requires}` are ranked. " * bool(contest.requires)
    winners = f"Ranks 1 to {contest.places} win" if contest.places > 1 else "Rank 1 wins"
    return fill(
        f"`{contest.name}`: {' '.join(contest.statement.split())} Hand in `{contest.file}`. "
        f"It counts if it is complete{f' and has {mark}' if contest.pass_accuracy else ''}. "
        f"{ranked}{winners} any bonus that the assignment offers.",
        _WIDTH,
    )


def _packed(examples: Examples, **arrays: Any) -> bytes:
    if isinstance(examples.X, list):
        arrays |= {"X": np.concatenate(examples.X), "lengths": np.array([*map(len, examples.X)])}
    else:
        arrays["X"] = examples.X
    packed = io.BytesIO()
    np.savez_compressed(packed, **arrays)
    return packed.getvalue()
