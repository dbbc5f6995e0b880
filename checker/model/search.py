"""Finds exercises by topic. It reads their files as text, and imports none."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from checker.errors import CourseError
from checker.model.course import Exercise

TOPICS_FILE = "topics.toml"
_STATEMENT = re.compile(r'(?:\A|^@part\b).*?"""(.*?)"""', re.MULTILINE | re.DOTALL)
_WORD = re.compile(r"[^\W_]+")
_ID = re.compile(r"(?:[a-z]+-)?\d+(?:\.\d*)?")
# "K-means" and "chapter 7" are each one thing.
_UNIT = re.compile(r"[a-z] \S+|\S+ \d+\b|\S+")
_FILLERS = {"a", "an", "and", "for", "in", "of", "on", "the", "to", "with"}
_ENDINGS = (
    (re.compile(r"(?<=..[iy])z(?=e|ing|ation)"), "s"),
    (re.compile(r"(?<=...)our"), "or"),
    (re.compile(r"(?<=...)(ices|ixes|ix|ex)$"), "ix"),
    (re.compile(r"(?<=..)ies$"), "y"),
    (re.compile(r"(?<=ss)es$|(?<=..[^su])s$"), ""),
    (re.compile(r"(?<=....)(ation|ing|ed|e)$"), ""),
    (re.compile(r"ll$"), "l"),
)
# Shorter words, such as EM and mean, must match whole.
_MIN_PREFIX = 5
_MISSPELT = 0.8


@dataclass(frozen=True)
class _Topics:
    by_pattern: dict[str, str]
    synonyms: list[list[str]]


def search(exercises: Sequence[Exercise], query: Sequence[str]) -> list[Exercise]:
    """Those that match every word: first by name, then by topic, and last by statement."""
    terms = " ".join(query).lower().split()
    named = [exercise for exercise in exercises if exercise.id in terms]
    if named and len(named) == len(terms):
        return named
    for term in [term for term in terms if _ID.fullmatch(term) and not term.isdigit()]:
        pattern = re.compile(rf"(?:^|-){re.escape(term.rstrip('.'))}(?!\d)")
        exercises = [exercise for exercise in exercises if pattern.search(exercise.id)]
        terms.remove(term)
    if not terms:
        return list(exercises)
    topics = {root: _read_topics(root) for root in {exercise.root for exercise in exercises}}
    fields = {exercise: _fields(exercise, topics[exercise.root]) for exercise in exercises}
    known = set(" ".join(text for texts in fields.values() for text in texts).split())
    words = [_respelt(word, known) for word in _stems(" ".join(terms)).split()]
    phrase = f" {' '.join(words)}"
    wanted = [
        f" {unit}" + " " * (len(unit.split()[-1]) < _MIN_PREFIX) for unit in _UNIT.findall(phrase)
    ]
    ranks = {}
    for exercise, texts in fields.items():
        places = [next((n for n, text in enumerate(texts) if w in text), None) for w in wanted]
        if wanted and None not in places:
            is_scattered = not any(phrase in text for text in texts)
            ranks[exercise] = is_scattered, sum(filter(None, places))
    return sorted(ranks, key=ranks.__getitem__)


def _fields(exercise: Exercise, topics: _Topics) -> list[str]:
    source = exercise.path.read_text(encoding="utf-8-sig", errors="replace")
    texts = (
        [exercise.id, exercise.title, *exercise.part_names, *exercise.contest_names],
        [text for pattern, text in topics.by_pattern.items() if fnmatchcase(exercise.id, pattern)],
        _STATEMENT.findall(source),
    )
    return [_with_synonyms(_stems(" ".join(text)), topics.synonyms) for text in texts]


def _with_synonyms(text: str, synonyms: list[list[str]]) -> str:
    found = (names for names in synonyms if any(map(text.__contains__, names)))
    return text + "".join(name for names in found for name in names)


def _stems(text: str) -> str:
    """With a space on each side of each word."""
    words = _WORD.findall(text.lower())
    return f" {' '.join(_stem(word) for word in words if word not in _FILLERS)} "


@cache
def _stem(word: str) -> str:
    word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    for ending, replacement in _ENDINGS if len(word) > 2 else ():
        word = ending.sub(replacement, word)
    return word


def _respelt(word: str, known: set[str]) -> str:
    if len(word) < _MIN_PREFIX or any(other.startswith(word) for other in known):
        return word
    return next(iter(get_close_matches(word, sorted(known), n=1, cutoff=_MISSPELT)), word)


def _read_topics(root: Path) -> _Topics:
    path = root / "exercises" / TOPICS_FILE
    if not path.is_file():
        return _Topics({}, [])
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise CourseError(f"{path}: {error}.") from None
    match document.get("topics", {}), document.get("synonyms", []):
        case dict(topics), list(synonyms) if all(isinstance(names, list) for names in synonyms):
            return _Topics(
                {pattern: str(text) for pattern, text in topics.items()},
                [[_stems(str(name)) for name in names] for names in synonyms],
            )
    raise CourseError(f"{path} needs a table `topics`, and `synonyms` as a list of lists.")
