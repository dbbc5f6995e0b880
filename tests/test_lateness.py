"""Due times, penalties, extensions, and the times that they are held against."""

from datetime import UTC, datetime

import pytest
from downloads import POLICY, RIGHT, Called, blackboard
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import UsageError
from checker.grading.config.moments import BadMoment, read_moment

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)
CANVAS = {"a_11_91_hw.ipynb": RIGHT, "b_LATE_12_92_hw.ipynb": RIGHT}


def timed(folder, policy, **times):
    rows = "".join(f"{student};{time}\n" for student, time in times.items())
    files = {f"{student}.ipynb": RIGHT for student in times}
    return Called(folder, files, policy, times=f"Student;Submitted at\n{rows}")


@pytest.mark.parametrize(
    ("time", "share"),
    [
        ("2027-03-09 23:59:59", 0),
        ("2027-03-10 00:00", 0.1),
        ("2027-03-10T23:59:59Z", 0.1),
        ("2027-03-11 00:00:00.5", 0.2),
        ("2027-03-10 00:30 +01:00", 0),
        ("2027-03-10 00:30 UTC+1", 0),
        ("March 9, 2027 7:00 PM EST", 0.1),
        ("Mar 9, 2027 at 7pm America/New_York", 0.1),
        ("10.03.2027 12:00", 0.1),
        ("Mittwoch, 10. März 2027, 12:00", 0.1),
        ("3/25/27 9:00", 0.5),
    ],
)
def test_each_day_that_has_begun_costs_up_to_the_cap(tmp_path, time, share):
    assert timed(tmp_path, POLICY, a=time).shares == {"a": share}


def test_hours_are_counted_across_a_change_of_the_clocks(tmp_path):
    policy = "due: 2027-03-28 00:30 Europe/London\nlate: {per_hour: 5%, grace: 15 min}"
    times = {"a": "2027-03-28 02:30", "b": "2027-03-28 00:45", "c": "2027-03-28 00:46"}
    assert timed(tmp_path, policy, **times).shares == {"a": 0.05, "b": 0, "c": 0.05}


def test_a_time_that_occurs_twice_gets_the_kinder_reading_and_a_flag(tmp_path):
    policy = "due: 2027-10-31 00:30 Europe/London\nlate: {per_hour: 5%}"
    called = timed(tmp_path, policy, a="2027-10-31 01:15")
    assert (called.shares, called.flagged) == ({"a": 0.05}, ["a"])


def test_the_zone_of_bare_times_is_said_or_stated(tmp_path):
    assert "read as Europe/London" in timed(tmp_path, POLICY, a="2027-03-09 20:00").notes
    called = timed(tmp_path, POLICY + "timezone: America/Chicago", a="2027-03-09 20:00")
    assert (called.shares, called.notes) == ({"a": 0.1}, "")


def test_the_order_of_day_and_month_comes_from_the_column_or_is_refused(tmp_path):
    assert timed(tmp_path, POLICY, a="10/03/2027 9:00", b="13/03/2027 9:00").shares["a"] == 0.1
    assert timed(tmp_path, POLICY, a="10/03/2027 9:00", b="03/13/2027 9:00").shares["a"] == 0.5
    with pytest.raises(UsageError, match=r"times.csv, line 2: .* day or the month first"):
        timed(tmp_path, POLICY, a="10/03/2027 9:00")


def test_extensions_keep_their_zeros_and_unknown_ones_are_reported(tmp_path):
    policy = POLICY + "extensions: {007: 2 days, 8: 1 week, c: 2027-03-10 13:00, nobody: 1h}"
    called = timed(tmp_path, policy, **dict.fromkeys(["007", "7", "008", "c"], "2027-03-11 12:00"))
    assert called.shares == {"007": 0, "7": 0.2, "008": 0.2, "c": 0.1}
    assert "'8' matches no student, and is unused. Did you mean 008?" in called.notes
    assert "'nobody' matches no student" in called.notes


@pytest.mark.parametrize(
    "times",
    [
        "ID,Submitted (EST)\n0042,2027-03-09 20:00",
        "ID,Time,Time zone\n42,2027-03-09 20:00,America/New_York",
        "Name,Date,Time\nStudent A,2027-03-10,1:00 am",
    ],
)
def test_a_sheet_style_name_finds_its_time_without_a_roster(tmp_path, times):
    files = {"0042_Student_A.ipynb": RIGHT, "0043_Student_B.ipynb": RIGHT}
    called = Called(tmp_path, files, POLICY + "extensions: {0043: 1 day}", times=times)
    assert called.shares == {"0042_Student_A": 0.1, "0043_Student_B": 0}
    assert (called.flagged, "matches no" in called.notes) == (["0043_Student_B"], False)


