"""A verdict as HTML: numbers and matrices laid out, and each kind of mark."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from checker.grading.book.results import ManualMark, Mark
from checker.grading.config.scheme import Item, Kind
from checker.judging.verdict import Status, Verdict
from checker.judging.wording import shown
from checker.reports.layout import laid_out, numbers_in
from checker.reports.pages import render

SHAPES = arrays.array_shapes(min_dims=0, max_dims=2, max_side=8)


@given(arrays.arrays(float, SHAPES, elements=st.floats(width=32)))
def test_the_numbers_that_are_laid_out_are_those_that_were_shown(values):
    np.testing.assert_allclose(numbers_in(shown(values)), values, rtol=1e-9, strict=True)


@given(st.text("np.array([1,2e-#<b>]) ", max_size=30) | st.text(max_size=30))
def test_any_other_text_is_escaped(text):
    tags = set(re.findall(r"</?(\w*)", laid_out(text, "1.0")))
    assert tags <= {"pre", "span", "mark", "sup", "div", "table", "tr", "td"}


def test_only_the_entries_that_differ_are_marked_with_digits_enough_to_see_it():
    ours, right = np.array([[1.0, 2.000004], [np.nan, 4 + 4e-8]]), np.array([[1.0, 2], [3, 4]])
    marked = re.findall("<mark>(.*?)</mark>", laid_out(shown(ours), shown(right)))
    assert marked == ["2.000004", "NaN"]
    assert "<mark>" not in laid_out(shown(ours), shown(right[0]))
    assert laid_out(shown(np.arange(16.0)), shown(np.arange(16.0).clip(2))).count("<mark>") == 2
    assert laid_out(shown(np.zeros((20, 20)))).startswith("<pre>")


@pytest.mark.parametrize(
    ("status", "manual", "words"),
    [
        (Status.FOLLOW_THROUGH, None, ["follow-through", "3 / 3"]),
        (Status.WRONG, None, ["partly right", "1 / 3", "✓ <code>z</code> 1 / 1"]),
        (Status.MANUAL, None, ["to be marked by hand"]),
        (Status.WRONG, ManualMark(2.5, "<i>Near"), ["2.5 / 3", "&lt;i&gt;Near", "wrong, 1 / 3"]),
        (Status.PASS, ManualMark(None, "Neat"), ["✓ pass", "Neat"]),
    ],
)
def test_each_kind_of_mark_is_told(status, manual, words):
    verdict = Verdict("e", "part", status, right_outputs=("z",))
    mark = Mark(Item(Kind.PART, "part", 3, outputs={"z": 1, "c": 2}), verdict, manual)
    page = render("verdict.html", verdict=verdict, mark=mark)
    assert [word for word in words if word not in page] == []
