"""An instructor's own contest: its files, scores, ranks and leaderboard, and what verify finds."""

import io
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from bundled import LIBRARY
from classroom import write_files
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.grading.contests import Entry, Scorer, handout_files, standings
from checker.judging.verdict import Status, Verdict
from checker.model.contest_files import predictions_text
from checker.model.course import Library
from checker.reports.leaderboard import leaderboard_files
from checker.reports.manual import entry_for
from checker.verifying.verify import verify

EXERCISE = '''"""Tell two tides apart."""
import numpy as np
from checker.model import Examples, Split, contest

@contest(pass_accuracy=0.75, requires="cavity", places=2)
def tides(rng):
    """Is the water high or low?"""
    def examples(count):
        labels = np.repeat(["high", "low"], count)
        X = [rng.normal(5 * (label == "high"), 1, (rng.integers(3, 9), 1)) for label in labels]
        return Examples(X, labels)
    train = examples(20)
    return Split(train=train, test=examples(100))
'''
REFERENCE = """from exercises.tides import tides

@tides.solution
def by_the_mean(X, labels, test_X):
    return ["high" if each.mean() > 2.5 else "low" for each in test_X]
"""


def own_exercise(folder, old="", new=""):
    assert old in EXERCISE + REFERENCE
    files = {"exercises/tides.py": EXERCISE, "reference/tides.py": REFERENCE}
    write_files(folder, {name: text.replace(old, new) for name, text in files.items()})
    return Library([folder]).exercise("tides")


def loaded(content):
    return dict(np.load(io.BytesIO(content)))


def true_tides(exercise, seed):
    """Read off the handed-out file, as a student would."""
    test = loaded(handout_files(exercise, seed)["tides_test.npz"])
    assert sorted(test) == ["X", "ids", "lengths"]
    assert test["ids"].tolist() == [*range(1, 201)]
    sequences = np.split(test["X"], np.cumsum(test["lengths"])[:-1])
    return ["high" if X.mean() > 2.5 else "low" for X in sequences]


def enter(exercise, folder, files, seed=7):
    write_files(folder, files)
    return Scorer(exercise, "tides", seed).enter({name: folder / name for name in files})


@pytest.mark.parametrize(
    ("spoilt", "status"), [(0, Status.PASS), (50, Status.PASS), (51, Status.WRONG)]
)
def test_a_file_is_scored_against_the_labels_of_the_handout(tmp_path, spoilt, status):
    exercise = own_exercise(tmp_path)
    labels = true_tides(exercise, 7)
    labels[:spoilt] = [{"high": "low", "low": "high"}[label] for label in labels[:spoilt]]
    entry = enter(exercise, tmp_path, {"me/Tides.csv": predictions_text(labels)})
    assert (entry.verdict.status, entry.score) == (status, (200 - spoilt) / 200)
    assert f"{200 - spoilt} of 200 right" in entry.verdict.message
    assert "high" not in entry.verdict.message
    assert msgspec.json.decode(msgspec.json.encode(entry), type=Entry) == entry


def test_another_seed_and_the_order_of_the_data_give_nothing_away(tmp_path):
    exercise = own_exercise(tmp_path)
    for guess in (true_tides(exercise, 8), ["high"] * 100 + ["low"] * 100, ["high", "low"] * 100):
        entry = enter(exercise, tmp_path, {"tides.csv": predictions_text(guess)})
        assert entry.verdict.status is Status.WRONG
        assert 0.35 < entry.score < 0.65


def test_of_several_files_the_name_chooses_and_not_the_score(tmp_path):
    exercise = own_exercise(tmp_path)
    right, sample = predictions_text(true_tides(exercise, 7)), predictions_text(["low"] * 200)
    entry = enter(exercise, tmp_path, {"tides.csv": sample, "tides (1).csv": right})
    assert entry.score == 0.5
    assert "tides.csv was used, not tides (1).csv" in entry.verdict.message


def test_the_handed_out_sample_is_not_taken_for_the_students_own_file(tmp_path):
    exercise = own_exercise(tmp_path)
    files = {"tides_sample.csv": handout_files(exercise, 7)["tides_sample.csv"], "mine.csv": ""}
    verdict = enter(exercise, tmp_path, files).verdict
    assert verdict.status is Status.MISSING
    assert "mine.csv" in verdict.message


