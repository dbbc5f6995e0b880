"""An input of any size for each size limit that the docs state. The figures are the docs' own."""

import json
import os
import struct
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from checker.errors import UsageError
from checker.grading.config.assignment import read_assignment
from checker.grading.config.scheme import Item, Kind
from checker.grading.grader import _attachment
from checker.grading.intake.archives import Room, unpack
from checker.grading.intake.roll import HandIn, Roll
from checker.grading.intake.submission import Submission, open_submission
from checker.grading.intake.tables import read_table
from checker.running.advice import advise
from checker.running.notebooks import Unreadable, read_notebook
from checker.runtime.plain import TooLarge, plain
from checker.runtime.wire import decode, encode

MB = 2**20
# Reads an input that has been made, and gives the words of the refusal, if there is one.
Trial = Callable[[], str]


@dataclass(frozen=True)
class Limit:
    size: int
    far_past: int
    # What the refusal must say.
    cause: str
    make: Callable[[Path, int], Trial]


def _refusal(read: Callable[..., object], *arguments: Any) -> str:
    try:
        read(*arguments)
    except (Unreadable, UsageError, TooLarge) as refusal:
        return str(refusal)
    return ""


def _sparse(path: Path, size: int) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.truncate(path, size)
    return path


def _notebook(folder: Path, text: str) -> Trial:
    (folder / "a.ipynb").write_text(text)
    return partial(_refusal, read_notebook, folder / "a.ipynb")


