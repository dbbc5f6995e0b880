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
    submissions: Annotated[Path, typer.Argument(help="A folder, a zip or one file.")],
    config: Annotated[Path, typer.Option(help="The assignment.")] = Path("grading.yml"),
    out: Out = Path("graded"),
    workers: Workers = None,
    kernel: Kernel = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Give students' code all the rights that you have.")
    ] = False,
    course: Courses = None,
    json: Json = False,
) -> None:
    """Grade a class, and write grades.csv, results.json and a feedback page for each student."""
    from checker.grading.grade import NoSandbox, Options

    options = Options(workers or cores(), not no_sandbox, kernel)
    try:
        _grade(submissions, config, out, options, course or [], json)
    except NoSandbox as reason:
        raise UsageError(
            f"Nothing was graded, because the sandbox does not hold here: {reason}.\n"
            f"Grade in a container instead:\n{_docker_commands(submissions, config, out)}\n"
            "Or, if you trust every submission, add --no-sandbox."
        ) from None


def demo(out: Out = Path("demo-graded"), kernel: Kernel = None, json: Json = False) -> None:
    """Grade the sample class."""
    from checker.grading.grade import NoSandbox, Options
    from checker.model.course import BUNDLED

    sample = BUNDLED / "notebooks" / "sample_class", BUNDLED / "grading.yml"
    options = Options(cores(), kernel=kernel)
    try:
        _grade(*sample, out, options, [], json)
    except NoSandbox as reason:
        warn(f"The sandbox does not hold here ({reason}). The sample class runs without it.")
        _grade(*sample, out, replace(options, sandbox=False), [], json)


def _grade(
    source: Path, config: Path, out: Path, options: "Options", courses: list[Path], json: bool
) -> None:
    from checker.grading.assignment import read_assignment
    from checker.grading.grade import grade_class
    from checker.reports import terminal
    from checker.reports.files import write_reports

    assignment = read_assignment(config, courses)
    with progress("Graded") as on_progress:
        results = grade_class(source, assignment, out, options, on_progress)
    document = write_reports(results, out)
    places = [
        ["Sandbox:", results.sandbox],
        ["Marks:", f"{out / 'grades.csv'} and {out / 'results.json'}"],
        ["Feedback:", str(out / "feedback")],
    ]
    report(json, document, f"{terminal.of_class(results)}\n\n{terminal.table(places)}")


def _docker_commands(submissions: Path, config: Path, out: Path) -> str:
    from checker.model.course import BUNDLED

    package = Path(__file__).resolve().parents[1]
    inside = f"/class/in/{submissions.resolve().name}"
    build = ["docker", "build", "-t", "checker", "-f", str(BUNDLED / "Dockerfile")]
    build += ["--build-context", f"course={BUNDLED}", str(package)]
    run = ["docker", "run", "--rm", "--network=none", "--ipc=none", "--cap-add=SYS_PTRACE"]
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
