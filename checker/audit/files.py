"""Reads the files of a manual, with their includes and the declarations beside them."""

import json
from dataclasses import dataclass, field
from os.path import isfile
from pathlib import Path

from checker.audit.passages import Passage, of_markdown, of_tex
from checker.errors import UsageError

_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd", ".txt")
_MAX_INCLUDES = 500


@dataclass
class Manuscript:
    passages: list[Passage] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    included: set[Path] = field(default_factory=set)


def read(path: Path, declarations: Path | None = None) -> Manuscript:
    manuscript = Manuscript()
    suffix = path.suffix.lower()
    if suffix == ".tex":
        _read_tex(path, path.parent, manuscript)
    elif suffix == ".ipynb":
        manuscript.passages = _of_notebook(path)
    elif suffix in _MARKDOWN:
        manuscript.passages = of_markdown(str(path), _text(path))
    else:
        raise UsageError(f"{path} is not Markdown (.md), a notebook (.ipynb) or LaTeX (.tex).")
    beside = path.with_suffix(".audit")
    if declarations or beside.is_file():
        _declare(declarations or beside, manuscript)
    return manuscript


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _read_tex(path: Path, root: Path, manuscript: Manuscript) -> None:
    manuscript.included.add(path.resolve())
    for passage in of_tex(str(path), _text(path)):
        if passage.kind != "include":
            manuscript.passages.append(passage)
            continue
        names = (f"{passage.text}.tex", passage.text)
        options = (folder / name for folder in (root, path.parent) for name in names)
        # Unlike `Path.is_file`, this is false for a name that no file can have.
        target = next(filter(isfile, options), None)
        if target is None or target.suffix not in (".tex", ".sty"):
            problem = "was not found"
        elif target.resolve() in manuscript.included or len(manuscript.included) > _MAX_INCLUDES:
            problem = "is not read again"
        else:
            _read_tex(target, root, manuscript)
            continue
        manuscript.warnings.append(f"{path}:{passage.line}: the include {passage.text} {problem}.")


def _of_notebook(path: Path) -> list[Passage]:
    """Lines are those of the notebook's JSON, which is what an editor or a code review shows."""
    raw = _text(path)
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(raw)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UsageError(f"{path} is not a Jupyter notebook.") from None
    passages: list[Passage] = []
    position, line = 0, 1
    for kind, source in cells:
        start, position = position, max(position, raw.find('"source"', position)) + 1
        line += raw.count("\n", start, position)
        if kind != "markdown":
            continue
        one_line_each = raw[position : position + 200].partition("\n")[0].rstrip().endswith("[")
        for passage in of_markdown(str(path), source + "\n\n"):
            if one_line_each:
                passages.append(Passage(passage.kind, passage.text, str(path), line + passage.line))
            else:
                text = passage.text.replace("\n", " ")
                passages.append(Passage(passage.kind, text, str(path), line))
    return passages


def _declare(path: Path, manuscript: Manuscript) -> None:
    """A line that starts with [a heading] applies under that heading, as do those after it."""
    passages = manuscript.passages
    place = 0
    for number, line in enumerate(_text(path).splitlines(), 1):
        if line.startswith("["):
            title, _, line = line[1:].partition("]")
            titles = (f"{p.text} " if p.kind == "heading" else "" for p in passages)
            place = next((i + 1 for i, t in enumerate(titles) if t.startswith(f"{title} ")), 0)
            if not place:
                raise UsageError(f"{path}:{number}: no heading starts with “{title}”.")
        if line.strip() and not line.startswith("#"):
            passages.insert(place, Passage("declaration", line, str(path), number))
            place += 1