def test_an_extension_for_one_of_two_namesakes_is_refused(tmp_path):
    files = {f"Student A_{n}_assignsubmission_file/hw.ipynb": RIGHT for n in (1, 2)}
    with pytest.raises(UsageError, match="could be for Student A_1 or Student A_2"):
        Called(tmp_path, files, POLICY + "extensions: {Student A: 1 day}")


def test_canvas_s_word_for_late_is_flagged_and_costs_nothing_without_a_time(tmp_path):
    called = Called(tmp_path, CANVAS, POLICY)
    assert (called.shares, called.flagged) == ({"a_11": 0, "b_12": 0}, ["b_12"])
    assert "Give a times file" in called.notes
    called = Called(
        tmp_path, CANVAS, POLICY, times="ID,Time\n12,2027-03-11 09:00Z\n13,2027-03-11 09:00Z"
    )
    assert (called.shares, called.flagged) == ({"a_11": 0, "b_12": 0.2}, [])
    assert "line 3: 13 matches no student" in called.notes


def test_moodle_s_times_come_from_the_worksheet(tmp_path):
    files = {f"Participant_{n}_assignsubmission_file/hw.ipynb": RIGHT for n in (1, 2)}
    worksheet = (
        "Identifier,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
        'Participant 1,,5,"Wednesday, 10 March 2027, 12:05 AM",-\nParticipant 2,,5,-,-\n'
    )
    for kind in ("gradebook", "roster", "times"):
        called = Called(tmp_path, files, POLICY, **{kind: worksheet})
        assert called.shares == {"Participant_1": 0.1, "Participant_2": 0}
        assert called.flagged == ["Participant_2"]


@pytest.mark.parametrize(
    ("date", "share"),
    [
        ("Tuesday, 9 March 2027 23:41:07 o'clock GMT", 0),
        ("Tuesday, March 9, 2027 11:41:07 PM EST", 0.1),
        ("dinsdag 9 maart 2027 23:41:07 uur EST", 0.1),
    ],
)
def test_blackboard_s_zone_comes_from_the_receipt(tmp_path, date, share):
    files = blackboard("sa", "2027-03-09-23-41-07", {"hw.ipynb": RIGHT}, date=date)
    assert Called(tmp_path, files, POLICY).shares == {"sa": share}


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        ("due: 2027-03-09 23:59", "line 6: .* needs its time zone"),
        ("due: 2027-03-09", "needs a date and a time"),
        ("due: 9 March 23:59 UTC", "with its year"),
        ("due: 01/02/2027 23:59 UTC", "day or the month first"),
        ("due: 2027-07-09 23:59 EST", "does not name one time zone"),
        ("due: 2027-03-09 23:59 Europe/Londn", "Did you mean Europe/London"),
        ("due: 2027-03-28 01:30 Europe/London", "the clocks change"),
        ("late: {per_day: 10%}", "needs `due:`"),
        (POLICY.replace("10%", "0.1"), "needs a percentage"),
        (POLICY.replace("cap: 50%", "grace: 15"), "needs a unit"),
        (POLICY.replace("cap", "per_hour"), "either `per_day` or `per_hour`"),
        (POLICY + "extensions: {a: 2}", "such as `2 days`"),
        (POLICY + "extensions: {a: 2027-03-01 12:00}", "ends before the due time"),
    ],
)
def test_an_unclear_policy_is_refused_with_its_line(tmp_path, policy, words):
    with pytest.raises(UsageError, match=words):
        Called(tmp_path, CANVAS, policy)


def test_the_policy_reads_as_a_sentence_that_names_nobody(tmp_path):
    deadline = Called(tmp_path, CANVAS, POLICY + "extensions: {a: 1d}").assignment.deadline
    assert str(deadline) == (
        "Tuesday 9 March 2027, 23:59 Europe/London. "
        "Late work loses 10% of its marks for each day or part of one, up to 50%."
    )


@quick
@given(
    st.datetimes(datetime(2001, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(
        [
            "%Y-%m-%dT%H:%M:%SZ",
            "%Y/%m/%d %H:%M:%S +0000",
            "%d.%m.%y %H:%M:%S UTC",
            "%A, %d %B %Y %H:%M:%S o'clock GMT",
            "%b %d, %Y %I:%M:%S %p (UTC)",
            "%d-%b-%Y %H:%M:%S utc",
        ]
    ),
)
def test_a_written_time_is_read_back(moment, form):
    assert read_moment(moment.strftime(form), None) == moment.replace(microsecond=0, tzinfo=UTC)


@quick
@given(
    st.lists(st.sampled_from([*"0139:-/. +TZ", "2027", "23:59", "Mar", "pm", "99999999999", "²"]))
)
def test_any_text_is_a_time_that_it_spells_or_a_clear_refusal(pieces):
    text = "".join(pieces)
    try:
        assert str(read_moment(text, None).year)[2:] in text
    except BadMoment as refusal:
        assert "'" in str(refusal)
