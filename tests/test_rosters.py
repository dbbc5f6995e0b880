"""Work is matched to the class list, and nobody is guessed."""

import pytest
from downloads import RIGHT, Called, blackboard
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import UsageError
from checker.grading.lms.directory import Directory
from checker.grading.lms.people import Person

ROSTER = """Student ID,First name,Last name,Username,Email
0042,Alpha,Éxample,aex,alpha.e@example.org
42,Beta,Sample,b_s,beta.s@example.org
0107,Gamma,Twin,gt1,gt1@example.org
0108,Gamma,Twin,gt2,gt2@example.org
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 3 (5521)
    Points Possible,,,,,5
"Éxample, Alpha",11,0042,aex,A,
"Sample, Beta",12,42,b_s,A,
"Twin, Gamma",13,0107,gt1,A,
"Student, Test",99,,f00,A,
"""
WORKSHEET = """Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)
Participant 71,Alpha Éxample,Red Pandas,,5,-
Participant 72,Beta Sample,Red Pandas,,5,-
Participant 88,Gamma Twin,Blue,,5,-
"""
TEAMS = "Username,Team\naex,Red Pandas\nb_s,Red Pandas\ngt1,Blue\n"


def number_of(called, student):
    return called.students[student].identity.ids.get("number")


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("0042", "0042"),
        ("42", "42"),
        ("AEX", "0042"),
        ("alpha.e", "0042"),
        ("hw3_b_s", "42"),
        ("0042_Alpha_Example", "0042"),
        ("42_Beta_Sample (1)", "42"),
        ("107_Gamma_Twin", "0107"),
        ("0108_Gamma_Twin", "0108"),
        ("Example, Alpha - hw3", "0042"),
        ("AlphaExample", "0042"),
        ("Gamma_Twin", None),
        ("0107_Beta_Sample", None),
        ("delta_hw_42", None),
        ("Alpha", None),
    ],
)
def test_a_plain_name_is_matched_or_reported(tmp_path, name, number):
    called = Called(tmp_path, {f"{name}.ipynb": RIGHT}, roster=ROSTER)
    assert number_of(called, name) == number
    assert len(called.absent) == (3 if number else 4)
    assert (name in called.flagged, f"{name}.ipynb" in called.notes) == (not number, not number)


def test_an_id_beside_a_stranger_s_name_is_flagged(tmp_path):
    called = Called(tmp_path, {"0107_Delta_Other.ipynb": RIGHT}, roster=ROSTER)
    assert called.flagged == ["0107_Delta_Other"]


def test_two_files_for_one_student_are_given_to_neither(tmp_path):
    called = Called(tmp_path, {"aex.ipynb": RIGHT, "0042.ipynb": RIGHT}, roster=ROSTER)
    assert [number_of(called, name) for name in ("aex", "0042")] == [None, None]
    assert "matches Alpha Éxample (0042), but so does" in called.notes


def test_keys_stay_when_a_list_is_added_or_more_is_handed_in(tmp_path):
    early = {"éxamplealpha_11_91_hw.ipynb": RIGHT}
    later = {"éxamplealpha_LATE_11_95_hw-1.ipynb": RIGHT, "samplebeta_12_96_hw.ipynb": RIGHT}
    assert list(Called(tmp_path, early).students) == ["éxamplealpha_11"]
    before, after = (Called(tmp_path, files, gradebook=CANVAS) for files in (early, later))
    assert list(before.students) == list(after.students)
    assert (before.absent, after.absent) == (["samplebeta_12", "twingamma_13"], ["twingamma_13"])


def test_brightspace_namesakes_need_an_id(tmp_path):
    def folder(user, name):
        return {f"{user}-9 - {name} - Mar 9, 2027 941 AM/hw.ipynb": RIGHT}

    # 42 is Brightspace's own number here, and by chance another student's id.
    files = folder(42, "Alpha Éxample") | folder(502, "Gamma Twin")
    called = Called(tmp_path, files, roster=ROSTER)
    assert number_of(called, "Alpha Éxample_42") == "0042"
    assert number_of(called, "Gamma Twin_502") is None
    assert "Gamma Twin (0107) or Gamma Twin (0108)" in called.notes
    assert "0107" not in called.said("Gamma Twin_502")
    with_ids = "LMS ID,Student ID,Name\n501,0107,Gamma Twin\n502,0108,Gamma Twin\n"
    assert number_of(Called(tmp_path, files, roster=with_ids), "Gamma Twin_502") == "0108"
    called = Called(tmp_path, folder(502, "gt2 Gamma Twin"), roster=ROSTER)
    assert number_of(called, "gt2 Gamma Twin_502") == "0108"
    strangers = folder(501, "Beta Sample") | folder(502, "Beta Sample")
    assert len(Called(tmp_path, strangers, roster=ROSTER).absent) == 4


