"""The pages, and the files that they load."""

import asyncio
import unicodedata
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from pygments.formatters.html import HtmlFormatter

from checker.grading.book.results import StudentResult
from checker.grading.config.scheme import Kind
from checker.reports.pages import render
from checker.review.alike import side_by_side
from checker.review.attachments import Attachment
from checker.review.keys import key_of
from checker.review.mistakes import concerns_of
from checker.review.overview import overview_of
from checker.review.position import position_of
from checker.review.site import Handler
from checker.review.work import answer_of, files_of

_ROWS_PER_PAGE = 100


class OverviewPage(Handler):
    def get(self) -> None:
        attention = [*filter(concerns_of, self.desk.students.values())]
        self.show("overview.html", overview=overview_of(self.desk), attention=attention)


class QuestionPage(Handler):
    async def get(self, question: str, student: str | None) -> None:
        if not self.desk.students:
            self.absent()
        chosen = self.student(student) if student else None
        position = position_of(self.desk, self.place(question), chosen)
        edition, item = self.desk.edition, position.mark.item
        if chosen is not None:
            answer = await asyncio.to_thread(answer_of, self.desk.book, position.result, item)
            if edition == self.desk.edition:
                self.show("question.html", at=position, item=item, answer=answer)
                return
        self.redirect(self.site.url("question", item.name, position.result.student))


class ListPage(Handler):
    def show_rows(self, template: str, rows: list[object], **values: object) -> None:
        typed = self.get_query_argument("page", "1")
        last = max(1, -(-len(rows) // _ROWS_PER_PAGE))
        page = min(max(int(typed[:9]), 1), last) if typed.isdecimal() else 1
        shown = rows[(page - 1) * _ROWS_PER_PAGE : page * _ROWS_PER_PAGE]
        self.show(template, rows=shown, found=len(rows), page=page, last=last, **values)


class StudentsPage(ListPage):
    def get(self) -> None:
        query, only = self.get_query_argument("find", ""), self.get_query_argument("only", "")
        words = _folded(query).split()

        def is_wanted(result: StudentResult) -> bool:
            if only == "attention" and not concerns_of(result):
                return False
            if only == "awaiting" and not any(mark.awaits_marking for mark in result.marks):
                return False
            return all(
                word in _folded(f"{result.student} {result.identity.name}") for word in words
            )

        rows = filter(is_wanted, self.desk.students.values())
        self.show_rows("students.html", [*rows], query={"find": query, "only": only})


class StudentPage(Handler):
    async def get(self, student: str) -> None:
        result = self.desk.students[self.student(student)]
        sources = await asyncio.to_thread(files_of, self.desk.book, result)
        self.show("student.html", result=result, sources=sources)


class AlikePage(ListPage):
    def get(self) -> None:
        findings = self.site.search.findings
        rings = enumerate(findings.rings if findings else [], start=1)
        rows = [(number, len(ring) + 1, pair) for number, ring in rings for pair in ring]
        self.show_rows("alike.html", [*rows], findings=findings, query={})


class PairPage(Handler):
    async def get(self, first: str, second: str) -> None:
        findings = self.site.search.findings or self.absent()
        pairs = findings.pairs
        keys = [(key_of(pair.first), key_of(pair.second)) for pair in pairs]
        place = keys.index((first, second)) if (first, second) in keys else self.absent()
        parts = [item.name for item in self.desk.scheme.of_kind(Kind.PART)]
        asked = self.desk.book, pairs[place], parts, findings.published
        compared = await asyncio.to_thread(side_by_side, *asked)
        self.show("pair.html", pairs=pairs, place=place, compared=compared, findings=findings)


class AttachmentFile(Handler):
    def get(self, question: str, student: str) -> None:
        item = self.desk.scheme.items[self.place(question)]
        found = self.desk.book.attachment(self.student(student), item.name)
        file = Attachment(*(found or self.absent()))
        how = "inline" if file.media_type else "attachment"
        self.set_header("Content-Type", file.media_type or "application/octet-stream")
        self.set_header("Content-Disposition", f"{how}; filename*=UTF-8''{quote(file.name, '')}")
        self.set_header("Content-Security-Policy", "default-src 'none'; frame-ancestors 'self'")
        self.write(file.content)


class Asset(Handler):
    def get(self, kind: str) -> None:
        self.set_header(
            "Content-Type", f"text/{'css' if kind == 'css' else 'javascript'}; charset=utf-8"
        )
        self.set_header("Cache-Control", "private, max-age=86400")
        self.write(_styles() if kind == "css" else _static("review.js"))


class NoPage(Handler):
    def prepare(self) -> None:
        super().prepare()
        self.absent()


@cache
def _styles() -> str:
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".listing"))  # type: ignore[no-untyped-call]
        for style in ("friendly", "github-dark")
    )
    colours = f"@media not (prefers-color-scheme: dark) {{{light}}}"
    colours += f"@media (prefers-color-scheme: dark) {{{dark}}}"
    return "\n".join([render("verdict.css"), render("audit.css"), colours, _static("review.css")])


def _static(name: str) -> str:
    return (files("checker.review") / "static" / name).read_text(encoding="utf-8")


def _folded(text: str) -> str:
    """So that "jose" finds José."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
