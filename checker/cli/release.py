"""`release` and `init`."""

from pathlib import Path
from typing import Annotated

import typer

from checker.cli.common import Courses, Json, progress, report
from checker.errors import UsageError

_MAX_LISTED = 12


def release(
    file: Annotated[Path | None, typer.Argument(metavar="[CONFIG]", help="As --config.")] = None,
    config: Annotated[
        Path | None, typer.Option(help="The assignment. The default is grading.yml.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder for students.")] = Path("handout"),
    course: Courses = None,
    json: Json = False,
) -> None:
    """Make a handout: the starter notebook, its data, the checker and a pack for self-checking."""
    from checker.grading.config.assignment import read_assignment
    from checker.grading.seed import released_seed_path
    from checker.handout.release import release

    if file and config and file != config:
        raise UsageError(f"Name one assignment, not both {file} and {config}.")
    assignment = read_assignment(file or config or Path("grading.yml"), course or [])
    with progress("Packed") as on_progress:
        handout = release(assignment, out, on_progress)
    seed = released_seed_path(assignment.path)
    paragraphs = [
        f"Give students everything in {out}:\n{_listed(handout.files)}",
        f"The class's secret seed is in {seed}. Keep it for `checker grade`, and from students.",
    ]
    if handout.public:
        paragraphs.append(
            f"The bundled solutions are public, and in the wheel: {', '.join(handout.public)}. "
            "Only a course of your own stays secret: `checker init` makes one."
        )
    if handout.unchecked:
        reasons = "\n".join(f"  {name}: {reason}" for name, reason in handout.unchecked.items())
        paragraphs.append(
            f"These are graded but have no self-check, as the notebook says:\n{reasons}"
        )
    document = {
        "folder": str(out),
        "notebook": str(out / handout.notebook),
        "files": handout.files,
        "seed_file": str(seed),
        "public_solutions": handout.public,
        "unchecked": handout.unchecked,
    }
    report(json, document, "\n\n".join(paragraphs))


def init(
    folder: Annotated[Path, typer.Argument(help="Where to make it.")] = Path(),
    json: Json = False,
) -> None:
    """Make a course of your own, with one example, an assignment and a CI workflow."""
    from checker.handout.new_course import write_course

    files = write_course(folder)
    steps = "In that folder, `checker verify` tests it and `checker release` hands it out."
    text = f"Made a course in {folder.resolve()}:\n{_listed(files)}\n\n{steps}"
    report(json, {"folder": str(folder), "files": files}, text)


def _listed(names: list[str]) -> str:
    rest = [f"and {len(names) - _MAX_LISTED:,} more"] if len(names) > _MAX_LISTED else []
    return "\n".join(f"  {name}" for name in [*names[:_MAX_LISTED], *rest])
