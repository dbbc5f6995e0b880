"""How many wrong mutants of the solutions get a diagnosis, with the written slips switched off.

python benchmarks/diagnoses.py [--exercises 30] [--sample 50] [--seed 0]
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from checker.judging.diagnosis.codes import WEAK, Code
from checker.judging.judge import Judge
from checker.judging.verdict import Verdict
from checker.model.course import Exercise, Library
from checker.model.helpers import with_helpers
from checker.time_limit import holds_within
from checker.verifying.mutants import Mutant, mutants_of

SECONDS_A_MUTANT = 2.0
# These say where the mistake lies, from a few eased cases, and not what it is.
FROM_EASED_CASES = (Code.RIGHT_WHEN_EASED, Code.SOME_TERMS, Code.IGNORED_INPUT)


class Outcome(NamedTuple):
    mutant: str
    code: str = ""
    finding: str = ""


def wrong_mutants(exercise: Exercise, seed: int) -> Iterator[Outcome]:
    for part in map(copy, exercise.solved_parts()):
        part.slips = []
        judge = Judge(exercise, part, seed)
        # A mutant changes the solution in place, so the unmarked cases are solved first.
        _ = judge.unmarked
        for function in with_helpers(part.solve):
            for mutant in mutants_of(function):
                verdict = verdict_on(mutant, judge)
                name = f"{part.name}: {mutant.description}"
                if verdict is None:
                    yield Outcome(name)
                elif not verdict.passed:
                    yield Outcome(name, verdict.diagnosis, verdict.finding)


def verdict_on(mutant: Mutant, judge: Judge) -> Verdict | None:
    """None if it runs out of time, which counts as wrong and undiagnosed."""
    solution, verdicts = with_helpers(judge.part.solve)[0], []

    def run() -> bool:
        verdicts.append(judge.judge_function(solution))
        return True

    with mutant.in_place():
        has_ended = holds_within(max(SECONDS_A_MUTANT, judge.part.seconds or 0), run)
    return verdicts[0] if has_ended else None


def report(outcomes: list[Outcome]) -> None:
    counts = Counter(outcome.code for outcome in outcomes)
    print(f"{len(outcomes)} wrong mutants")
    for label, left_out in {
        "any diagnosis": (),
        f"without {Code.WRONG_OUTPUT}": (Code.WRONG_OUTPUT,),
        f"specific: without {', '.join(WEAK)}": WEAK,
        f"specific, and without {', '.join(FROM_EASED_CASES)}": WEAK + FROM_EASED_CASES,
    }.items():
        count = sum(n for code, n in counts.items() if code and code not in left_out)
        print(f"{count:6} {count / len(outcomes):6.1%}  {label}")
    print()
    for code, count in counts.most_common():
        print(f"{count:6}  {code or '(none)'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exercises", type=int, help="use a random sample of this many")
    parser.add_argument("--sample", type=int, default=0, help="print this many diagnoses to read")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, exercises = random.Random(options.seed), Library().exercises
    chosen = rng.sample(exercises, options.exercises) if options.exercises else exercises
    outcomes = [outcome for exercise in chosen for outcome in wrong_mutants(exercise, options.seed)]
    report(outcomes)
    diagnosed = [outcome for outcome in outcomes if outcome.code]
    for outcome in rng.sample(diagnosed, min(options.sample, len(diagnosed))):
        print(f"\n{outcome.mutant}\n  {outcome.code}: {outcome.finding}")


if __name__ == "__main__":
    main()
