"""Cuts Markdown and LaTeX into headings, prose, formulas and declarations."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from markdown_it import MarkdownIt

Kind = Literal["heading", "prose", "inline", "display", "declaration", "include"]


@dataclass(frozen=True)
class Passage:
    kind: Kind
    text: str
    file: str
    line: int

    def line_at(self, offset: int) -> int:
        return self.line + bisect_left(self._line_ends, offset)

    @cached_property
    def _line_ends(self) -> list[int]:
        return [end.start() for end in re.finditer("\n", self.text)]


_ENVIRONMENTS = "equation|align|aligned|alignat|flalign|gather|multline|eqnarray|displaymath|dmath"
_OPENING = re.compile(
    rf"\\begin\{{(?P<environment>(?:{_ENVIRONMENTS}|IEEEeqnarray)\*?)\}}"
    r"|(?P<comment><!--)|(?P<macro>\\(?:(?:re)?newcommand|providecommand|def|DeclareMathOperator)\b)"
    r"|\\(?:input|include|subfile)\s*\{(?P<include>[^{}\n]{1,200})\}"
    r"|\\(?:chapter|(?:sub){0,2}section)\*?\s*\{(?P<section>[^\n]{0,300})\}"
    r"|\\begin\{(?P<exercise>exercise|problem|question)\}|(?P<question>\\question\b)"
    r"|^[ ]{0,3}(?P<title>#{1,6}[ \t][^\n]*"
    r"|\**(?:Exercise|Problem|Question)[ ]\d[\d.]{0,8}[^\n$]{0,40}$)"
    r"|\\[\[(]|\\.|\$\$?",
    re.MULTILINE,
)
_CLOSING = {"$$": "$$", "\\[": "\\]", "\\(": "\\)", "<!--": "-->"}
_INLINE_BODY = re.compile(r"(?:[^$\\\n]|\\[\s\S]|\n(?![ \t]*\n)){1,20000}+(?=\$)")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})[^`\n]{1,500}\1")
_GITHUB_MATH = re.compile(r"\$`([^`$\n]{1,2000})`\$")
_TEX_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*+)%([^\n]*)")
_TEX_VERBATIM = re.compile(r"\\(begin|end)\{(?:verbatim|lstlisting|minted|comment|tikzpicture)\}")


def of_markdown(file: str, text: str) -> list[Passage]:
    text = re.sub(r"\r\n?", "\n", text)
    lines = text.split("\n")
    if "```" in text or "~~~" in text:
        # Link references move no fence, and take quadratic time to read.
        for block in MarkdownIt("commonmark").disable(["inline", "reference"]).parse(text):
            if block.type == "fence" and block.map:
                first, last = block.map
                if block.info.strip() in ("math", "{math}"):
                    lines[first] = lines[last - 1] = "$$"
                else:
                    lines[first:last] = [""] * (last - first)
    text = "\n".join(re.sub(r"^(?:[ ]{0,3}>)+(?= |$)", "", line) for line in lines)
    text = _CODE_SPAN.sub(" ", _GITHUB_MATH.sub(r"$\1$", text))
    return list(_scan(file, text, 1))


def of_tex(file: str, text: str) -> list[Passage]:
    def uncomment(match: re.Match[str]) -> str:
        is_declaration = match[2].strip().startswith("audit:")
        return match[1] + (f"<!--{match[2]}-->" if is_declaration else "")

    lines, hidden = [], False
    for line in _TEX_COMMENT.sub(uncomment, text).split("\n"):
        edges = _TEX_VERBATIM.findall(line)
        lines.append("" if hidden or edges else line)
        hidden = edges[-1] == "begin" if edges else hidden
    return list(_scan(file, "\n".join(lines), 1))


def of_declaration(declaration: Passage) -> list[Passage]:
    return list(_scan(declaration.file, declaration.text + ". ", declaration.line))


def _scan(file: str, text: str, line: int) -> Iterator[Passage]:
    done = position = 0
    never_closed: set[str] = set()
    while opening := _OPENING.search(text, position):
        position = opening.end()
        found = _passage_at(opening, text, never_closed)
        if found is None:
            continue
        kind, body, position = found
        if opening.start() > done:
            yield Passage("prose", text[done : opening.start()], file, line)
        line += text.count("\n", done, opening.start())
        if body or kind == "heading":
            yield Passage(kind, body, file, line)
        line += text.count("\n", opening.start(), position)
        done = position
    if done < len(text):
        yield Passage("prose", text[done:], file, line)


def _passage_at(
    opening: re.Match[str], text: str, never_closed: set[str]
) -> tuple[Kind, str, int] | None:
    mark, start = opening[0], opening.end()
    if opening["include"]:
        return "include", opening["include"].strip(), start
    if opening.lastgroup in ("section", "title", "exercise", "question"):
        title = opening["section"] or opening["title"] or opening["exercise"] or "Question"
        return "heading", title.strip("#*¶ \t"), start
    if opening["macro"]:
        end = _end_of_macro(text, start)
        return "declaration", f"$${text[opening.start() : end]}$$", end
    if mark == "$":
        body = _INLINE_BODY.match(text, start)
        is_price = body and body[0][0].isdigit() and text[body.end() + 1 :][:1].isdigit()
        return ("inline", body[0], body.end() + 1) if body and not is_price else None
    environment = opening["environment"]
    closing = f"\\end{{{environment}}}" if environment else _CLOSING.get(mark)
    if closing is None or closing in never_closed:
        return None
    end = text.find(closing, start)
    if end < 0:
        never_closed.add(closing)
        return None
    inside, end = text[start:end], end + len(closing)
    if opening["comment"]:
        label, _, declared = inside.partition("audit:")
        return "declaration", "" if label.strip() else declared, end
    if environment:
        return "display", mark + inside + closing, end
    return "inline" if mark == "\\(" else "display", inside, end


def _end_of_macro(text: str, start: int) -> int:
    """A definition runs to the first line end, or the next definition, outside its braces."""
    depth = 0
    for mark in re.finditer(r"\\(?:re)?newcommand|\\def\b|\\.|[{}\n]", text[start : start + 2000]):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth <= 0 and mark[0].endswith(("\n", "newcommand", "\\def")):
            return start + mark.start()
    return min(len(text), start + 2000)
