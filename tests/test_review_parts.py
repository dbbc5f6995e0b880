"""What the review page picks out of a notebook, and its rules for marks and groups."""

from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import UsageError
from checker.grading.book.results import ManualMark, Mark, StudentResult
from checker.grading.config.scheme import Item, Kind
from checker.judging.verdict import Difference, Status, Verdict
from checker.review.definitions import Definitions
from checker.review.highlighting import listing_of
from checker.review.marking import NO_MARK, edited, read_mark, shared
from checker.review.mistakes import groups_of
from checker.review.overview import spread
from checker.review.published import script
from checker.review.sections import section_of
from checker.review.writing import typeset
from checker.running.advice import Advice, advise
from checker.running.notebooks import Cell, Notebook


@given(st.integers(0, 500), st.sampled_from(".,"), st.sampled_from(["", " "]))
def test_a_mark_is_read_with_a_point_or_a_comma(hundredths, separator, space):
    typed = f"{space}{hundredths // 100}{separator}{hundredths % 100:02}{space}"
    assert read_mark(typed, "", 5).points == hundredths / 100


@given(st.text("0123456789.,-+e naif_/٣²", max_size=5))
def test_no_text_gives_a_mark_out_of_range(typed):
    try:
        points = read_mark(typed, "", 20 / 3).points
    except UsageError:
        return
    assert 0 <= points <= 20 / 3 if typed.strip() else points is None


def test_full_marks_may_be_typed_as_they_are_shown():
    assert read_mark("6.67", "", 20 / 3).points == 20 / 3
    for typed, cause in [("6.68", "more than"), ("-1", "negative"), ("nan", "not a number")]:
        with pytest.raises(UsageError, match=cause):
            read_mark(typed, "", 20 / 3)


def test_what_was_changed_for_one_student_survives_the_group():
    mark = shared(NO_MARK, ManualMark(1, "first"), "group", False)
    mark = shared(edited(mark, ManualMark(0, "first")), ManualMark(2, "second"), "group", False)
    assert (mark.points, mark.comment) == (0, "second")
    assert shared(mark, NO_MARK, "group", True) == ManualMark(0)
    assert shared(mark, ManualMark(3, "third"), "another group", False) == mark


def test_students_are_grouped_by_the_cause():
    def wrong(got, **fields):
        return {"status": Status.WRONG, "differences": (Difference("v is wrong", got),)} | fields

    def raised(text):
        return {"status": Status.ERROR, "differences": (Difference(f"It raised {text}"),)}

    verdicts = {
        "slip 1": wrong("1.0", slip="sign", diagnosis="scale"),
        "slip 2": wrong("2.0", slip="sign"),
        "twice 1": wrong("1.0", diagnosis="scale", finding="It is twice too large."),
        "twice 2": wrong("3.0", diagnosis="scale", finding="It is twice too large."),
        "values 1": wrong("0.1234567891", case=0),
        "values 2": wrong("0.1234567892", case=0),
        "raised 1": raised("ValueError: shapes (2,) and (3,) (cell 1, line 2: f(a))"),
        "raised 2": raised("ValueError: shapes (2,) and (3,) (cell 9, line 4: b @ c)"),
        "alone 1": wrong("1.0", diagnosis="scale", finding="It is thrice too large."),
        "alone 2": wrong("0.1234567891", case=1),
        "alone 3": raised("ValueError: singular (cell 1, line 2)"),
    }
    item = Item(Kind.PART, "f", 1)
    students = [
        StudentResult(name, "", [Mark(item, Verdict("", "f", **fields))], [], False, Advice())
        for name, fields in verdicts.items()
    ]
    groups = groups_of(students, 0)
    kinds = [{name.split()[0] for name in group.students} for group in groups]
    assert kinds == [{"slip"}, {"twice"}, {"values"}, {"raised"}, {"alone"}]
    assert [group.can_be_marked_at_once for group in groups] == [True] * 4 + [False]


@given(
    st.lists(st.integers(0, 1200).map(lambda tenths: tenths / 10)), st.sampled_from([1, 30, 100])
)
def test_each_total_is_in_its_bar(totals, full):
    bars = spread(totals, full)
    assert sum(bar.count for bar in bars) == len(totals) and len(bars) <= 21
    for bar in bars:
        assert bar.count == sum(bar.low <= total + 1e-9 < bar.high for total in totals)


