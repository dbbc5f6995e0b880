"""The audited text as one HTML page, with each step marked."""

import logging
import re
from dataclasses import dataclass
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape
from pylatexenc.latex2text import LatexNodes2Text

from checker.audit import Step
from checker.audit.limits import Budget
from checker.audit.macros import Macro, expand
from checker.audit.passages import Passage
from checker.reports.audit import summary
from checker.reports.pages import render

_LONGEST_TYPESET = 8000
_LAYOUT_ONLY = re.compile(
    r"\\(?:begin|end)\{(?:equation|align|aligned|gather|multline|eqnarray|split)\*?\}(?:\[t\])?"
    r"|\\(?:label|tag)\{[^{}]*\}|\\(?:nonumber|notag|[bB]igg?[lr]?)(?![a-z])"
)
_STAND_INS = (
    r"\def\bm#1{\boldsymbol{#1}}\def\norm#1{\|#1\|}\def\abs#1{|#1|}\def\cross{\times}"
    r"\def\dv#1{\frac{d}{d #1}}\def\pdv#1{\frac{\partial}{\partial #1}}\def\ref#1{\text{#1}}"
    r"\def\mathop#1{#1}"
)
# The author's text can choose other attributes, such as href and style.
_SAFE_ATTRIBUTES = {"display", "mathvariant", "stretchy", "columnalign", "linethickness", "width"}

# It would print a warning about its own configuration for each \frac that lacks an argument.
logging.getLogger("pylatexenc").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Piece:
    kind: str
    content: str
    steps: list[Step]


def page(
    title: str, audits: list[tuple[list[Passage], dict[int, list[Step]]]], warnings: list[str]
) -> str:
    pieces = [piece for audit in audits for piece in pieces_of(*audit)]
    everything = [step for piece in pieces for step in piece.steps]
    wrong = [step for step in everything if step.verdict == "wrong"]
    facts = {"title": title, "summary": summary(everything), "warnings": warnings, "wrong": wrong}
    return render("audit.html", pieces=pieces, **facts)


def pieces_of(passages: list[Passage], steps: dict[int, list[Step]]) -> list[Piece]:
    macros: dict[str, Macro] = {}
    # Macros may make the text about five times as long. Past that, formulas are shown as typed.
    budget = Budget(1000 + sum(len(passage.text) for passage in passages))
    expand(_STAND_INS, macros, budget)
    return [
        Piece(passage.kind, _content(passage, macros, budget), steps.get(place, []))
        for place, passage in enumerate(passages)
    ]


def _content(passage: Passage, macros: dict[str, Macro], budget: Budget) -> str:
    text = passage.text
    if len(text) > _LONGEST_TYPESET:
        return text
    try:
        if passage.kind in ("prose", "heading"):
            is_tex = passage.file.endswith(".tex")
            return str(LatexNodes2Text().latex_to_text(text)) if is_tex else text
        source = "".join(
            f"{t.text} " if t.text[1:].isalpha() else t.text for t in expand(text, macros, budget)
        )
        return _typeset(re.sub(r"(\\begin|\\end|\\label|\\tag) ", r"\1", source), passage.kind)
    except Exception:  # The converters raise many unrelated types; the source is shown instead.
        return text


def _typeset(source: str, kind: str) -> Markup:
    source = _LAYOUT_ONLY.sub("", source)
    if "\\begin" not in source:
        rows = source.replace("&", "").split("\\\\")
    else:
        rows = [rf"\begin{{matrix}}{source}\end{{matrix}}" if "&=" in source else source]
    display = "block" if kind == "display" or len(rows) > 1 else "inline"
    return Markup().join(_markup(convert_to_element(r, display=display)) for r in rows if r.strip())


def _markup(element: Element) -> Markup:
    kept = {name: value for name, value in element.attrib.items() if name in _SAFE_ATTRIBUTES}
    attributes = Markup().join(Markup(' {}="{}"').format(*pair) for pair in kept.items())
    inside = escape(unescape(element.text or "")) + Markup().join(map(_markup, element))
    return Markup("<{0}{1}>{2}</{0}>").format(element.tag, attributes, inside)
