"""Judges a sampler on all its cases together, where no single case would show a small bias."""

from collections.abc import Sequence

from checker.judging.attempts import Attempt
from checker.numeric.comparison import Estimate, Mismatch
from checker.numeric.sampling import chance_floor, chance_limit

# Far from the target, a sampler's noise is no longer the target's, but grows with the distance.
_SHARE_OF_DISTANCE = 0.05
# Over fewer cases, counts can hit their expectation exactly by luck.
_MIN_EXACT = 12

Scores = dict[str, dict[int, float]]


def pool(attempts: Sequence[Attempt]) -> None:
    """If a statistic is off over the cases, record a fault on those where it is furthest off."""
    for what, scores in _scores(attempts).items():
        total = sum(score * score for score in scores.values())
        exact = [d.score for a in attempts for d in a.deviations if d.what == what and d.is_exact]
        if len(exact) >= _MIN_EXACT and sum(z * z for z in exact) < chance_floor(len(exact)):
            problem = f"{what} varies less than chance would make it: the draws are not independent"
            attempts[min(scores)].faults[""] = Mismatch(problem)
            return
        if total <= chance_limit(len(scores)):
            continue
        for number, score in scores.items():
            if not score * score < min(total / len(scores), chance_limit(1)):
                found = next(d for d in attempts[number].deviations if d.what == what)
                problem = f"{what} is off by more than chance allows. {found.advice}".strip()
                expected = Estimate(found.expected, found.standard_error)
                attempts[number].faults[""] = Mismatch(problem, found.got, expected)
        return


def likeness_of_draws(student: Sequence[Attempt], slip: Sequence[Attempt]) -> float:
    """Above 0 if the two are off in the same way, as far as chance lets one tell."""
    ours, its = _scores(student), _scores(slip)
    if {what: [*s] for what, s in ours.items()} != {what: [*s] for what, s in its.items()}:
        return 0.0
    distance = sum(score * score for scores in its.values() for score in scores.values())
    gaps = {what: sum((ours[what][n] - z) ** 2 for n, z in its[what].items()) for what in its}
    allowed = {
        what: 2 * chance_limit(len(its[what])) + _SHARE_OF_DISTANCE * distance for what in its
    }
    is_nearer_to_the_target = sum(gaps.values()) >= sum(
        z * z for s in ours.values() for z in s.values()
    )
    if is_nearer_to_the_target or not all(gaps[what] <= allowed[what] for what in its):
        return 0.0
    return 1 / (1 + sum(gaps.values()))


def _scores(attempts: Sequence[Attempt]) -> Scores:
    scores: Scores = {}
    for number, attempt in enumerate(attempts):
        for deviation in attempt.deviations:
            scores.setdefault(deviation.what, {})[number] = deviation.score
    return scores
