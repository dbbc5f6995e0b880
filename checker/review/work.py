"""A student's own work, ready to show: for one question, or all of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from checker.grading.book.gradebook import Gradebook
from checker.grading.book.results import StudentResult
from checker.grading.config.scheme import Item, Kind
from checker.review.attachments import Attachment
from checker.review.definitions import Definitions
from checker.review.highlighting import Listing, listing, listing_of
from checker.review.sections import Entry, in_order, section_of
from checker.review.writing import IMAGE_DATA, typeset
from checker.running.advice import Advice
from checker.running.notebooks import Cell, Notebook


@dataclass(frozen=True)
class Text:
    cell: Cell
    html: Markup
    # The exercise's statement, which the instructor knows, and so it is folded away.
    is_statement: bool = False

    @property
    def source(self) -> str:
        return IMAGE_DATA.sub("data:…", self.cell.source)


@dataclass
class Answer:
    code: list[Listing] = field(default_factory=list)
    cells: list[Text | Listing] = field(default_factory=list)
    is_headed: bool = False
    # The audit of the cells that are shown, and the number of steps in the others.
    audit: Advice = field(default_factory=Advice)
    steps_elsewhere: int = 0
    attachment: Attachment | None = None
    attachment_html: Markup | None = None


def answer_of(book: Gradebook, result: StudentResult, item: Item) -> Answer:
    answer = Answer()
    if item.file and (file := book.attachment(result.student, item.name)):
        answer.attachment = Attachment(*file)
        if answer.attachment.form == "markdown":
            answer.attachment_html = typeset([Cell("", answer.attachment.text)], [], [])[0]
    sources = book.sources(result.student)
    if not sources or item.kind not in (Kind.PART, Kind.MANUAL):
        return answer
    code = Definitions(sources)
    if item.kind is Kind.PART:
        answer.code = [*map(listing_of, code.answer_to(item.name))]
    section = section_of(item, [mark.item for mark in result.marks], sources[0], code)
    entries = section.entries if section.is_headed or not answer.attachment else []
    labels = {entry.cell.label for entry in entries}
    steps = [step for step in result.advice.steps if step.file in labels]
    answer.is_headed = section.is_headed
    answer.cells = _shown(entries, sources[0], result.advice, f"## {item.exercise}: {item.title}")
    answer.audit = Advice(steps, result.advice.excuse)
    answer.steps_elsewhere = len(result.advice.steps) - len(steps)
    return answer


def files_of(book: Gradebook, result: StudentResult) -> list[tuple[str, list[Text | Listing]]]:
    return [
        (source.name, _shown(in_order(source), source, result.advice))
        for source in book.sources(result.student)
    ]


def _shown(
    entries: Sequence[Entry], notebook: Notebook, advice: Advice, statement: str | None = None
) -> list[Text | Listing]:
    entries = [entry for entry in entries if entry.cell.source.strip()]
    texts = [entry.cell for entry in entries if not entry.is_code]
    html = dict(zip(texts, typeset(texts, notebook.text, advice.steps), strict=True))

    def shown(cell: Cell) -> Text:
        is_statement = cell.source.partition("\n")[0] == statement and "<math" not in html[cell]
        return Text(cell, html[cell], is_statement)

    return [listing(e.cell.label, e.cell.source) if e.is_code else shown(e.cell) for e in entries]