def test_the_homeworks_hidden_labels_are_pinned_and_its_files_are_small():
    """A class that was released before an upgrade must be graded on the same labels after it."""
    exercise = LIBRARY.exercise("hw-hcrf-contest")
    starts = [contest.split(0).test.labels[:8].tolist() for contest in exercise.contests]
    assert starts == [[1, 3, 2, 1, 1, 2, 3, 3], [13, 6, 2, 19, 14, 11, 20, 5]]
    assert sum(map(len, handout_files(exercise, 0).values())) < 3_000_000


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("rng.normal", "np.random.normal", "One seed gave two sets of data"),
        ("rng.integers(3, 9)", "len(label)", "length of a sequence alone gives 100.0%"),
        ("test=examples(100)", "test=train", "Looking up the test examples"),
        ("0.75", "0.55", "Raise pass_accuracy to 0.67"),
        ("0.75", "75", "a share from 0 to 1"),
        ("> 2.5", "> 25", "Its accuracy is 50.0%"),
        ("in test_X", "in X", "returns shape (40,)"),
        ("@tides.solution", "", "no `@tides.solution`"),
        ('"cavity"', '"cavty"', "Did you mean cavity?"),
        ("Examples(X, labels)", "Examples(X, labels[1:])", "one label for each"),
        ("train=train", "train=Examples(train.X[:9], train.labels[:9])", "'low' is in test but"),
        ("train = examples(20)", "train = np.load('absent.npy')", "tides.py:12: FileNotFound"),
    ],
)
def test_verify_finds_a_broken_contest(tmp_path, old, new, words):
    assert words in " ".join(verify(own_exercise(tmp_path, old, new), 0).problems)


@pytest.mark.parametrize(
    ("old", "new"),
    [("", ""), ("0.75", "0"), ("Examples(X,", "Examples(np.array([x[0] for x in X]),")],
)
def test_a_sound_contest_verifies_and_has_a_page_in_the_manual(tmp_path, old, new):
    entry = entry_for(own_exercise(tmp_path, old, new), 0)
    assert entry.findings.problems == []
    assert all(words in entry.html for words in ("high or low?", "def by_the_mean", "50.0%"))


def entry_with(score):
    status = Status.MISSING if score is None else Status.PASS if score >= 0.5 else Status.WRONG
    return Entry(Verdict("tides", "tides", status, "Scored."), score, "cavity", 3)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([None, 0.2, 0.6, 0.7, 0.8, 0.9]), st.booleans())))
def test_a_student_wins_if_fewer_than_three_who_qualify_did_better(students):
    entries = {str(i): entry_with(score) for i, (score, _) in enumerate(students)}
    passed = {str(i): {"cavity"} for i, (_, has_passed) in enumerate(students) if has_passed}
    qualified = [name for name in passed if entries[name].verdict.passed]
    board = standings(entries, passed)
    assert sorted(row.student for row in board) == sorted(entries)
    assert [row.rank for row in board[: len(qualified)]] == sorted(r.rank for r in board if r.rank)
    for row in board:
        if row.student in qualified:
            better = sum(entries[other].score > row.score for other in qualified)
            assert (row.rank, row.verdict.passed) == (better + 1, better < 3)
        else:
            assert (row.rank, row.verdict.passed) == (None, False)


def test_only_the_staffs_leaderboard_has_names():
    scores = {"<b>first": 0.9, "=second": 0.8, "also second": 0.8, "barred": 0.95, "absent": None}
    passed = {name: {"cavity"} for name in scores if name != "barred"}
    board = standings({name: entry_with(score) for name, score in scores.items()}, passed)
    results = SimpleNamespace(scheme=SimpleNamespace(title="T"), leaderboards={"tides": board})
    files = leaderboard_files(results)
    assert "&lt;b&gt;first" in files["leaderboard.html"]
    assert "needs full marks for cavity" in files["leaderboard.html"]
    assert 'No file</h3>\n<p class="student">absent' in files["leaderboard.html"]
    assert "tides,2,'=second,0.8000,yes" in files["leaderboard.csv"]
    for_class = files["leaderboard-for-class.html"]
    assert "80.0%" in for_class
    assert not any(word in for_class for word in ("first", "second", "barred", "absent", "95.0"))