def _notebook_bytes(folder: Path, size: int) -> Trial:
    if size > 200 * MB:
        return partial(_refusal, read_notebook, _sparse(folder / "a.ipynb", size))
    text = '{"cells": [{"source": "x", "outputs": [%s0]}]}' % ("0.5," * (size // 4 - 20))
    return _notebook(folder, text.ljust(size))


def _cells(folder: Path, count: int, source: str = "x") -> Trial:
    return _notebook(folder, json.dumps({"cells": [{"source": source}] * count}))


def _items(folder: Path, count: int) -> Trial:
    return _notebook(folder, '{"cells":[{"source":[%s""]}]}' % ('"",' * (count - 4)))


def _submission(folder: Path) -> Trial:
    _cells(folder, 1)
    hand_in, spare = HandIn("a", [folder]), folder.with_name(f"{folder.name}-spare")
    return lambda: " ".join(open_submission(hand_in, Roll(), [], spare).notes)


def _files(folder: Path, count: int, size: int = 0) -> Path:
    for number in range(count):
        _sparse(folder / f"data/{number}", size)
    return folder


def _deep(folder: Path, depth: int) -> Trial:
    _sparse(folder / ("d/" * (depth - 1)) / "file", 0)
    return _submission(folder)


def _data(folder: Path) -> Trial:
    (folder / "grading.yml").write_text("exercises: {prml-10.38: 1}\ndata: [data]")
    return partial(_refusal, read_assignment, folder / "grading.yml")


def _to_mark(folder: Path, size: int) -> Trial:
    submission = Submission(files={"a.pdf": _sparse(folder / "a.pdf", size)})
    item = Item(Kind.MANUAL, "essay", 1, file="a.pdf")
    return lambda: "" if _attachment(item, submission) else " ".join(submission.notes)


def _unpacking(archive: Path) -> Trial:
    def trial() -> str:
        try:
            refusals = unpack(archive, archive.with_suffix(""), Room.for_class(archive))
        except Unreadable as refusal:
            return str(refusal)
        return " ".join(refusal.sentence for refusal in refusals)

    return trial


def _entries(folder: Path, count: int) -> Trial:
    """One empty file, listed that often."""
    with zipfile.ZipFile(path := folder / "a.zip", "w") as archive:
        archive.writestr("a", "")
    data = path.read_bytes()
    start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    index = data[start:end] * count
    ending = data[end : end + 12] + struct.pack("<I", len(index)) + data[end + 16 :]
    path.write_bytes(data[:start] + index + ending)
    return _unpacking(path)


def _declaring(folder: Path, size: int, most: int) -> Trial:
    """Entries of zeros. Past the first 600 MB, only the index says that they are there."""
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for start in range(0, size, most):
            share = min(most, size - start)
            archive.writestr(str(start), bytes(share if start + share < 600 * MB else 0))
            archive.getinfo(str(start)).file_size = share
    return _unpacking(folder / "a.zip")


def _zips(folder: Path, count: int) -> Trial:
    for number in range(count):
        zipfile.ZipFile(folder / f"{number}.zip", "w").close()
    return _submission(folder)


def _nested_zips(folder: Path, depth: int) -> Trial:
    inside = b""
    for level in range(depth):
        with zipfile.ZipFile(folder / "a.zip", "w") as archive:
            archive.writestr("a.zip" if level else "a", inside)
        inside = (folder / "a.zip").read_bytes()
    return _submission(folder)


def _table(folder: Path, text: str) -> Trial:
    (folder / "a.csv").write_text(text)
    return partial(_refusal, read_table, folder / "a.csv", ["id"])


def _table_bytes(folder: Path, size: int) -> Trial:
    if size > 20 * 10**6:
        return partial(_refusal, read_table, _sparse(folder / "a.csv", size), ["id"])
    return _table(folder, ("id,name\n" + f"1,{'a' * 197}\n" * (size // 200))[:size])


def _answer(value: object) -> Trial:
    return partial(_refusal, lambda: decode(json.loads(json.dumps(encode(plain(value))))))


def _text(_: Path, length: int) -> Trial:
    step = "Let $a$ be real. $$(a+1)^2 = a^2 + 2a + 1$$\n"
    text = (step * (length // len(step))).ljust(length)
    return lambda: advise([("cell 1", text)]).excuse


LIMITS = {
    "bytes of a notebook": Limit(200 * MB, 10**12, "larger than 200 MB", _notebook_bytes),
    "code cells": Limit(10_000, 2_000_000, "10,000 cells", _cells),
    "characters of code": Limit(
        10**7, 15 * 10**7, "10,000,000 characters", lambda at, n: _cells(at, 1, "x" * n)
    ),
    "items of a notebook": Limit(5 * 10**6, 6 * 10**7, "5,000,000 lines", _items),
    "files copied": Limit(2000, 60_000, "too many", lambda at, n: _submission(_files(at, n))),
    "bytes copied": Limit(
        200 * MB, 10**12, "too large", lambda at, n: _submission(_files(at, 1, n))
    ),
    "depth of folders": Limit(50, 700, "too deep", _deep),
    "files of data": Limit(2000, 60_000, "2,000 files", lambda at, n: _data(_files(at, n))),
    "bytes of data": Limit(1000 * MB, 10**12, "1,000 MB", lambda at, n: _data(_files(at, 1, n))),
    "bytes to mark by hand": Limit(50 * MB, 10**12, "too large", _to_mark),
    "entries of a zip": Limit(100_000, 4_000_000, "100,000 entries", _entries),
    "bytes of an entry": Limit(200 * MB, 10**12, "too much", partial(_declaring, most=10**12)),
    "bytes unpacked": Limit(500 * MB, 10**12, "too much", partial(_declaring, most=100 * MB)),
    "zips": Limit(200, 10_000, "only 200 zips", _zips),
    "zips within zips": Limit(5, 500, "at most 5 within", _nested_zips),
    "bytes of a table": Limit(20 * 10**6, 10**12, "larger than 20 MB", _table_bytes),
    "rows of a table": Limit(
        200_000, 9_000_000, "200,000 rows", lambda at, n: _table(at, "id\n" + "1\n" * (n - 1))
    ),
    "entries of an answer": Limit(
        10**6, 10**12, "1,000,000 array", lambda _, n: _answer(np.broadcast_to(0.5, n))
    ),
    "items of an answer": Limit(
        200_000, 10**12, "200,000 items", lambda _, n: _answer(repeat(0.5, n - 1))
    ),
    "levels of an answer": Limit(
        32, 10**5, "32 levels", lambda _, n: _answer(reduce(lambda v, _: [v], range(n), object()))
    ),
    "characters audited": Limit(200_000, 10**8, "over 200,000 characters", _text),
}
