"""Measures `checker audit` against labelled texts.

python benchmarks/audit.py FOLDER       a folder with derivations/ and sources/mml-ch6-manual.md
python benchmarks/audit.py CASES.txt    a batch of cases, as in tests/audit_cases/
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from checker.audit import Step, audit_markdown
from checker.audit.document import audit_passages
from checker.audit.files import read

Case = tuple[str, str, int | None]


def audit_file(path: Path, declarations: Path | None = None) -> list[Step]:
    start = time.process_time()
    by_place = audit_passages(read(path, declarations).passages, 300)
    steps = [step for found in by_place.values() for step in found]
    tally = dict(Counter(step.verdict for step in steps))
    print(f"{path.name}: {len(steps)} signs, {tally}, {time.process_time() - start:.1f} s of CPU")
    return steps


def score_manual(folder: Path, declarations: Path | None) -> None:
    steps = audit_file(folder / "sources/mml-ch6-manual.md", declarations)
    lines = (folder / "derivations/mml-steps.jsonl").read_text().splitlines()
    pairs = zip(map(json.loads, lines), steps, strict=True)
    decided = 0
    for label, step in pairs:
        is_decided = step.verdict in ("holds", "wrong")
        decided += is_decided and label["truth"] is not None
        expected = {True: ["holds"], False: ["wrong"], None: ["definition", "unchecked", "holds"]}
        if step.verdict not in expected[label["truth"]]:
            print(f"  {label['id']} is {label['truth']}: {step.verdict}. {step.message}")
    print(f"  decided {decided} of 182 claims")


def score_cases(cases: list[Case]) -> None:
    tally = Counter[str]()
    for name, text, wrong_line in cases:
        steps = audit_markdown([(name, text)], 30)
        tally["wrong steps"] += wrong_line is not None
        tally["located"] += any(s.verdict == "wrong" and s.line == wrong_line for s in steps)
        for step in steps:
            is_false = step.line == wrong_line
            tally[step.verdict] += 1
            tally["false alarms"] += step.verdict == "wrong" and not is_false
            tally["false steps said to hold"] += step.verdict == "holds" and is_false
            if (step.verdict == "wrong") != is_false or step.verdict == "unchecked":
                print(f"  {name}:{step.line} is {not is_false}: {step.verdict}. {step.message}")
    print(f"{len(cases)} cases: {dict(tally)}")


def read_batch(path: Path) -> list[Case]:
    """Cases are parted by `---`, and the line of a false step ends in `%!`."""
    cases = []
    for number, text in enumerate(path.read_text().split("\n---\n"), 1):
        marked = [n for n, line in enumerate(text.split("\n"), 1) if line.endswith("%!")]
        cases.append((f"{path.stem}-{number}", text.replace("%!", ""), [*marked, None][0]))
    return cases


def main(path: Path) -> None:
    if path.is_file():
        score_cases(read_batch(path))
        return
    score_manual(path, None)
    score_manual(path, Path(__file__).with_name("audit_mml.audit"))
    lines = (path / "derivations/cases.jsonl").read_text().splitlines()
    score_cases([(c["id"], c["markdown"], c["wrong_line"]) for c in map(json.loads, lines)])
    audit_file(path / "derivations/real/prml_solution_manual.tex")
    with TemporaryDirectory() as folder:
        long = Path(folder) / "ten-copies.md"
        long.write_text(10 * (path / "sources/mml-ch6-manual.md").read_text(encoding="utf-8"))
        audit_file(long)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
