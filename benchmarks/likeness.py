"""False alarms and hits of the search for alike submissions: `python -m benchmarks.likeness`.

An assignment is a run of neighbouring parts. The independent pair is the model-written answer in
tests/answers/ and the solution. Nobody else in the class of 30 shares any of their code, so rarity
excuses nothing: that is the worst case for false alarms, and the best for hits.
"""

from collections import Counter
from pathlib import Path

from benchmarks.disguises import disguised, with_steps_named
from checker.model.course import Library
from checker.review.definitions import Definitions
from checker.review.fingerprints import prints_by_part
from checker.review.likeness import Work, alike_pairs
from checker.review.published import script, solution_script

ANSWERS = Path(__file__).parents[1] / "tests" / "answers"
CLASS_SIZE = 30


def work_of(code: Definitions, parts: list[str]) -> Work:
    return {part: frozenset(prints) for part, prints in prints_by_part(code, parts).items()}


def is_flagged(first: Work, second: Work) -> bool:
    others: dict[str, Work] = {str(number): {} for number in range(CLASS_SIZE - 2)}
    return bool(alike_pairs({"first": first, "second": second} | others, {}))


def main() -> None:
    library = Library()
    tallies = {size: Counter[str]() for size in (1, 3, 6, 10)}
    for path in sorted(ANSWERS.glob("*.py")):
        source, keep = path.read_text(encoding="utf-8"), set(library.by_part)
        texts = source, disguised(source, keep, 0), disguised(with_steps_named(source, 0), keep, 0)
        own, renamed, rewritten = (Definitions([script(path.name, text)]) for text in texts)
        names = [name for name in own.by_name if name in keep]
        solutions = {
            name: solution_script(library.by_part[name].solved_part(name)) for name in names
        }
        for size, tally in tallies.items():
            for start in range(0, len(names) - size + 1, size):
                parts = names[start : start + size]
                work = work_of(own, parts)
                independent = work_of(Definitions([solutions[name] for name in parts]), parts)
                tally["assignments"] += 1
                tally["false alarms"] += is_flagged(work, independent)
                tally["renamed and reordered, found"] += is_flagged(work, work_of(renamed, parts))
                tally["also split up, found"] += is_flagged(work, work_of(rewritten, parts))
    for size, tally in tallies.items():
        print(f"{size:2} parts:", "; ".join(f"{name} {count}" for name, count in tally.items()))


if __name__ == "__main__":
    main()
