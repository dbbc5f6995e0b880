"""Notebooks and scripts: read, run in the sandbox, stored, reported, and shown for review."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from benchmarks.fuzz.classes import BYSTANDERS, RIGHT_CODE, RIGHT_NOTEBOOK, graded
from benchmarks.fuzz.texts import ODD, Damage, Text, damaged, damages, edited, runs_of
from checker.grading.book.gradebook import open_gradebook
from checker.review.definitions import Definitions
from checker.review.highlighting import listing_of
from checker.review.writing import typeset

_STATEMENTS = [
    RIGHT_CODE,
    RIGHT_CODE.replace("1 / v -", "1 / v +"),
    "def cavity(*a):\n    raise ValueError('\\ud800\\0')\n",
    "def cavity(*a):\n    return '\\udc80', {'\\0': 1e999}\n",
    "cavity = lambda *a: (1, 2)\n",
    "import math, absent as b\nfrom math import (pi,\n  e)\n",
    "if __name__ == '__main__':\n    x = 1\n    if x:\n        y = z\n",
    "@staticmethod\nclass A:\n    '''text\n'''\n",
    "%%time\n%matplotlib inline\nx?\n",
    "try:\n    1 / 0\nfinally:\n    x = [1,\n2]\n",
    *(f"# coding: {name}\n" for name in ("latin-1", "utf-16", "hex", "rot13", "punycode")),
]
_PIECES = [
    *"()[]{}:,.@#%?;*-+1x ",
    *("\n", "\n ", "\\\n", "'''", "f'{", "def ", "cavity", "import ", "from ", "return ", "if x:"),
    *("lambda:", "not ", "x=", "x.", "1+", "\nelif x:1", "\ndef f(", "\nx=1", "\nimport x"),
]
_WRITING = ["Let $a = 1$. $$a + 1 = 3$$", "![](attachment:a)", "$1 = 2 \\text{}$", "def cavity("]

_code = edited(runs_of(_STATEMENTS, 4), _PIECES, 300_000)
_writing = edited(runs_of(_WRITING, 3), [*_WRITING, "attachment:", "(1)", "$", " "], 300_000)
_junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | runs_of(ODD, 3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(runs_of(ODD, 2), inner, max_size=2),
    max_leaves=4,
)
_images = st.dictionaries(st.sampled_from(["image/png", "image/\ud800", "text"]), _junk, max_size=2)
_code_cells = st.fixed_dictionaries({"cell_type": st.just("code"), "source": _code})
_cells = st.one_of(
    _code_cells,
    st.fixed_dictionaries({"input": st.lists(_code | _junk, max_size=3)}),
    st.fixed_dictionaries(
        {"cell_type": st.just("markdown") | _junk, "source": _writing},
        optional={"attachments": st.fixed_dictionaries({"a": _images}) | _junk},
    ),
    _junk,
)
_cell_lists = st.lists(_code_cells | _cells, min_size=1, max_size=4)
_documents = st.one_of(
    st.fixed_dictionaries({"cells": _cell_lists}, optional={"metadata": _junk}),
    _cell_lists.map(lambda cells: {"worksheets": [{"cells": cells}]}),
    _code,
)


@dataclass(frozen=True)
class File:
    # A script's text, or a notebook's JSON.
    content: Any
    encoding: str
    damage: Damage

    def write(self, stem: Path) -> None:
        is_script = isinstance(self.content, Text)
        text = json.dumps(self.content, default=str, ensure_ascii=self.encoding == "ascii")
        text = str(self.content) if is_script else text
        errors = "surrogatepass" if self.encoding.startswith("utf") else "replace"
        data = damaged(text.encode(self.encoding, errors), self.damage)
        stem.with_suffix(".py" if is_script else ".ipynb").write_bytes(data)


_encodings = st.sampled_from(["ascii", "ascii", "utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"])
inputs = st.lists(st.builds(File, _documents, _encodings, damages), min_size=1, max_size=3)


def run(files: list[File]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "class")).mkdir()
        for name in BYSTANDERS:
            (source / f"{name}.ipynb").write_bytes(RIGHT_NOTEBOOK)
        for number, file in enumerate(files):
            file.write(source / f"student{number}")
        results = graded(source, out := Path(folder, "out"))
        fuzzed = [result for result in results.students if result.student not in BYSTANDERS]
        assert len(fuzzed) == len(files)
        with open_gradebook(out) as book:
            for result in fuzzed:
                sources = book.sources(result.student)
                for definition in Definitions(sources).answer_to("cavity"):
                    listing_of(definition)
                for notebook in sources:
                    typeset(notebook.text, notebook.text, result.advice.steps)
    return [result.marks[0].status.value for result in fuzzed]
