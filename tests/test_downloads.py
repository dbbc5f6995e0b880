"""Downloads as each LMS gives them."""

import unicodedata

import pytest
from classroom import CAVITY, notebook
from downloads import NEEDS_HELPER, POLICY, RIGHT, WRONG, Called, blackboard, zipped

from checker.errors import UsageError
from checker.grading.intake import archives, submission

WORK = {"hw_3 (1).ipynb": NEEDS_HELPER, "helper.py": CAVITY}
ON_TIME, LATE = "Mar 9, 2027 941 AM", "Mar 10, 2027 1201 AM"


def named(pattern):
    return {pattern.format(name, n=900 + n): text for n, (name, text) in enumerate(WORK.items())}


DOWNLOADS = {
    "Canvas": ("éstudent_48213", named("éstudent_48213_{n}_{}") | {"b_7_8_hw.ipynb": WRONG}),
    "Canvas late": ("a_1_48213", named("a_1_LATE_48213_99{n}_{}")),
    "Canvas group": ("red_1_48213", named("red_1_48213_99{n}_{}")),
    "Canvas anonymous": ("anon_x7Kp2", named("LATE_anon_x7Kp2_{n}_{}")),
    "Moodle": ("Student É_7301", named("Student É_7301_assignsubmission_file/{}")),
    "Moodle old": ("Student É_7301", named("Student É_7301_assignsubmission_file_/{}")),
    "Moodle flat": ("Student É_7301", named("Student É_7301_assignsubmission_file_{}")),
    "Moodle blind": ("Participant_7301", named("Participant_7301_assignsubmission_file/{}")),
    "Blackboard": ("s_a", blackboard("s_a", "2027-03-09-23-41-07", WORK)),
    "Blackboard without receipts": ("sa", named("HW_3_sa_attempt_2027-03-09-23-41-07_{}")),
    "Brightspace": (
        "Student É-A_51872",
        named("51872-2044 - Student É-A - Mar 9, 2027 1141 PM/{}") | {"index.html": ""},
    ),
    "Brightspace flat": ("Student É_51872", named("51872-2044 - Student É - 9 Mar 2027 941 - {}")),
}


def brightspace(*attempts):
    return {
        f"1-2 - Student A - {time}/{name}": text
        for time, files in attempts
        for name, text in files.items()
    }


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("kind", DOWNLOADS)
def test_a_download_is_recognised_and_its_files_get_their_own_names(tmp_path, kind, packed):
    student, files = DOWNLOADS[kind]
    as_on_a_mac = {unicodedata.normalize("NFD", name): text for name, text in files.items()}
    called = Called(tmp_path, as_on_a_mac | {"__MACOSX/._x": ""}, packed=packed)
    assert called.roll.origin.lms == kind.split()[0]
    assert set(called.students) - {"b_7"} == {student}
    assert called.files(student) == WORK
    assert called.notes == ""


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_that_states_no_encoding(tmp_path, encoding):
    name = "Zoé".encode(encoding)
    archive = zipped({f"{'Q' * len(name)}_7_assignsubmission_file/hw.ipynb": RIGHT})
    called = Called(tmp_path, archive.replace(b"Q" * len(name), name), packed=True)
    assert list(called.students) == ["Zoé_7"]


@pytest.mark.parametrize("packed", [False, True])
def test_a_download_may_be_wrapped_or_come_in_parts(tmp_path, packed):
    one = {"a_11_91_hw.ipynb": RIGHT, "b_12_92_hw.ipynb": RIGHT}
    other = {"c_13_93_hw.ipynb": RIGHT, "d_14_94_hw.ipynb": RIGHT}
    for files in (
        {f"week/{name}": text for name, text in (one | other).items()},
        {"week/submissions.zip": zipped(one | other)},
        {"part 1.zip": zipped(one), "part 2.zip": zipped(other)},
    ):
        called = Called(tmp_path, files, packed=packed)
        assert list(called.students) == ["a_11", "b_12", "c_13", "d_14"]


