"""Courses and submissions that use the newest Python's syntax."""

import sys
from collections.abc import Callable
from typing import Annotated

import pytest
from classroom import CAVITY, SUM, Graded, needs_linux, notebook

from checker.model import Array, Dim, Vector, called_at, part, vectors
from checker.model.stubs import stub_source

POINTS, CALLS = vectors(Dim("D")), called_at(vectors(2))
type Point = Annotated[Array, POINTS]
type Map = Callable[[Point], Vector]


def test_a_type_alias_declares_what_it_names():
    @part
    def shift(x: Point) -> Annotated[Map, CALLS]:
        """Shift by x."""

    @part
    def pairs(x: Point) -> list[tuple[Vector, Vector | None]]:
        """Pair up x."""

    assert shift.parameters == {"x": POINTS}
    assert "(x: np.ndarray) -> Callable:" in stub_source(shift)
    assert "-> list[tuple[np.ndarray, np.ndarray | None]]:" in stub_source(pairs)


@needs_linux
@pytest.mark.skipif(sys.version_info < (3, 15), reason="needs lazy imports")
def test_new_syntax_is_graded_as_usual(tmp_path):
    modern = "try:\n    text = t'{1}'\nexcept KeyError, ValueError:\n    pass\ntype Pair = tuple"
    generic = CAVITY.replace("def cavity(m,", "def cavity[T](m: T,")
    files = {
        "a/hw.ipynb": notebook("lazy from mine import cavity", modern, SUM),
        "a/mine.py": CAVITY,
        "b/hw.ipynb": notebook("lazy import numpy as np", generic, SUM),
        "b/starter.ipynb": notebook(SUM, "# the same, but for cavity", "x = 1"),
    }
    graded = Graded(tmp_path, files)
    assert graded.statuses("a") == graded.statuses("b") == ["pass", "pass"]
    assert graded.notes("a") == ""
    assert "it attempts the most parts" in graded.notes("b")