@pytest.mark.parametrize(
    ("files", "tables", "members"),
    [
        (
            {"redpandas_12_91_hw.ipynb": RIGHT},
            {"gradebook": CANVAS, "roster": TEAMS},
            ["samplebeta_12", "éxamplealpha_11"],
        ),
        (
            {"Red Pandas_88_assignsubmission_file/hw.ipynb": RIGHT},
            {"gradebook": WORKSHEET},
            ["Alpha Éxample_71", "Beta Sample_72"],
        ),
        (
            blackboard("Red Pandas", "2027-03-09-10-00-00", {"hw.ipynb": RIGHT}, "Red Pandas"),
            {"roster": TEAMS},
            ["aex", "b_s"],
        ),
        (
            {"5-9 - Red Pandas - Mar 9, 2027 941 AM/hw.ipynb": RIGHT},
            {"roster": TEAMS},
            ["aex", "b_s"],
        ),
        ({"red_pandas.ipynb": RIGHT}, {"roster": TEAMS}, ["aex", "b_s"]),
    ],
)
def test_each_member_gets_the_group_s_work(tmp_path, files, tables, members):
    called = Called(tmp_path, files, **tables)
    [key_without_members] = Called(tmp_path, files).students
    assert [key for key in called.students if key not in called.absent] == members
    for member in members:
        assert list(called.files(member).values()) == [RIGHT]
        assert called.students[member].identity.group == key_without_members
    assert (len(called.absent), called.flagged) == (1, [])


def test_a_group_whose_members_are_unknown_is_flagged(tmp_path):
    called = Called(tmp_path, {"redpandas_12_91_hw.ipynb": RIGHT}, gradebook=CANVAS)
    assert "its members are unknown" in called.said("redpandas_12")
    assert called.students["éxamplealpha_11"].identity.may_have_handed_in


def test_work_goes_to_no_group_that_is_only_named_alike(tmp_path):
    roster = "Username,Team\naex,Team 1.1\nb_s,Team 11\ngt1,Team 11\n"
    called = Called(tmp_path, {"team11_11_91_hw.ipynb": RIGHT}, gradebook=CANVAS, roster=roster)
    assert called.absent == ["samplebeta_12", "twingamma_13"]
    called = Called(tmp_path, {"Team 1.1_5_assignsubmission_file/a.ipynb": RIGHT}, roster=roster)
    assert called.absent == ["b_s", "gt1"]


def test_a_moodle_group_s_number_is_never_taken_for_a_participant_s(tmp_path):
    files = {"Team 1_88_assignsubmission_file/hw.ipynb": RIGHT}
    for tables in ({}, {"gradebook": WORKSHEET}):
        hand_in = Called(tmp_path, files, **tables).students["Team 1_88"]
        assert (hand_in.identity.row, hand_in.identity.ids) == ("", {})
        assert hand_in.needs_attention


def test_a_moodle_group_s_feedback_goes_back_under_the_group_s_number(tmp_path):
    files = {"Red Pandas_88_assignsubmission_file/hw.ipynb": RIGHT}
    for tables in ({}, {"gradebook": WORKSHEET}):
        students = Called(tmp_path, files, **tables).students.values()
        names = {hand_in.identity.return_as for hand_in in students if hand_in.paths}
        assert names == {"Red Pandas_88_assignsubmission_file_/feedback.html"}


def test_a_tutorial_group_shares_no_marks(tmp_path):
    files = {"éxamplealpha_11_91_hw.ipynb": RIGHT}
    assert len(Called(tmp_path, files, gradebook=CANVAS, roster=TEAMS).absent) == 2


def test_anonymous_work_makes_nobody_absent(tmp_path):
    called = Called(tmp_path, {"anon_x7Kp2_91_hw.ipynb": RIGHT}, gradebook=CANVAS)
    assert (list(called.students), "anonymous" in called.notes) == (["anon_x7Kp2"], True)


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        ("ID,Name\n1,A\n1,B\n", "line 3: 1 is on line 2 too"),
        ("Name\nA B\nA B\n", "Add a column of ids"),
        ("ID\n1.23E+11\n", "line 2: a spreadsheet has rounded the id"),
        ("Colour,Size\nred,1\n", "no column that says who"),
        ("ID,Name\n", "lists no students"),
    ],
)
def test_an_unusable_roster_is_refused_with_the_cause(tmp_path, roster, words):
    with pytest.raises(UsageError, match=words):
        Called(tmp_path, {"a.ipynb": RIGHT}, roster=roster)


def test_a_roster_cannot_be_among_the_students_data(tmp_path):
    with pytest.raises(UsageError, match="which students can read"):
        Called(tmp_path, {"a.ipynb": RIGHT}, "data: '*.csv'", roster=ROSTER)


WORDS = st.sampled_from(["Alpha", "Beta", "Gamma", "Délta", "Al", "van Eta", "O'Zeta"])


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(st.from_regex(r"0{0,3}[1-9][0-9]?", fullmatch=True), st.tuples(WORDS, WORDS))
)
def test_a_sheet_style_name_finds_its_own_student_and_no_other(names):
    directory = Directory(Person(" ".join(name), {"number": id}) for id, name in names.items())
    for id, (first, last) in names.items():
        assert directory.search(f"{id}_{first}_{last}").person.ids == {"number": id}
