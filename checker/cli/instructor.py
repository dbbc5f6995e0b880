"""`grade` and `demo`."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from checker.cli.common import Courses, Json, Kernel, Workers, cores, progress, report, warn
from checker.errors import UsageError

if TYPE_CHECKING:
    from checker.grading.grade import Options

Out = Annotated[Path, typer.Option(help="Where to write marks and feedback.")]


def grade(
    context: typer.Context,
    submissions: Annotated[Path, typer.Argument(help="A folder, a zip or one file.")],
    config: Annotated[Path, typer.Option(help="The assignment.")] = Path("grading.yml"),
    out: Out = Path("graded"),
    gradebook: Annotated[
        Path | None, typer.Option(help="The gradebook that your LMS exported, to be filled in.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The column of it to fill in.")] = None,
    roster: Annotated[Path | None, typer.Option(help="A table of who is in the class.")] = None,
    times: Annotated[Path | None, typer.Option(help="A table of when each handed in.")] = None,
    seed: Annotated[Path | None, typer.Option(help="A file with the seed to grade on.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Also grade what is unchanged.")] = False,
    workers: Workers = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run notebooks on this Dask cluster.")
    ] = None,
    kernel: Kernel = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Give students' code all the rights that you have.")
    ] = False,
    course: Courses = None,
    json: Json = False,
) -> None:
    """Grade a class, and write grades.csv, results.json and a feedback page for each student."""
    from checker.running.launchers import launcher_ahead

    context.with_resource(launcher_ahead(kernel))

    from checker.grading.config.sheets import Sheets
    from checker.grading.examiner import NoSandbox
    from checker.grading.grade import Options

    sheets = Sheets(roster=roster, gradebook=gradebook, times=times, column=column)
    options = Options(workers or cores(), not no_sandbox, kernel, sheets, seed, scheduler, force)
    try:
        _grade(submissions, config, out, options, course or [], json)
    except NoSandbox as reason:
        raise UsageError(
            f"Nothing was graded, because the sandbox does not hold here: {reason}.\n"
            f"Grade in a container instead:\n{_docker_commands(submissions, config, out)}\n"
            "Or, if you trust every submission, add --no-sandbox."
        ) from None


def demo(
    assignment: Annotated[str, typer.Argument(help="A ready assignment, such as hcrf.")] = "",
    out: Annotated[Path | None, typer.Option(help="The default is demo-graded.")] = None,
    kernel: Kernel = None,
    json: Json = False,
) -> None:
    """Grade a sample class."""
    from checker.grading.examiner import NoSandbox
    from checker.grading.grade import Options
    from checker.model.course import BUNDLED

    sample = BUNDLED / "notebooks" / "sample_class", BUNDLED / "grading.yml"
    options = Options(cores(), kernel=kernel)
    out = out or Path(f"demo-{assignment}-graded" if assignment else "demo-graded")
    if assignment:
        ready = {path.parent.name: path for path in BUNDLED.glob("assignments/*/grading.yml")}
        if assignment not in ready:
            raise UsageError(f"There is no assignment '{assignment}', only {', '.join(ready)}.")
        sample = ready[assignment].with_name("sample_class"), ready[assignment]
        options = replace(options, seed=ready[assignment].with_name("sample.seed"))
    try:
        _grade(*sample, out, options, [], json)
    except NoSandbox as reason:
        warn(f"The sandbox does not hold here ({reason}). The sample class runs without it.")
        _grade(*sample, out, replace(options, sandbox=False), [], json)


def _grade(
    source: Path, config: Path, out: Path, options: "Options", courses: list[Path], json: bool
) -> None:
    from checker.grading.config.assignment import read_assignment
    from checker.grading.grade import grade_class
    from checker.reports import terminal
    from checker.reports.files import refresh_reports

    assignment = read_assignment(config, courses)
    with progress("Graded") as on_progress:
        results, written = grade_class(
            source, assignment, out, options, refresh_reports, on_progress
        )
    places = [
        ["Assignment:", str(config)],
        ["Sandbox:", results.sandbox],
        ["Marks:", f"{out / 'grades.csv'} and {out / 'results.json'}"],
        ["Feedback:", str(out / "feedback")],
        *(["Leaderboard:", str(path)] for path in written.leaderboards),
        *(["To upload:", str(path)] for path in written.uploads),
    ]
    if waiting := sum(mark.awaits_marking for s in results.students for mark in s.marks):
        places.append(["To mark:", f"{waiting} answers, with: checker review {out}"])
    table = terminal.of_class(replace(results, notes=results.notes + written.notes))
    report(json, written.document, f"{table}\n\n{terminal.table(places)}")
    for note in written.notes if json else ():
        warn(note)


def _docker_commands(submissions: Path, config: Path, out: Path) -> str:
    from checker.model.course import BUNDLED

    package = Path(__file__).resolve().parents[1]
    inside = f"/class/in/{submissions.resolve().name}"
    build = ["docker", "build", "-t", "checker", "-f", str(BUNDLED / "Dockerfile")]
    build += ["--build-context", f"course={BUNDLED}", str(package)]
    run = ["docker", "run", "--rm", "--network=none", "--ipc=none"]
    run += ["-v", f"{submissions.resolve()}:{inside}:ro"]
    run += [
        "-v",
        f"{config.resolve().parent}:/class/course:ro",
        "-v",
        f"{out.resolve()}:/class/out",
    ]
    run += [
        "checker",
        "grade",
        inside,
        "--config",
        f"/class/course/{config.name}",
        "--out",
        "/class/out",
    ]
    return f"  {shlex.join(build)}\n  {shlex.join(run)}"
