"""Reads the code out of a notebook or a script. It runs and parses none of it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import decode_source
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from checker.running.limits import MEGABYTE

MAX_FILE_BYTES = 200 * MEGABYTE
MAX_CODE_CHARACTERS = 10_000_000
MAX_CELLS = 10_000
MAX_ITEMS = 5_000_000

# Slow to import, and so worth importing once for the whole class.
_PRELOADABLE = (
    *("numpy.random", "numpy.testing", "scipy.linalg", "scipy.special", "scipy.stats"),
    *("scipy.integrate", "scipy.optimize", "sympy", "matplotlib.pyplot", "pandas", "networkx"),
)
_IMPORT = re.compile(
    r"^[ \t]*(?:lazy[ \t]+)?(?:from[ \t]+([\w.]{1,200})[ \t]+)?import[ \t]+([^#\n]+)", re.M
)
_NEXT_STATEMENT = re.compile(r"^[^\s)#]", re.MULTILINE)
_RETURN = re.compile(r"\breturn\b[ \t]*(?!None\b|\.\.\.)[^\s#]")
_FUNCTION = re.compile(r"^def[ \t]+(\w{1,100})", re.MULTILINE)
_MAX_BINDINGS = 20
_MAX_NAMES = 10_000
_ATTACHED = re.compile(r'attachment:((?:[^()"\n]|\(\d+\)){1,255})(?<! )')
_MAX_IMAGE_CHARACTERS = 15 * MEGABYTE
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
# Python takes these as a script's encoding, but they are for host names and take quadratic time.
_HOST_NAME_CODING = re.compile(rb"coding[:=][ \t]*[-_.]*(?:punycode|idna)", re.IGNORECASE)
_CONFLICT = re.compile(rb"^<{7}[ \r\n]", re.MULTILINE)
_SIGNATURES = {b"%pdf": "a PDF", b"<": "a web page", b"pk\x03": "a zip or Word file"}
_TOO_MUCH_CODE = f"has more than {MAX_CELLS:,} cells or {MAX_CODE_CHARACTERS:,} characters of code"


class Unreadable(Exception):
    """The text completes "the file …"."""


@dataclass(frozen=True)
class Cell:
    label: str
    source: str


@dataclass(frozen=True)
class Notebook:
    name: str
    code: list[Cell]
    text: list[Cell]

    @property
    def is_script(self) -> bool:
        return self.name.lower().endswith(".py")

    def imported_modules(self) -> set[str]:
        lines = (line.groups("") for cell in self.code for line in _IMPORT.finditer(cell.source))
        listed = ((package, name) for package, names in lines for name in names.split(","))
        modules = set()
        for package, name in islice(listed, _MAX_NAMES):
            modules.add(package)
            for word in name.strip("( ").split(maxsplit=1)[:1]:
                modules.add(f"{package}.{word}" if package else word)
        return modules - {""}

    def attempts(self, part: str) -> bool:
        """Whether the code binds that name to something other than a stub."""
        binding = re.compile(rf"^[ \t]*(?:def[ \t]+{part}[ \t]*[(\[]|{part}[ \t]*=)", re.MULTILINE)
        for source in (cell.source for cell in self.code if part in cell.source):
            for start in islice(binding.finditer(source), _MAX_BINDINGS):
                end = _NEXT_STATEMENT.search(source, start.end())
                body = source[start.end() : end and end.start()]
                gives_something = start[0].endswith("=") or _RETURN.search(body)
                if gives_something and "NotImplementedError" not in body:
                    return True
        return False

    def function_names(self) -> set[str]:
        names = (found[1] for cell in self.code for found in _FUNCTION.finditer(cell.source))
        return set(islice(names, _MAX_NAMES))

    def slow_imports(self) -> list[str]:
        imported = self.imported_modules()
        return [module for module in _PRELOADABLE if module in imported or module == "numpy.random"]


def read_notebook(path: Path) -> Notebook:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"is larger than {MAX_FILE_BYTES // MEGABYTE} MB")
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}") from None
    if not data or data.isspace():
        raise Unreadable("is empty")
    is_script = path.suffix.lower() == ".py" and not data.lstrip().startswith(b"{")
    try:
        if is_script:
            notebook = Notebook(path.name, [Cell(path.name, _script(data))], [])
        else:
            notebook = _from_json(path.name, _document(data))
    except (ValueError, SyntaxError, LookupError, RecursionError) as error:
        raise Unreadable(_diagnosis(data, error)) from None
    size = sum(len(cell.source) for cell in notebook.code)
    if size > MAX_CODE_CHARACTERS or len(notebook.code) > MAX_CELLS:
        raise Unreadable(_TOO_MUCH_CODE)
    return notebook


def _script(data: bytes) -> str:
    if _HOST_NAME_CODING.search(b"".join(data.split(b"\n", 2)[:2])):
        raise LookupError
    return _whole(decode_source(data))


class _BareCell(msgspec.Struct, omit_defaults=True):
    cell_type: msgspec.Raw = msgspec.Raw()
    source: msgspec.Raw = msgspec.Raw()
    input: msgspec.Raw = msgspec.Raw()
    attachments: msgspec.Raw = msgspec.Raw()


class _BareNotebook(msgspec.Struct):
    cells: list[_BareCell]


def _document(data: bytes) -> Any:
    """An item of two bytes takes a hundred in memory, so a large file first loses its outputs."""
    if len(data) > MAX_ITEMS >= data.count(b"{"):
        with suppress(msgspec.DecodeError):
            data = msgspec.json.encode(msgspec.json.decode(data, type=_BareNotebook))
    if len(data) > MAX_ITEMS and _count_items(data) > MAX_ITEMS:
        raise Unreadable(f"has more than {MAX_ITEMS:,} lines and other items")
    return json.loads(data, strict=False)


def _count_items(data: bytes) -> int:
    """At least as many as there are, since those in strings count too."""
    return sum(map(data.count, (b",", b"[", b"{")))


def _whole(text: str) -> str:
    """Half a character can be neither compiled, stored nor printed."""
    return text if text.isascii() else _HALF_A_CHARACTER.sub("\ufffd", text)


def _from_json(name: str, document: Any) -> Notebook:
    """Metadata is never looked at, so that damage to it costs nothing."""
    match document:
        case {"cells": list(cells)}:
            pass
        case {"worksheets": [{"cells": list(cells)}, *_]}:  # nbformat 3
            pass
        case _:
            raise Unreadable("is JSON, but not a notebook")
    if len(cells) > 10 * MAX_CELLS:  # Of any kind.
        raise Unreadable(_TOO_MUCH_CODE)
    notebook = Notebook(name, [], [])
    for number, cell in enumerate(cells, start=1):
        source = cell.get("source", cell.get("input")) if isinstance(cell, dict) else None
        if isinstance(source, list):
            source = _joined([line for line in source if isinstance(line, str)], document)
        if isinstance(source, str):
            is_code = cell.get("cell_type", "code") == "code"
            source = source.replace("\r\n", "\n").replace("\r", "\n")
            source = _whole(source if is_code else _with_images(source, cell.get("attachments")))
            (notebook.code if is_code else notebook.text).append(Cell(f"cell {number}", source))
    return notebook


def _with_images(text: str, attachments: Any) -> str:
    """A photograph of a derivation is kept for whoever marks it, where it is first shown."""
    unused = dict(attachments) if isinstance(attachments, dict) else {}

    def inlined(link: re.Match[str]) -> str:
        bundle = unused.pop(link[1], None) or unused.pop(unquote(link[1]), None)
        for kind, data in bundle.items() if isinstance(bundle, dict) else ():
            encoded = "".join(map(str, data)) if isinstance(data, list) else str(data)
            if re.fullmatch(r"image/\w+", kind) and len(encoded) <= _MAX_IMAGE_CHARACTERS:
                return f"data:{kind};base64,{''.join(encoded.split())}"
        return link[0]

    return _ATTACHED.sub(inlined, text) if unused else text


def _joined(lines: list[str], document: dict[str, Any]) -> str:
    # The oldest notebooks store lines without their endings.
    has_endings = "cells" in document or not lines or lines[0].endswith(("\n", "\r"))
    return ("" if has_endings else "\n").join(lines)


def _diagnosis(data: bytes, error: Exception) -> str:
    if _CONFLICT.search(data):
        return "has unresolved merge-conflict markers"
    for signature, kind in _SIGNATURES.items():
        if data[:1024].lstrip().lower().startswith(signature):
            return f"is {kind}, not a notebook"
    if isinstance(error, json.JSONDecodeError):
        return f"is cut short or damaged: its JSON breaks at line {error.lineno}"
    return "is nested too deeply" if isinstance(error, RecursionError) else "is not UTF-8 text"
