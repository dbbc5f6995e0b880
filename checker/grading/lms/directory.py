"""Finds a person by ids and name. Where several fit, it returns them all and never picks one."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import combinations_with_replacement

from checker.grading.intake.identity import ANONYMOUS, EMAIL, LMS_ID
from checker.grading.lms.people import Person

_MAX_WORDS = 12
# Shorter numbers in a file's name are as likely to count sheets or versions.
_MIN_BARE_ID = 3


class Evidence(IntEnum):
    NONE = 0
    # An id within a file's name, beside words that are not its owner's name.
    DOUBTFUL = 1
    NAME = 2
    ID_WITHOUT_ZEROS = 3
    ID = 4
    OWN_ID = 5


@dataclass(frozen=True)
class Found:
    people: list[Person] = field(default_factory=list)
    evidence: Evidence = Evidence.NONE

    @property
    def person(self) -> Person | None:
        return self.people[0] if len(self.people) == 1 else None


def words_of(name: str) -> list[str]:
    """Without accents and case, which file names and typed names often lose."""
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())[:_MAX_WORDS]


def squashed(name: str) -> str:
    return "".join(words_of(name))


def names_agree(one: str, other: str) -> bool:
    """Whether they could be one person's, allowing for middle names and short forms."""
    if not (one and other):
        return True
    shared = max(
        sum(len(word) for word in words_of(a) if word in squashed(b))
        for a, b in ((one, other), (other, one))
    )
    return 2 * shared >= min(len(squashed(one)), len(squashed(other)))


class Directory:
    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.people: list[Person] = []
        self._by_id: dict[str, list[Person]] = {}
        self._by_number: dict[str, list[Person]] = {}
        self._by_name: dict[str, list[Person]] = {}
        self._by_group: dict[str, list[Person]] = {}
        for person in people:
            self.add(person)

    def add(self, person: Person, aliases: Iterable[str] = ()) -> None:
        self.people.append(person)
        mailbox = person.ids.get(EMAIL, "").partition("@")[0]
        ids = {value.casefold() for value in (*person.ids.values(), mailbox, *aliases) if value}
        words = words_of(person.name)
        for index, keys in (
            (self._by_id, ids),
            (self._by_number, {value.lstrip("0") for value in ids if value.isdecimal()}),
            # The last name may come first.
            (self._by_name, {"".join(words[n:] + words[:n]) for n in range(len(words))}),
            (self._by_group, {*map(squashed, person.groups)} - {""}),
        ):
            for key in keys:
                index.setdefault(key, []).append(person)

    def members(self, group: str) -> list[Person]:
        """Canvas drops a name's spaces, which cannot tell `Team 1.1` from `Team 11`."""
        spellings: dict[tuple[str, ...], list[Person]] = {}
        for person in self._by_group.get(key := squashed(group), []):
            for words in {tuple(words_of(each)) for each in person.groups if squashed(each) == key}:
                spellings.setdefault(words, []).append(person)
        if len(spellings) == 1:
            return next(iter(spellings.values()))
        return spellings.get(tuple(words_of(group)), [])

    def named(self, name: str) -> list[Person]:
        return self._by_name.get(squashed(name), [])

    def with_id(self, value: str) -> list[Person]:
        return self._by_id.get(value.casefold(), [])

    def find(self, ids: Mapping[str, str], name: str) -> Found:
        """For a row of a table, or a name that an LMS wrote."""
        for kind, value in ids.items():
            same = [p for p in self.with_id(value) if _same(p.ids.get(kind, ""), value)]
            if same and (kind == LMS_ID or (same := self._fitting(same, name))):
                return Found(same, Evidence.OWN_ID)
        for kind, value in ids.items():
            # The LMS's own numbers are nobody's student number, unless the name bears it out.
            others = [p for p in self.with_id(value) if kind != LMS_ID or (name and p.name)]
            if others := self._fitting(others, name):
                return Found(others, Evidence.ID)
        for kind, value in ids.items():
            if kind != LMS_ID and (near := self._fitting(self.without_zeros(value), name)):
                return Found(near, Evidence.ID_WITHOUT_ZEROS)
        # Someone with another id of the same kind is a namesake.
        people = [p for p in self.named(name) if not ids.keys() & p.ids.keys() - {ANONYMOUS}]
        return Found(people, Evidence.NAME if people else Evidence.NONE)

    def search(self, text: str) -> Found:
        """For a name that someone typed, such as `0042_First_Last` or `hw3 username`."""
        if people := self.with_id(text):
            return Found(people, Evidence.ID)
        if people := self.named(text):
            return Found(people, Evidence.NAME)
        words = [*re.finditer(r"[^\W_]+", text)][:_MAX_WORDS]
        spans = [(a.start(), b.end()) for a, b in combinations_with_replacement(words, 2)]
        by_name = _longest({span: self.named(text[slice(*span)]) for span in spans})
        named = _distinct(by_name.values())
        for evidence, index in (
            (Evidence.ID, self.with_id),
            (Evidence.ID_WITHOUT_ZEROS, self.without_zeros),
        ):
            hits = _longest({span: index(text[slice(*span)]) for span in spans})
            if both := [person for person in _distinct(hits.values()) if person in named]:
                return Found(both, evidence)
            # A username that is only part of somebody's name is no evidence.
            hits = {
                (start, end): people
                for (start, end), people in hits.items()
                if end - start >= _MIN_BARE_ID and not any(a <= start < b for a, b in by_name)
            }
            if len(people := _distinct([*hits.values(), named])) > 1 and hits:
                return Found(people, Evidence.DOUBTFUL)
            for start, end in hits:
                rest = [word for word in words_of(f"{text[:start]} {text[end:]}") if word.isalpha()]
                fits = len(rest) < 2 or names_agree(" ".join(rest), people[0].name)
                return Found(people, evidence if fits else Evidence.DOUBTFUL)
        return Found(named, Evidence.NAME if named else Evidence.NONE)

    def without_zeros(self, value: str) -> list[Person]:
        """A spreadsheet turns 0042 into 42."""
        return self._by_number.get(value.lstrip("0"), []) if value.isdecimal() else []

    def _fitting(self, people: list[Person], name: str) -> list[Person]:
        if people and (namesakes := self.named(name)):
            return [person for person in people if person in namesakes or not person.name]
        return [person for person in people if names_agree(name, person.name)]


def _same(one: str, other: str) -> bool:
    return one.casefold() == other.casefold()


def _longest(hits: dict[tuple[int, int], list[Person]]) -> dict[tuple[int, int], list[Person]]:
    spans = [span for span, people in hits.items() if people]
    return {
        span: hits[span]
        for span in spans
        if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in spans)
    }


def _distinct(lists: Iterable[list[Person]]) -> list[Person]:
    return [*dict.fromkeys(person for people in lists for person in people)]
