"""`gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from checker.cli.common import Courses, Json, report


def gradescope(
    config: Annotated[Path, typer.Option(help="The assignment.")] = Path("grading.yml"),
    out: Annotated[Path, typer.Option(help="The zip to write.")] = Path("autograder.zip"),
    minutes: Annotated[
        float, typer.Option(min=0.5, help="The autograder's timeout, as set on Gradescope.")
    ] = 10,
    memory_mb: Annotated[
        int, typer.Option(min=768, help="The container's memory, as set on Gradescope.")
    ] = 768,
    course: Courses = None,
    json: Json = False,
) -> None:
    """Build the autograder zip for Gradescope."""
    from checker.grading.config.assignment import read_assignment
    from checker.grading.config.scheme import Kind
    from checker.grading.seed import released_seed_path
    from checker.handout.gradescope.build import build_autograder
    from checker.handout.gradescope.results import autograded_points
    from checker.handout.gradescope.source import Container
    from checker.reports.numbers import points

    assignment = read_assignment(config, course or [])
    scheme, seed = assignment.scheme, released_seed_path(config)
    is_seed_new = not seed.exists()
    build_autograder(assignment, Container(minutes, memory_mb), out)

    autograded = autograded_points(scheme)
    steps = [f"Upload {out}, and set the autograder's points to {points(autograded)}."]
    if manual := [item for item in scheme.of_kind(Kind.MANUAL) if item.points]:
        questions = ", ".join(f"{item.name} ({points(item.points)})" for item in manual)
        steps.append(f"Enable manual grading, and add to the outline: {questions}.")
    if deadline := assignment.deadline:
        steps.append(f"Set the due date, since only Gradescope's counts there: {deadline}")
    if deadline and deadline.extensions:
        steps.append(
            f"Enter the extensions, which the zip leaves out: {', '.join(deadline.extensions)}."
        )
    if scheme.of_kind(Kind.ENTRY, Kind.PRIZE):
        steps.append("Enable the leaderboard. Once submissions close, regrade all to fill it.")
    if scheme.of_kind(Kind.PRIZE):
        steps.append("Give the bonus for the top ranks by hand, from the leaderboard.")
    lines = [f"Wrote {out}. It holds the solutions and the seed, so keep it from students."]
    if is_seed_new:
        lines.append(f"The class's seed is new. Keep {seed}, and release the handout with it.")
    document = {"zip": str(out), "seed_file": str(seed), "points": autograded, "steps": steps}
    report(json, document, "\n".join([*lines, "", "On Gradescope:", *(f"- {s}" for s in steps)]))
