"""Measures how often the sampler judge fails a right sampler, and how often it catches a wrong one.

Every run takes a fresh seed, and so fresh cases. The two cheap parts get all the runs, and the
others one run in twenty-five. The exit status is 1 if a target is missed.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from checker.judging.judge import Judge
from checker.model import Array
from checker.model.cases import Case, fresh_seed
from checker.model.course import Library
from checker.numeric import WeightedPoints
from exercises.bayes.posteriors import WORTH

MIN_REJECTION = 0.99
SHIFT = 0.2


@dataclass(frozen=True)
class Subject:
    part: str
    # The coordinate whose mean is moved. Lowering it breaks no rule that a single row must obey.
    shifted: str
    # The slip that takes the prior's precision for a variance, if the model has a precision.
    slip: str | None
    is_cheap: bool = False
    is_chain: bool = True


SUBJECTS = (
    Subject("sample_line_posterior", "w[0]", "prior_precision_for_variance", True, is_chain=False),
    Subject("sample_logistic_regression", "w[0]", "precision_for_variance", True),
    Subject("sample_linear_regression", "w[0]", "vague_precision_for_variance"),
    Subject("sample_bayes_mixture", "mu[0]", "precision_for_variance"),
    Subject("sample_hierarchical", "theta[0]", None),
)


@dataclass(frozen=True)
class Sampler:
    name: str
    is_right: bool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1_000)
    all_runs, library, is_met = parser.parse_args().runs, Library(), True
    if all_runs < 1:
        parser.error("--runs must be at least 1")
    for subject in SUBJECTS:
        runs, started = all_runs if subject.is_cheap else -(-all_runs // 25), time.process_time()
        rejections = count_rejections(library, subject, runs)
        kind = "a chain" if subject.is_chain else "independent draws"
        print(f"{subject.part} ({kind}): {runs} runs, {time.process_time() - started:.0f} s of CPU")
        for sampler, count in rejections.items():
            is_met &= count == 0 if sampler.is_right else count >= MIN_REJECTION * runs
            outcome = "false alarms" if sampler.is_right else f"rejected ({count / runs:.1%})"
            print(f"  {sampler.name:<44}{count:>6} {outcome}", flush=True)
    targets = f"no false alarm, and at least {MIN_REJECTION:.0%} rejection"
    print(f"Targets ({targets}): {'met' if is_met else 'MISSED'}.")
    sys.exit(not is_met)


def count_rejections(library: Library, subject: Subject, runs: int) -> Counter[Sampler]:
    exercise = library.by_part[subject.part]
    part = exercise.solved_part(subject.part)
    rejections: Counter[Sampler] = Counter()
    for _ in range(runs):
        judge = Judge(exercise, part, seed := fresh_seed())
        for sampler, answers in answers_of_each_sampler(judge, subject):
            # This is all of the verdict but its wording, for which every slip would be run too.
            is_rejected = not all(attempt.is_right for attempt in judge.attempts(answers))
            rejections[sampler] += is_rejected
            if is_rejected == sampler.is_right:
                print(f"{subject.part}: {sampler.name} is misjudged on seed {seed}.")
    return rejections


def answers_of_each_sampler(
    judge: Judge, subject: Subject
) -> Iterator[tuple[Sampler, list[Array]]]:
    part, cases = judge.part, judge.cases
    assert part.solve
    right = [part.solve(*case.copied_inputs().values()) for case in cases]
    yield Sampler("the reference", True), right
    shifted = [moved(*pair, subject.shifted) for pair in zip(right, cases, strict=True)]
    yield Sampler(f"{subject.shifted} off by {SHIFT} deviations", False), shifted
    if subject.is_cheap and subject.is_chain:
        slow = [sticky_chain(case.context["posterior"].law, case) for case in cases]
        yield Sampler(f"a chain worth just {WORTH} draws", True), slow
        shifted = [moved(*pair, subject.shifted) for pair in zip(slow, cases, strict=True)]
        yield Sampler(f"that chain, off by {SHIFT} deviations", False), shifted
    if subject.slip:
        slip = next(slip.function for slip in part.slips if slip.name == subject.slip)
        confused = [slip(*case.copied_inputs().values()) for case in cases]
        yield Sampler("a precision taken for a variance", False), confused


def moved(draws: Array, case: Case, coordinate: str) -> Array:
    posterior = case.context["posterior"]
    law, column = posterior.law, posterior.names.index(coordinate)
    deviation = np.sqrt(law.shares @ (law.points[:, column] - law.centre[column]) ** 2)
    return np.asarray(draws - SHIFT * deviation * np.eye(draws.shape[1])[column])


def sticky_chain(law: WeightedPoints, case: Case) -> Array:
    """Each step repeats the last draw with probability ρ, and otherwise draws afresh.

    Every statistic then has the autocorrelation ρᵗ, and so exactly the promised effective size.
    """
    n, rng = case.inputs["n"], case.copied_inputs()["rng"]
    rho = (n - WORTH) / (n + WORTH)
    fresh = rng.choice(law.points, n + 1, p=law.shares)
    return np.asarray(fresh[np.cumsum(rng.random(n) >= rho)])


if __name__ == "__main__":
    main()
