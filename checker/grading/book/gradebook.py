"""The gradebook: one SQLite file, from which every report can be written again."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from checker.errors import UsageError
from checker.grading.book.records import Enrolment, Graded, Reported, Run, Work
from checker.grading.book.results import (
    GRADEBOOK_FILE,
    ClassResults,
    ManualMark,
    Move,
    StudentResult,
)
from checker.grading.book.tally import ByHand, tally
from checker.running.notebooks import Notebook

FORMAT = 1
_APPLICATION = int.from_bytes(b"chkr")
_PATIENCE_SECONDS = 60
_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE run (record TEXT NOT NULL);
CREATE TABLE roll (student TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE work (student TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE sources (student TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE attachments (student TEXT, question TEXT, name TEXT NOT NULL, content BLOB NOT NULL,
    PRIMARY KEY (student, question));
CREATE TABLE manual (student TEXT, question TEXT, record TEXT NOT NULL, submission TEXT NOT NULL,
    PRIMARY KEY (student, question));
CREATE TABLE reported (student TEXT PRIMARY KEY, record TEXT NOT NULL);
COMMIT;
"""


@contextmanager
def open_gradebook(out: Path, create: bool = False) -> Iterator["Gradebook"]:
    path = out / GRADEBOOK_FILE
    if not path.is_file():
        if not create:
            raise UsageError(f"There is no gradebook in {out}. `checker grade` makes one.")
        path.touch(mode=0o600)  # It holds the seed.
    with _explained(path):
        connection = sqlite3.connect(
            path, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
    with closing(connection):
        yield Gradebook(path, connection)


class Gradebook:
    """Each method is one transaction, and any thread may call it."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path = path
        self._connection = connection
        self._lock = threading.RLock()
        with _explained(path):
            if not self._value("SELECT count(*) FROM sqlite_master"):
                connection.executescript(_SCHEMA)
        if self._value("PRAGMA application_id") != _APPLICATION:
            raise UsageError(f"{path} is not a gradebook of ours.")
        if (version := self._value("PRAGMA user_version")) != FORMAT:
            raise UsageError(f"{path} has format {version}, which needs a newer checker.")

    @property
    def version(self) -> int:
        """Changes when another process writes."""
        return int(self._value("PRAGMA data_version"))

    @property
    def config(self) -> Path:
        return Path(self._finished_run().config)

    @property
    def courses(self) -> list[Path]:
        return [*map(Path, self._finished_run().courses)]

    def results(self) -> ClassResults:
        with self._transaction():
            found = self._finished_run(), self.roll(), self.work(), self._by_hand()
        return tally(*found)

    def result(self, student: str) -> StudentResult:
        with self._transaction():
            run = self._finished_run()
            if any(item.contest for item in run.scheme.items):  # A rank depends on everyone.
                return {result.student: result for result in self.results().students}[student]
            roll = {student: self._records("roll", Enrolment, student)[student]}
            return tally(run, roll, self.work(student), self._by_hand(student)).students[0]

    def sources(self, student: str) -> list[Notebook]:
        """The notebook that was graded, and then the scripts beside it."""
        return self._records("sources", list[Notebook], student).get(student, [])

    def attachment(self, student: str, question: str) -> tuple[str, bytes] | None:
        query = "SELECT name, content FROM attachments WHERE student = ? AND question = ?"
        return next(iter(self._rows(query, student, question)), None)

    def set_manual(self, students: Iterable[str], question: str, mark: ManualMark | None) -> None:
        keys = [(student, question) for student in students]
        with self._transaction("IMMEDIATE") as database:
            if mark is None:
                database.executemany("DELETE FROM manual WHERE student = ? AND question = ?", keys)
                return
            database.executemany(
                """REPLACE INTO manual VALUES (?1, ?2, ?3, coalesce(
                    (SELECT json_extract(record, '$.submission') FROM work WHERE student = ?1), ''
                ))""",
                [(*key, _json(mark)) for key in keys],
            )

    def last_run(self) -> Run | None:
        with _explained(self._path):
            rows = self._rows("SELECT record FROM run")
            return msgspec.json.decode(rows[0][0], type=Run) if rows else None

    def roll(self) -> dict[str, Enrolment]:
        return self._records("roll", Enrolment)

    def work(self, student: str | None = None) -> dict[str, Work]:
        return self._records("work", Work, student)

    def fingerprints(self) -> dict[str, str]:
        return dict(self._rows("SELECT student, fingerprint FROM work"))

    def seed(self) -> int | None:
        """The seed of the latest verdict."""
        latest = self._value("""
            SELECT json_extract(value, '$.basis.seed') FROM work, json_each(record, '$.judged')
            ORDER BY work.rowid DESC LIMIT 1""")
        return int(latest, 16) if latest else None

    def reported(self) -> dict[str, Reported]:
        return self._records("reported", Reported)

    def save(self, finished: Sequence[Graded]) -> None:
        with self._transaction("IMMEDIATE") as database:
            for graded in finished:
                who = graded.student
                work = (who, graded.fingerprint, _json(graded.work))
                database.execute("REPLACE INTO work VALUES (?, ?, ?)", work)
                database.execute("REPLACE INTO sources VALUES (?, ?)", (who, _json(graded.sources)))
                database.execute("DELETE FROM attachments WHERE student = ?", (who,))
                files = [(who, question, *file) for question, file in graded.attachments.items()]
                database.executemany("INSERT INTO attachments VALUES (?, ?, ?, ?)", files)

    def finish(self, run: Run, roll: Mapping[str, Enrolment]) -> None:
        """Students who have left the roll keep their work and manual marks, in case they return."""
        with self._transaction("IMMEDIATE") as database:
            database.execute("DELETE FROM run")
            database.execute("INSERT INTO run VALUES (?)", (_json(run),))
            self._fill("roll", roll)
            # Once a roster names a group's members, the marks that the group was given are theirs.
            members = [(who, its.identity.group) for who, its in roll.items()]
            members = [(who, group) for who, group in members if group and group not in roll]
            database.executemany(
                """INSERT OR IGNORE INTO manual
                SELECT ?, question, record, submission FROM manual WHERE student = ?""",
                members,
            )
            database.executemany("DELETE FROM manual WHERE student = ?2", members)

    def note_moves(self, moves: list[Move]) -> None:
        with self._transaction("IMMEDIATE") as database:
            run = replace(self._finished_run(), moves=moves)
            database.execute("UPDATE run SET record = ?", (_json(run),))

    def note_reported(self, reported: Mapping[str, Reported]) -> None:
        with self._transaction("IMMEDIATE"):
            self._fill("reported", reported)

    def _finished_run(self) -> Run:
        if run := self.last_run():
            return run
        raise UsageError(f"The grading in {self._path.parent} is not finished. Run it again.")

    def _by_hand(self, student: str | None = None) -> dict[tuple[str, str], ByHand]:
        rows = self._select("student, question, record, submission", "manual", student)
        return {
            (who, question): ByHand(msgspec.json.decode(record, type=ManualMark), submission)
            for who, question, record, submission in rows
        }

    def _records[Record](
        self, table: str, kind: type[Record], student: str | None = None
    ) -> dict[str, Record]:
        with _explained(self._path):
            rows = self._select("student, record", table, student)
            return {who: msgspec.json.decode(record, type=kind) for who, record in rows}

    def _select(self, columns: str, table: str, student: str | None) -> list[Any]:
        if student is None:
            return self._rows(f"SELECT {columns} FROM {table} ORDER BY rowid")
        return self._rows(f"SELECT {columns} FROM {table} WHERE student = ?", student)

    def _fill(self, table: str, records: Mapping[str, object]) -> None:
        self._connection.execute(f"DELETE FROM {table}")
        rows = [(student, _json(record)) for student, record in records.items()]
        self._connection.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)

    def _value(self, query: str) -> Any:
        return next((row[0] for row in self._rows(query)), None)

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._lock, _explained(self._path):
            return self._connection.execute(query, parameters).fetchall()

    @contextmanager
    def _transaction(self, kind: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        with self._lock, _explained(self._path):
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute(f"BEGIN {kind}")
            with self._connection:
                yield self._connection


def _json(record: object) -> str:
    try:
        return msgspec.json.encode(record).decode()
    except UnicodeEncodeError:  # Students' text and file names may hold halves of characters.
        text = json.dumps(msgspec.to_builtins(record), ensure_ascii=False)
        return text.encode(errors="replace").decode()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise UsageError(f"The gradebook {path} cannot be used: {error}.") from None
