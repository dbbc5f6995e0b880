"""Judges every independently written answer, and every slip, on many fresh seeds."""

import argparse
import runpy
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from checker.judging.judge import Judge
from checker.model import generators
from checker.model.cases import fresh_seed
from checker.model.course import Library
from checker.model.part import Function

_ANSWERS = Path(__file__).parents[1] / "tests" / "answers"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="the default is all")
    parser.add_argument("--right", type=int, default=200, help="seeds for each right answer")
    parser.add_argument("--wrong", type=int, default=100, help="seeds for each slip")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    names = arguments.parts or list(Library().by_part)
    total: Counter[str] = Counter()
    with ProcessPoolExecutor(arguments.workers) as workers:
        work = partial(try_part, right=arguments.right, wrong=arguments.wrong)
        for done, counts in enumerate(workers.map(work, names), start=1):
            total.update(counts)
            print(f"{done}/{len(names)} {names[done - 1]}", file=sys.stderr)
    print(*(f"{what}: {count:,}" for what, count in total.items()), sep="\n")
    sys.exit(bool(total["false fails"] or total["false passes"]))


def try_part(name: str, right: int, wrong: int) -> Counter[str]:
    """Of a sampler, only the slips are tried. benchmarks/samplers.py counts their false alarms."""
    exercise = Library().by_part[name]
    part = exercise.solved_part(name)
    counts = Counter({"false fails": 0, "false passes": 0, "slips": len(part.slips)})
    if any(inputs.description == generators().description for inputs in part.signature.values()):
        right = 0
    counts["parts with a right answer"] += bool(right)
    for number in range(max(right, wrong)):
        judge = Judge(exercise, part, seed := fresh_seed())
        trials = [(answer, True) for answer in _answers()[name] if number < right]
        trials += [(slip.function, False) for slip in part.slips if number < wrong]
        for function, is_right in trials:
            counts["right answers judged" if is_right else "slips judged"] += 1
            passed = judge.judge_function(function).passed if is_right else judge.accepts(function)
            if passed != is_right:
                counts["false fails" if is_right else "false passes"] += 1
                print(f"MISJUDGED {name}, {function.__name__}, seed {seed}", flush=True)
    return counts


@cache
def _answers() -> dict[str, list[Function]]:
    files = [runpy.run_path(str(path)) for path in sorted(_ANSWERS.glob("*.py"))]
    return {name: [file[name] for file in files if name in file] for name in Library().by_part}


if __name__ == "__main__":
    main()
