"""Finds, without running anything, the code that answers a part and the helpers that it uses."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from checker.running.notebooks import Cell, Notebook
from checker.runtime.statements import Statement, is_use_of, split

_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)
_MAX_CELL_CHARACTERS = 100_000
_MAX_HELPERS = 40


@dataclass(frozen=True, eq=False)
class Definition:
    """A top-level statement. One that does not parse has no `node`, and spans its cell."""

    file: str
    cell: Cell
    node: ast.stmt | None

    @property
    def lines(self) -> range:
        """Counted from 1, with the decorators and the comment just above."""
        text = self.cell.source.split("\n")
        if self.node is None:
            return range(1, len(text) + 1)
        first = min(part.lineno for part in (self.node, *getattr(self.node, "decorator_list", ())))
        while first > 1 and text[first - 2].startswith("#"):
            first -= 1
        return range(first, (self.node.end_lineno or first) + 1)

    @cached_property
    def mentions(self) -> list[tuple[str, str]]:
        """The outside names that it reads, each with the attribute taken of it, if any."""
        read: list[tuple[str, str]] = []
        own: set[str] = set()
        for node in ast.walk(self.node) if self.node else ():
            if isinstance(node, ast.Name):
                if isinstance(node.ctx, ast.Load):
                    read.append((node.id, ""))
                else:
                    own.add(node.id)
            elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                read.append((node.value.id, node.attr))
            elif isinstance(node, ast.arg):
                own.add(node.arg)
        return [mention for mention in dict.fromkeys(read) if mention[0] not in own]


class Definitions:
    """What a submission binds. As in grading, the last binding of a name counts."""

    def __init__(self, sources: Sequence[Notebook]) -> None:
        self.by_name: dict[str, Definition] = {}
        # Each imported name, and what it is called where it comes from.
        self.imported: dict[str, str] = {}
        self._scripts = {PurePosixPath(source.name).stem for source in sources[1:]}
        for source in reversed(sources):
            for cell in source.code:
                for statement in _statements(cell.source):
                    self._bind(statement, Definition(source.name, cell, statement.node))

    def answer_to(self, part: str, parts: Sequence[str] = ()) -> list[Definition]:
        """The part's own definition, then its helpers. Other `parts` are not followed."""
        own = self._named(part, "")
        found = [own] if own else []
        skipped = {self._named(other, "") for other in parts}
        for definition in found:
            for name, attribute in definition.mentions:
                helper = self._named(name, attribute)
                is_new = helper not in found and helper not in skipped
                if helper and is_new and len(found) <= _MAX_HELPERS:
                    found.append(helper)
        return found

    def _named(self, name: str, attribute: str) -> Definition | None:
        original = self.imported.get(name, name)
        if attribute:
            return self.by_name.get(attribute) if original in self._scripts else None
        return self.by_name.get(name) or self.by_name.get(original)

    def _bind(self, statement: Statement, definition: Definition) -> None:
        match statement.node:
            case ast.Import([alias]) | ast.ImportFrom(_, [alias]):
                self.imported[statement.binds[0]] = alias.name.rpartition(".")[2]
            case ast.Expr() | ast.For() | ast.While():
                pass
            case _:
                for name in statement.binds:
                    if not is_use_of(name, statement):
                        self.by_name[name] = definition


def _statements(source: str) -> Iterator[Statement]:
    if len(source) > _MAX_CELL_CHARACTERS:
        return
    with warnings.catch_warnings(action="ignore"):  # Such as "\d" in a student's string.
        statements = split(source, lambda text: _MAGIC.sub(r"\1pass", text.lstrip("\n")))
    yield from statements