@pytest.mark.parametrize(
    "names",
    [
        ["hw_3_1042_a", "hw_3_1043_b"],
        ["a_2027_11_hw", "b_2027_11_hw"],
        ["a_1042_3_hw", "b_1043_3_hw"],
        ["a_2027_03_hw", "b_2026_04_hw"],
        ["0042_Student_A", "43_Student_B"],
        ["a_11_12_hw", "b", "c"],
        ["a_hw_2027-03-09-23-41-07_x", "b"],
    ],
)
def test_plain_names_are_not_mistaken_for_a_download(tmp_path, names):
    called = Called(tmp_path, {f"{name}.ipynb": RIGHT for name in names})
    assert (called.roll.origin.lms, list(called.students)) == ("", names)


def test_what_was_added_to_a_download_is_graded_or_named(tmp_path):
    files = {"a_11_91_hw.ipynb": RIGHT, "b_12_text.html": "", "mailed.ipynb": RIGHT, "x.txt": ""}
    called = Called(tmp_path, files)
    assert (list(called.students), called.flagged) == (["a_11", "b_12", "mailed"], ["mailed"])
    assert "x.txt is not a submission" in called.notes
    assert called.open("b_12").notes == ["No notebook was handed in, only text.html."]


def test_the_number_of_a_resubmission_is_taken_off_unless_the_code_uses_it(tmp_path):
    names = ["helper-2.py", "answers-1.pdf", "fig-1.png", "fig-2.png", "set-1.csv"]
    files = {f"a_11_9{n}_{name}": "" for n, name in enumerate(names)}
    called = Called(tmp_path, files | {"a_11_99_hw-1.ipynb": RIGHT.replace("def", "#set-1.csv", 1)})
    assert set(called.files("a_11")) == {"helper.py", "answers.pdf", *names[2:], "hw-1.ipynb"}


def test_a_receipt_cannot_name_a_path(tmp_path):
    files = blackboard("sa", "2027-03-09-23-41-07", {"hw.ipynb": RIGHT})
    files = {name: text.replace(": hw.ipynb", ": ../../up.ipynb") for name, text in files.items()}
    assert Called(tmp_path, files).files("sa") == {"up.ipynb": RIGHT}


def test_two_assignments_in_one_folder_are_refused(tmp_path):
    files = blackboard("sa", "2027-03-09-23-41-07", WORK)
    files |= blackboard("sa", "2027-03-19-23-41-07", WORK, title="Homework_4")
    with pytest.raises(UsageError, match="several assignments: Homework_3, Homework_4"):
        Called(tmp_path, files)


def test_the_last_attempt_counts_by_its_time_and_not_its_name(tmp_path):
    files = brightspace(
        (ON_TIME, {"old.ipynb": WRONG}), ("Mar 9, 2027 1141 PM", {"a.ipynb": RIGHT})
    )
    called = Called(tmp_path, files, POLICY)
    assert called.files("Student A_1") == {"a.ipynb": RIGHT}
    assert "Attempt 2 of 2 (9 March 2027, 23:41) counts: it is the last" in called.said(
        "Student A_1"
    )
    assert called.flagged == []


@pytest.mark.parametrize("last", [{"answers.pdf": "%PDF"}, {"hw.ipynb": RIGHT[:50]}, {"x.rar": ""}])
def test_a_last_attempt_without_a_notebook_costs_nothing(tmp_path, last):
    called = Called(tmp_path, brightspace((ON_TIME, {"hw.ipynb": RIGHT}), (LATE, last)), POLICY)
    files = called.files("Student A_1")
    assert (files["hw.ipynb"], "answers.pdf" in files) == (RIGHT, "answers.pdf" in last)
    assert (called.shares, called.flagged) == ({"Student A_1": 0}, ["Student A_1"])
    assert "no later one has a notebook" in called.said("Student A_1")


