"""One student's zips and file names, in a folder or a zip of each kind of download."""

import io
import os
import stat
import tempfile
import warnings
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hypothesis import strategies as st

from benchmarks.fuzz.classes import BYSTANDERS, RIGHT_CODE, RIGHT_NOTEBOOK, graded
from benchmarks.fuzz.texts import ODD, Damage, damaged, damages, runs_of

# How each download names a file, from its owner, their number, the attempt and its own name.
_LAYOUTS = [
    "{who}/{file}",
    "{who}{file}",
    "{who}_{late}{number}_{number}{attempt}_{file}",
    "{who}_{number}_assignsubmission_file_/{file}",
    "{who}_{number}_assignsubmission_file_{file}",
    "HW_{who}_attempt_2024-03-0{attempt}-10-00-00_{file}",
    "{number}-77 - {who} - Mar {attempt}, 2024 941 AM/{file}",
]
_WORDS = [
    *("A", "hw", "é", "e\u0301", ".", " ", "_", "-", " - ", "(1)", "-1", "*", "[", ":", "1234"),
    *("con", "_LATE_", "_assignsubmission_file_", "2024", "__MACOSX", "%s{0}", "seed.txt"),
    *("_attempt_2024-13-45-99-99-99", "1-2 - b - 2024 ", "pyvenv.cfg", "index.html"),
    *(odd for odd in ODD if odd != "\ud800"),
]
# Names in no encoding, that grow when they are normalised, or that patterns can split many ways.
_AWKWARD = ["\udce9", "\udce9" * 90, "\u0958" * 60, "x" * 200, "1-1 - " + "2024 - a_" * 20]
_FOLDERS = [*[""] * 8, "a/", "hw.ipynb/", "a.zip/", "a\\", "d/" * 49, ("x" * 249 + "/") * 16]
_ENDINGS = [".ipynb", ".ipynb", ".py", ".zip", ".ZIP", ".pdf", ".ipynb.txt", ".txt", ".rar", ""]
_CONTENTS = [RIGHT_NOTEBOOK, RIGHT_NOTEBOOK, RIGHT_CODE.encode(), b"import a, hw", b"", b"Rar!\0"]
_OUTSIDE = "OUTSIDE/"
_STRANGE_ENTRIES = [
    *("../a.py", "a/../../a.py", "..\\a.py", "C:a.py", f"{_OUTSIDE}a.py", ".", "a/.", "a/"),
    *("a_" * 30_000, "a_1_assignsubmission_file_" * 200, "1-1 - " + "- 2024 " * 900),
]

_words = st.one_of(st.just("a"), st.sampled_from(_AWKWARD), runs_of(_WORDS, 3))
_names = st.builds("{}{}{}".format, st.sampled_from(_FOLDERS), _words, st.sampled_from(_ENDINGS))


@dataclass(frozen=True)
class Entry:
    name: str
    content: "bytes | Zip"
    kind: int = stat.S_IFREG
    method: int = zipfile.ZIP_DEFLATED
    date: tuple[int, int, int, int, int, int] = (2024, 3, 1, 0, 0, 0)


@dataclass(frozen=True)
class Zip:
    entries: list[Entry]
    damage: Damage = ()


def _zips(contents: st.SearchStrategy[bytes | Zip]) -> st.SearchStrategy[Zip]:
    entries = st.builds(
        Entry,
        st.one_of(_names, st.just("hw.ipynb"), st.sampled_from(_STRANGE_ENTRIES)),
        contents,
        st.sampled_from([*[stat.S_IFREG] * 6, stat.S_IFLNK, stat.S_IFDIR, stat.S_IFIFO]),
        st.sampled_from([zipfile.ZIP_STORED, *[zipfile.ZIP_DEFLATED] * 5, zipfile.ZIP_BZIP2]),
        st.sampled_from([(2024, 3, 1, 0, 0, 0), (1980, 0, 0, 0, 0, 0), (2107, 15, 31, 31, 63, 62)]),
    )
    return st.builds(Zip, st.lists(entries, max_size=4), damages)


_archives = _zips(st.recursive(st.sampled_from(_CONTENTS), _zips, max_leaves=3))
_files = st.one_of(
    st.builds(Entry, _names, st.sampled_from(_CONTENTS)),
    st.just(Entry("hw.ipynb", RIGHT_NOTEBOOK)),
    st.builds(Entry, _words.map("{}.zip".format), _archives),
    st.builds(
        Entry, _names, _archives, st.sampled_from([stat.S_IFREG, stat.S_IFLNK, stat.S_IFIFO])
    ),
)
_owners = st.sampled_from([st.just("")] * 3 + [_words]).flatmap(lambda kind: kind)
inputs = st.tuples(
    st.sampled_from(_LAYOUTS),
    st.booleans(),
    st.lists(st.tuples(_owners, st.sampled_from([1, 1, 2]), _files), min_size=2, max_size=6),
)


def run(given: tuple[str, bool, list[tuple[str, int, Entry]]]) -> list[str]:
    layout, is_packed, files = given
    entries = [
        Entry(_named(layout, who, 4100 + n, 1, "hw.ipynb"), RIGHT_NOTEBOOK)
        for n, who in enumerate(BYSTANDERS)
    ]
    owners = [*dict.fromkeys(who for who, _, _ in files)]
    for who, attempt, file in files:
        name = _named(layout, f"s{who}", 5200 + owners.index(who), attempt, file.name)
        entries.append(Entry(name, file.content, file.kind))
    with tempfile.TemporaryDirectory() as folder:
        # Absolute names and links point here, so that a failed refusal harms nothing.
        (outside := Path(folder, "outside")).mkdir()
        source = Path(folder, "class.zip" if is_packed else "class")
        if is_packed:
            source.write_bytes(_bytes_of(Zip(entries), outside))
        for entry in () if is_packed else entries:
            with suppress(OSError, ValueError):  # No file can have that name.
                _create(source / entry.name, entry, outside)
        results = graded(source, Path(folder, "out"))
        assert not [*outside.iterdir()]
    fuzzed = (s for s in results.students if not any(name in s.student for name in BYSTANDERS))
    return [student.marks[0].status.value for student in fuzzed]


def _named(layout: str, who: str, number: int, attempt: int, file: str) -> str:
    late = "LATE_" * (attempt > 1)
    file = f".{file}" if layout == "{who}{file}" and who in BYSTANDERS else file
    return layout.format(who=who, number=number, attempt=attempt, file=file, late=late)


def _create(path: Path, entry: Entry, outside: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if entry.kind == stat.S_IFLNK:
        path.symlink_to(outside / "absent")
    elif entry.kind == stat.S_IFIFO:
        os.mkfifo(path)
    else:
        with path.open("xb") as file:
            file.write(_bytes_of(entry.content, outside))


def _bytes_of(content: bytes | Zip, outside: Path) -> bytes:
    if isinstance(content, bytes):
        return content
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive, warnings.catch_warnings(action="ignore"):
        for entry in content.entries:
            name = entry.name.replace(_OUTSIDE, f"{outside}/").encode(errors="replace").decode()
            info = zipfile.ZipInfo(name, entry.date)
            info.external_attr = (entry.kind | 0o644) << 16
            archive.writestr(info, _bytes_of(entry.content, outside), entry.method)
    return damaged(data.getvalue(), content.damage)
