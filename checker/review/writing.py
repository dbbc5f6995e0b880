"""Students' Markdown as HTML: formulas typeset and audited, and nothing that acts or loads."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from checker.audit import Step
from checker.audit.passages import Passage, of_markdown
from checker.reports.audit_page import Piece, pieces_of
from checker.reports.pages import render
from checker.running.notebooks import Cell

_LONGEST_TYPESET = 100_000
_MAX_TRIED = 100
IMAGE_DATA = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_IMAGE_TAG = re.compile(rf"<img\b[^<>]{{0,300}}?src=[\"']({IMAGE_DATA.pattern})[^<>]{{0,300}}>")
_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
_BREAK = re.compile(r"<br ?/?>")
_DEFINES_A_MACRO = re.compile(r"\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b")
_DELIMITERS = {
    "inline": [("$", "$"), ("\\(", "\\)"), ("$`", "`$")],
    "display": [("$$", "$$"), ("\\[", "\\]"), ("```math", "```"), ("```{math}", "```")],
}
# Formulas and images wait in the text as numbers between these private characters.
_SLOT = re.compile("\ue000\\d+\ue001")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code")


def typeset(
    cells: Sequence[Cell], everything: Sequence[Cell], steps: Sequence[Step]
) -> list[Markup]:
    """`everything` is the notebook's text, where macros may be defined. `steps` are its audit."""
    macros = [
        passage
        for cell in everything
        if len(cell.source) <= _LONGEST_TYPESET and _DEFINES_A_MACRO.search(cell.source)
        for passage in of_markdown(cell.label, cell.source)
        if passage.kind != "prose" and _DEFINES_A_MACRO.search(passage.text)
    ]
    return [_cell(cell, macros, [s for s in steps if s.file == cell.label]) for cell in cells]


def _cell(cell: Cell, macros: list[Passage], steps: list[Step]) -> Markup:
    slots: dict[str, Markup] = {}

    def slot(html: Markup) -> str:
        slots[name := f"\ue000{len(slots)}\ue001"] = html
        return name

    def image(data: re.Match[str]) -> str:
        return slot(Markup('<img src="{}" alt="An image in the notebook">').format(data[0]))

    text = _IMAGE_TAG.sub(r"![](\1)", re.sub("[\ue000\ue001]", "\ufffd", cell.source))
    text = re.sub(r"!\[[^\]\n]{0,300}\]\((\ue000\d+\ue001)\)", r"\1", IMAGE_DATA.sub(image, text))
    if len(text) > _LONGEST_TYPESET:
        return Markup("<pre>{}</pre>").format(text)
    formulas = [passage for passage in of_markdown(cell.label, text) if passage.kind in _DELIMITERS]
    audit = {len(macros) + place: found for place, found in _by_formula(formulas, steps).items()}
    pieces = pieces_of([*macros, *formulas], audit)[len(macros) :]
    done, kept, misses = 0, [], 0
    for formula, piece in zip(formulas, pieces, strict=True):
        if span := _span_of(formula, text, done):
            kept += [text[done : span[0]], slot(_formula(piece))]
            done = span[1]
        elif (misses := misses + 1) > _MAX_TRIED:  # Each has searched all the rest of the text.
            break
    text = _BREAK.sub(lambda _: slot(Markup("<br>")), _COMMENT.sub("", "".join(kept) + text[done:]))
    html = "".join(_html(_MARKDOWN.parse(text)))
    # Slots can only stand in text, since no attribute is taken from the student's Markdown.
    return Markup(_SLOT.sub(lambda name: slots.pop(name[0], ""), html))


def _formula(piece: Piece) -> Markup:
    return Markup(render("formula.html", piece=piece).strip())


def _by_formula(formulas: list[Passage], steps: list[Step]) -> dict[int, list[Step]]:
    """The gradebook keeps only each step's line and sides."""
    placed: dict[int, list[Step]] = defaultdict(list)
    start = 0
    for step in steps:
        end = bisect(formulas, step.line, key=lambda formula: formula.line)
        # Of the formulas that start on earlier lines, only the last can reach this one.
        first = max(start, bisect(formulas, step.line - 1, key=lambda formula: formula.line) - 1)
        fits = {
            place: sum(side in formula.text for side in (step.left, step.relation, step.right))
            for place, formula in enumerate(formulas[first : min(end, first + _MAX_TRIED)], first)
            if step.line <= formula.line_at(len(formula.text))
        }
        if fits:
            start = max(fits, key=fits.__getitem__)
            placed[start].append(step)
    return placed


def _span_of(formula: Passage, text: str, start: int) -> tuple[int, int] | None:
    bare = [("", "")] if formula.text.startswith("\\begin") else []
    # The audit reads a quoted formula without the quotation's marks.
    body = re.escape(formula.text).replace("\\\n", r"\n(?: {0,3}>)*")
    spellings = (f"{re.escape(a)}{body}{re.escape(b)}" for a, b in _DELIMITERS[formula.kind] + bare)
    found = re.compile("|".join(spellings)).search(text, start)
    return found.span() if found else None


def _html(tokens: Sequence[Token]) -> Iterator[str]:
    """Tags without attributes, so links are only text."""
    for token in tokens:
        if token.type == "inline":
            yield from _html(token.children or ())
        elif token.type == "image":
            note = f"Image “{token.content}”: open the notebook itself to see it"
            yield Markup('<span class="absent">{}</span>').format(note)
        elif token.type == "link_open":
            yield Markup("<u>")
        elif token.type == "link_close":
            yield Markup("</u>")
        elif token.type == "softbreak":
            yield "\n"
        elif token.type in ("fence", "code_inline"):
            yield Markup("<{0}>{1}</{0}>").format("pre" if token.block else "code", token.content)
        elif token.type == "ordered_list_open":
            yield f'<ol start="{int(token.attrs.get("start", 1))}">'
        elif token.tag == "p":  # A displayed formula cannot stand inside a <p>.
            yield '<div class="paragraph">' if token.nesting > 0 else "</div>"
        elif token.tag:
            yield f"<{token.tag}>" if token.nesting >= 0 else f"</{token.tag}>"
        else:
            yield escape(token.content)
