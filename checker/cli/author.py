"""`verify`."""

from typing import Annotated

import typer

from checker.cli.common import Courses, Json, Workers, cores, library, progress, report
from checker.errors import UsageError
from checker.reports import documents, terminal


def verify(
    exercise_ids: Annotated[list[str] | None, typer.Argument(metavar="[ID...]")] = None,
    seed: Annotated[
        int | None, typer.Option(help="Repeat a run. The default is a fresh seed.")
    ] = None,
    mutants: Annotated[
        bool, typer.Option("--mutants", help="List small changes to solutions that still pass.")
    ] = False,
    workers: Workers = None,
    course: Courses = None,
    json: Json = False,
) -> None:
    """Validate the solution manual: the named exercises, or all of your own course or of ours."""
    from checker.model.cases import fresh_seed
    from checker.verifying.verify import verify_all

    known = library(course)
    courses = known.roots[:-1] or known.roots
    exercises = known.select(exercise_ids or [e.id for e in known.exercises if e.root in courses])
    if not exercises:
        raise UsageError(f"There is no `@part` in any file of {courses[0] / 'exercises'}.")
    seed = fresh_seed() if seed is None else seed
    everything = []
    with progress("Verified") as on_progress:
        for findings in verify_all(exercises, seed, workers or cores(), mutants):
            everything.append(findings)
            on_progress(len(everything), len(exercises))
    document = {"exercises": [*map(documents.of_findings, everything)], "seed": str(seed)}
    report(json, document, terminal.of_verification(everything, seed))
    raise typer.Exit(not all(findings.ok for findings in everything))
