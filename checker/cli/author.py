"""`verify` and `manual`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from checker.cli.common import Courses, Json, Workers, cores, progress, report
from checker.errors import UsageError
from checker.reports import documents, terminal

if TYPE_CHECKING:
    from checker.verifying.verify import Findings

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID...]")]
Seed = Annotated[int | None, typer.Option(help="Repeat a run. The default is a fresh seed.")]


def verify(
    exercise_ids: Ids = None,
    mutants: Annotated[
        bool, typer.Option("--mutants", help="List small changes to solutions that still pass.")
    ] = False,
    seed: Seed = None,
    workers: Workers = None,
    course: Courses = None,
    json: Json = False,
) -> None:
    """Validate the solution manual: the named exercises, or all of your own course or of ours."""
    from checker.model.cases import fresh_seed
    from checker.verifying.verify import verify

    seed = fresh_seed() if seed is None else seed
    work = partial(verify, seed=seed, mutants=mutants)
    _conclude(_for_each(work, exercise_ids, course, workers), seed, json)


def manual(
    exercise_ids: Ids = None,
    out: Annotated[Path, typer.Option(help="The folder for the site.")] = Path("manual"),
    seed: Seed = None,
    workers: Workers = None,
    course: Courses = None,
    json: Json = False,
) -> None:
    """Verify the exercises, and build their solution manual as a static site."""
    from checker.model.cases import fresh_seed
    from checker.reports.manual import entry_for, write_manual

    seed = fresh_seed() if seed is None else seed
    entries = _for_each(partial(entry_for, seed=seed), exercise_ids, course, workers)
    write_manual(entries, out)
    _conclude([entry.findings for entry in entries], seed, json, f"\nOpen {out / 'index.html'}.")


def _for_each(
    work: Callable[..., Any], ids: list[str] | None, course: list[Path] | None, workers: int | None
) -> list[Any]:
    from checker.model.course import Library, is_course
    from checker.verifying.verify import for_each

    # A handout's pack has nothing to verify, so it is not among these.
    known = Library([*(course or []), *filter(is_course, [Path.cwd()])])
    courses = known.roots[:-1] or known.roots
    exercises = known.select(ids or [e.id for e in known.exercises if e.root in courses])
    if not exercises:
        raise UsageError(f"There is no `@part` or `@contest` in {courses[0] / 'exercises'}.")
    results = []
    with progress("Verified") as on_progress:
        for result in for_each(work, exercises, workers or cores()):
            results.append(result)
            on_progress(len(results), len(exercises))
    return results


def _conclude(everything: list["Findings"], seed: int, json: bool, closing: str = "") -> None:
    document = {"exercises": [*map(documents.of_findings, everything)], "seed": str(seed)}
    report(json, document, terminal.of_verification(everything, seed) + closing)
    raise typer.Exit(not all(findings.ok for findings in everything))
