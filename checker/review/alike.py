"""Searches a gradebook for alike submissions, and lays a pair side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from checker.grading.book.gradebook import Gradebook
from checker.grading.config.scheme import Kind
from checker.review.definitions import Definition, Definitions
from checker.review.fingerprints import Prints, prints_by_part, prints_of
from checker.review.highlighting import Listing, listing_of
from checker.review.likeness import Pair, Work, alike_pairs, rings
from checker.review.published import Published, published_code


@dataclass(frozen=True)
class Findings:
    rings: list[list[Pair]]
    published: Published
    # Members of a group hand-in are compared as one: the first of them stands for all.
    teams: dict[str, list[str]]

    @property
    def pairs(self) -> list[Pair]:
        return [pair for ring in self.rings for pair in ring]


@dataclass(frozen=True)
class Sides:
    part: str
    share: float
    listings: list[list[Listing]]


def search(book: Gradebook) -> Findings:
    results = book.results()
    parts = [item.name for item in results.scheme.of_kind(Kind.PART)]
    published = published_code(results.scheme, book.config, book.courses)
    given = published.handed_out_prints()
    by_hand_in: dict[object, list[str]] = {}
    for result in results.students:
        if result.handed_in:
            hand_in = result.identity.group or (result.student,)
            by_hand_in.setdefault(hand_in, []).append(result.student)
    teams = {members[0]: members for members in by_hand_in.values()}

    def work_of(student: str) -> Work:
        found = prints_by_part(Definitions(book.sources(student)), parts)
        return {part: frozenset(prints.keys() - given) for part, prints in found.items()}

    solutions = {}
    for part, script in published.solutions.items():
        code = Definitions([script])
        solutions[part] = frozenset(_answer_prints(code, part, parts).keys() - given)
    pairs = alike_pairs({student: work_of(student) for student in teams}, solutions)
    return Findings(rings(pairs), published, {k: v for k, v in teams.items() if len(v) > 1})


def side_by_side(
    book: Gradebook, pair: Pair, parts: Sequence[str], published: Published
) -> list[Sides]:
    first = Definitions(book.sources(pair.first))
    second = Definitions(book.sources(pair.second)) if pair.second else None
    given = published.handed_out_prints()
    compared = []
    for part, share in pair.shares.items():
        both = first, second or Definitions([published.solutions[part]])
        prints = [_answer_prints(code, part, parts) for code in both]
        common = (prints[0].keys() & prints[1].keys()) - given
        listings = [
            [listing_of(each, _lines(its, common, each)) for each in code.answer_to(part, parts)]
            for code, its in zip(both, prints, strict=True)
        ]
        compared.append(Sides(part, share, listings))
    return compared


def _answer_prints(code: Definitions, part: str, parts: Sequence[str]) -> Prints:
    return prints_of(code.answer_to(part, parts), code)


def _lines(prints: Prints, common: set[int], definition: Definition) -> set[int]:
    """Those on which most of the code is common to both."""
    balance = Counter[int]()
    for each, places in prints.items():
        for line in (line for owner, line in places if owner is definition):
            balance[line] += 1 if each in common else -1
    return {line for line, lead in balance.items() if lead > 0}
