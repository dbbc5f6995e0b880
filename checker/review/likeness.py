"""Finds the pairs of submissions that share more rare code than chance explains."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

# The fingerprints of a submission's answer to each part.
Work = Mapping[str, frozenset[int]]

# Amounts are counts of fingerprints, weighed by rarity. Each one of the smaller answer that the
# other lacks cancels two that they share.
_COST_OF_A_DIFFERENCE = 2
# So much of a matching answer is put down to the formula itself: less, if most answers match.
_NATURAL, _NATURAL_IF_MOST_MATCH = 14, 3
_MOST = 0.7
# What is left, over all parts, must reach this. A larger class has more pairs to be unlucky.
_ENOUGH, _ENOUGH_PER_LOG_SIZE = 12, 2
# That many students copy the published solution does not make it innocent.
_LEAST_WEIGHT_OF_A_SOLUTION = 0.6
# These bound the comparisons for each student, whatever the size of the class.
_PROBES, _NEIGHBOURS, _CANDIDATES = 16, 6, 12
_EMPTY = frozenset[int]()


@dataclass(frozen=True)
class Pair:
    """With no `second`, the likeness is to the published solutions."""

    first: str
    second: str | None
    evidence: float
    # The share of each matching answer that the two have in common.
    shares: dict[str, float]


def alike_pairs(works: Mapping[str, Work], solutions: Work) -> list[Pair]:
    """Strongest first. Code that many share gives a chain of pairs, and not every pair."""
    index = _Index(works, solutions)
    enough = _ENOUGH + _ENOUGH_PER_LOG_SIZE * math.log(max(len(works), 1))
    published = {student: index.against_solutions(student) for student in works}
    found = [pair for pair in published.values() if pair.evidence >= enough]
    explained = {pair.first: pair.shares.keys() for pair in found}
    for first, second in sorted({pair for student in works for pair in index.candidates(student)}):
        both_copied = explained.get(first, set[str]()) & explained.get(second, set[str]())
        if (pair := index.compare(first, second, both_copied)).evidence >= enough:
            found.append(pair)
    return sorted(found, key=lambda pair: -pair.evidence)


def rings(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """The strongest pairs that link each set of alike submissions, set by set."""
    from scipy.cluster.hierarchy import DisjointSet

    sets = DisjointSet(name for pair in pairs for name in (pair.first, pair.second))
    links = [pair for pair in pairs if sets.merge(pair.first, pair.second)]
    by_set = defaultdict(list)
    for pair in links:
        by_set[sets[pair.first]].append(pair)
    return list(by_set.values())


class _Index:
    def __init__(self, works: Mapping[str, Work], solutions: Work) -> None:
        self._works = works
        self._solutions = solutions
        self._holders: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._places: dict[str, dict[str, dict[int, int]]] = defaultdict(dict)
        for student, work in works.items():
            for part, prints in work.items():
                holders = self._holders[part]
                self._places[student][part] = {each: len(holders[each]) for each in prints}
                for each in prints:
                    holders[each].append(student)
        self._weights = {
            part: {each: _rarity(len(who) - 2, len(works)) for each, who in holders.items()}
            for part, holders in self._holders.items()
        }
        self._masses = {
            (student, part): sum(map(self._weights[part].__getitem__, prints))
            for student, work in works.items()
            for part, prints in work.items()
        }

    def candidates(self, student: str) -> Iterator[tuple[str, str]]:
        """Those who most often hold the student's rarest shared fingerprints."""
        votes: dict[str, float] = defaultdict(float)
        for part, places in self._places[student].items():
            holders = self._holders[part]
            shared = sorted((len(holders[each]), each) for each in places if len(holders[each]) > 1)
            for count, each in shared[:_PROBES]:
                nearby = slice(max(0, places[each] - _NEIGHBOURS), places[each] + _NEIGHBOURS + 1)
                for other in holders[each][nearby]:
                    votes[other] += 1 / count
        votes.pop(student, None)
        for other in sorted(votes, key=votes.__getitem__, reverse=True)[:_CANDIDATES]:
            yield min(student, other), max(student, other)

    def compare(self, first: str, second: str, skipped: set[str]) -> Pair:
        overlaps = {}
        for part, prints in self._works[first].items():
            if part not in skipped and part in self._works[second]:
                both = prints & self._works[second][part]
                smaller = min(self._masses[first, part], self._masses[second, part])
                overlaps[part] = sum(map(self._weights[part].__getitem__, both)), smaller
        return _pair(first, second, overlaps)

    def against_solutions(self, student: str) -> Pair:
        overlaps = {}
        for part, prints in self._works[student].items():
            solution, weights = self._solutions.get(part, _EMPTY), self._weights[part]
            both, ours, theirs = (
                sum(max(weights.get(each, 1), _LEAST_WEIGHT_OF_A_SOLUTION) for each in chosen)
                for chosen in (prints & solution, prints, solution)
            )
            overlaps[part] = both, min(ours, theirs)
        return _pair(student, None, overlaps)


def _rarity(other_holders: int, class_size: int) -> float:
    """1 for what nobody else wrote, falling towards 0 for what everybody did."""
    return 1 - math.log(1 + max(other_holders, 0)) / math.log(class_size + 4)


def _pair(first: str, second: str | None, overlaps: dict[str, tuple[float, float]]) -> Pair:
    """`overlaps` are the amount in common and the smaller answer's amount, for each part."""
    matching = {
        part: net
        for part, (both, whole) in overlaps.items()
        if (net := both - _COST_OF_A_DIFFERENCE * (whole - both)) > 0
    }
    matched, total = (sum(overlaps[part][1] for part in parts) for parts in (matching, overlaps))
    most_match = len(matching) > 2 and matched > _MOST * total
    natural = _NATURAL_IF_MOST_MATCH if most_match else _NATURAL
    evidence = sum(max(net - natural, 0) for net in matching.values())
    shares = {part: overlaps[part][0] / overlaps[part][1] for part in matching}
    return Pair(first, second, evidence, shares)
