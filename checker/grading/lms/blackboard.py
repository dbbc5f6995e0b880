"""Blackboard names each file `TITLE_USERNAME_attempt_TIME_ORIGINAL`, beside a receipt."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from pathlib import Path, PureWindowsPath

from checker.grading.intake.identity import LOGIN
from checker.grading.lms.work import Piece, name_of

_MAX_RECEIPT_BYTES = 1_000_000
_ENTRY = re.compile(
    r"(?P<attempt>(?P<owner>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<day>\d{4}-\d\d-\d\d)"
    r"-(?P<clock>\d\d-\d\d-\d\d))(?:\.txt|_(?P<file>.+))"
)


@dataclass(frozen=True)
class _Receipt:
    name: str = ""
    username: str = ""
    time: str = ""
    # The student's own file names, by the names in the download.
    originals: dict[str, str] = field(default_factory=dict)


def pieces_of(entries: Sequence[Path]) -> list[Piece]:
    named = {path: found for path in entries if (found := _ENTRY.fullmatch(name_of(path)))}
    receipts = {
        found["attempt"]: _receipt(path, found["owner"])
        for path, found in named.items()
        if not found["file"]
    }
    # Other languages have another word, which only a receipt shows to be Blackboard's.
    words = {"attempt"} | {found["word"] for found in named.values() if not found["file"]}
    named = {path: found for path, found in named.items() if found["word"] in words}
    titles = {
        found["owner"][: -len(receipt.username) - 1]
        for found in named.values()
        if (receipt := receipts.get(found["attempt"])) and receipt.username
    }
    # Without receipts, the title is what all the names begin with.
    words_by_place = zip(
        *(found["owner"].split("_")[:-1] for found in named.values()), strict=False
    )
    shared = "_".join(each[0] for each in takewhile(lambda each: len({*each}) == 1, words_by_place))
    return [
        _piece(path, found, receipts.get(found["attempt"], _Receipt()), [*sorted(titles), shared])
        for path, found in named.items()
    ]


def _piece(path: Path, found: re.Match[str], receipt: _Receipt, titles: list[str]) -> Piece:
    owner = found["owner"]
    title = next((t for t in titles if t and owner.startswith(f"{t}_")), owner.rpartition("_")[0])
    username = receipt.username or owner[len(title) + 1 :]
    # The time in the name is on the receipt's clock, whose zone ends its line.
    zone = re.search(r" (?![AP]M$)[A-Z]{2,5}$", receipt.time)
    stamp = f"{found['day']} {found['clock'].replace('-', ':')}{zone[0] if zone else ''}"
    return Piece(
        path,
        username,
        receipt.name,
        {LOGIN: username},
        file=receipt.originals.get(found[0], found["file"]) if found["file"] else "",
        attempt=f"{found['day']}-{found['clock']}",
        times=(receipt.time, stamp),
        assignment=owner[: -len(username) - 1],
    )


def _receipt(path: Path, owner: str) -> _Receipt:
    """Lines are known by their place, since their labels are translated."""
    lines: list[str] = []
    if path.is_file() and not path.is_symlink():
        with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = [line for line in file.read(_MAX_RECEIPT_BYTES).splitlines() if line.strip()]
    values = [line.partition(":")[2].strip() for line in lines]
    if len(values) < 3:
        return _Receipt()
    name, _, username = values[0].removesuffix(")").rpartition(" (")
    if not (name and owner.lower().endswith(f"_{username.lower()}")):
        # A group has a name, and no username.
        name, username = values[0], values[0] if owner.endswith(f"_{values[0]}") else ""
    # Students' comments are in the receipt too, so an original name is never taken as a path.
    originals = {
        stored: original
        for typed, stored in pairwise(values)
        if stored.startswith(owner) and (original := PureWindowsPath(typed).name.strip(". \0"))
        if len(original.encode()) < 250 and original.isprintable()
    }
    return _Receipt(name, username, values[2], originals)