def test_a_last_attempt_that_answers_less_is_flagged(tmp_path):
    files = brightspace((ON_TIME, {"hw.ipynb": RIGHT}), (LATE, {"hw.ipynb": notebook(CAVITY)}))
    assert "(9 March 2027, 09:41) answers more parts" in Called(tmp_path, files).said("Student A_1")


def test_a_helper_may_come_in_another_attempt_and_a_late_one_costs(tmp_path):
    book, helper = {"hw.ipynb": NEEDS_HELPER}, {"helper.py": CAVITY}
    for first, second, time, share in [
        (helper, book, "Mar 9, 2027 1000 AM", 0),
        (book | {"helper.py": "old = 1"}, helper, LATE, 0.1),
    ]:
        called = Called(tmp_path, brightspace((ON_TIME, first), (time, second)), POLICY)
        assert (called.files("Student A_1"), called.shares) == (
            book | helper,
            {"Student A_1": share},
        )


@pytest.mark.parametrize(
    ("policy", "counted", "share", "words"),
    [
        (POLICY, RIGHT, 0.1, "Attempt 1 of 2 (9 March 2027, 09:41) would lose less"),
        (POLICY + "attempt: on time", WRONG, 0, "a later one came too late"),
        (POLICY.replace("10%, cap: 50%", "100%"), WRONG, 0, "a later one came too late"),
        (POLICY + "attempt: on time\nextensions: {Student A: 1 day}", RIGHT, 0, "it is the last"),
    ],
)
def test_a_late_last_attempt(tmp_path, policy, counted, share, words):
    files = brightspace((ON_TIME, {"hw.ipynb": WRONG}), (LATE, {"hw.ipynb": RIGHT}))
    called = Called(tmp_path, files, policy)
    assert called.files("Student A_1") == {"hw.ipynb": counted}
    assert called.shares == {"Student A_1": share}
    assert words in called.said("Student A_1")


def nested(depth):
    return zipped(WORK if depth == 1 else {"inner.zip": nested(depth - 1)})


def test_zips_within_zips_are_opened_to_a_stated_depth(tmp_path):
    called = Called(tmp_path, {"a_11_91_w.zip": nested(5), "b_12_92_w.zip": nested(6)}, packed=True)
    assert called.open("a_11").file == "w/inner/inner/inner/inner/hw_3 (1).ipynb"
    assert "at most 5 within each other" in called.open("b_12").notes[0]


def test_zips_within_zips_share_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(submission, "Room", lambda: archives.Room(size=25_000))
    inner = zipped({"zeros": bytes(10_000)})
    called = Called(tmp_path, {"a.zip": zipped({f"{n}.zip": inner for n in range(4)})})
    opened = called.open("a")
    assert [name for name in opened.files if name.endswith("zeros")] == ["0/zeros", "1/zeros"]
    assert "zeros in 2.zip was refused: it unpacks to too much." in opened.notes


@pytest.mark.parametrize(
    ("name", "cause"), [("w.rar", "rar archive"), ("w.7z", "7z archive"), ("w.zip", "rar archive")]
)
def test_other_archives_are_named_as_the_cause(tmp_path, name, cause):
    opened = Called(tmp_path, {f"a_11_91_{name}": b"Rar!\x1a\x07"}).open("a_11")
    assert opened.needs_attention
    assert cause in opened.notes[0]


def test_the_owner_of_a_refused_entry_is_flagged_and_not_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 5_000)
    files = {"a_11_91_hw.ipynb": " " * 6_000 + RIGHT, "b_12_92_hw.ipynb": RIGHT}
    called = Called(tmp_path, files, packed=True)
    assert called.flagged == ["a_11"]
    assert "it unpacks to too much" in called.said("a_11")


def test_a_full_disk_is_not_blamed_on_the_archive(tmp_path, monkeypatch):
    def full(source, copy):
        raise OSError(archives.ENOSPC, "No space left on device")

    monkeypatch.setattr(archives, "copyfileobj", full)
    with pytest.raises(OSError, match="No space"):
        Called(tmp_path, {"a.ipynb": RIGHT}, packed=True)