def notebook_of(*sources):
    """A source that starts with "def" or "%" is code."""
    cells = [Cell(f"cell {number}", source) for number, source in enumerate(sources, start=1)]
    code = [cell for cell in cells if cell.source.startswith(("def", "%"))]
    return Notebook("work.ipynb", code, [cell for cell in cells if cell not in code])


def test_the_code_of_a_part_is_its_last_definition_and_what_that_uses():
    work = notebook_of(
        "def f(x):\n    return old(x)\ndef old(x): pass",
        "%time 1\nimport tools as t\nSCALE = 2\nx = 5\n"
        "# Why\n@check\ndef f(x):\n    return SCALE * t.g(x)",
        "def broken(:\n    pass",
    )
    code = Definitions(
        [work, script("tools.py", "def g(x): return h(x)\ndef h(x): pass\ndef i(): 1")]
    )
    shown = {(d.cell.label, d.lines.start, len(listing_of(d).lines)) for d in code.answer_to("f")}
    assert shown == {("cell 2", 5, 4), ("cell 2", 3, 1), ("tools.py", 1, 1), ("tools.py", 2, 1)}
    assert [found.cell.label for found in code.answer_to("broken")] == ["cell 3"]


def test_text_is_shown_with_the_question_that_it_stands_under():
    items = [Item(Kind.PART, "f", 1, "ex-1.1"), Item(Kind.PART, "g", 1, "ex-1.10")]
    items += [Item(Kind.MANUAL, name, 1) for name in ("q1", "q10", "long_proof", "unheaded")]
    work = notebook_of(
        *("## ex-1.1: One", "about f", "def f(): pass", "## ex-1.10: Ten", "def g(): pass"),
        *("## q1 (5 points)", "### My idea", "%run plot", "the end\n## q10", "ten"),
        *("## Long proof", "## Progress", "%progress"),
    )

    def numbers(item):
        entries = section_of(item, items, work, Definitions([work])).entries
        return [int(entry.cell.label.split()[1]) for entry in entries]

    assert [*map(numbers, items[:5])] == [[1, 2], [4], [6, 7, 8, 9], [9, 10], [11]]
    assert numbers(items[5]) == [1, 2, 4, 6, 7, 9, 10, 11, 12]


def test_each_formula_gets_its_own_steps_and_earlier_macros():
    cells = notebook_of(
        r"$\newcommand{\sq}[1]{#1^2}$",
        "Let $x, y$ be real. $x + x = 2x$, *but* $\\sq{(x+y)} = x^2 + y^2$.\n```\nkept $code$\n```",
    ).text
    steps = advise([(cell.label, cell.source) for cell in cells]).steps
    [html] = typeset(cells[1:], cells, steps)
    before, after = html.split("<em>but</em>")
    assert "= holds" in before and "= wrong" not in before
    assert "= wrong" in after and "<msup>" in after and "<pre>kept $code$" in after


def test_an_embedded_image_is_shown_and_another_is_named():
    data = "data:image/png;base64," + "A" * 200_000
    source = f'![scan]({data}) <img width="9" src="{data}"> ![sketch](sketch.png)'
    [html] = typeset([Cell("cell 1", source)], [], [])
    assert html.count("<img") == html.count(f'<img src="{data}"') == 2 and "“sketch”" in html


_PIECES = [
    *(
        "$",
        "$$",
        "\n",
        "\n\n",
        "`",
        "```",
        "[",
        "](",
        "![",
        ")",
        '"',
        "<",
        ">",
        "x",
        "=",
        "|-|",
        "> ",
    ),
    *(r"\href{u}{x}", r"\style{color:red}{x}", r"\text{<img src=u>}", r"\class{box}{x}", "<u:v>"),
    *("<script>", "<a href=u>", "&#xE000;0&#xE001;", "data:image/png;base64,AAAA", "1. "),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(_PIECES), max_size=14).map("".join))
def test_no_markdown_acts_or_loads(source):
    class Inspector(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("a", "script", "style", "form", "iframe")
            for name, value in attributes:
                assert name not in ("href", "style") and not name.startswith("on")
                assert name != "src" or value.startswith("data:image/png;base64,")

    Inspector().feed(typeset([Cell("cell 1", source)], [], [])[0])
