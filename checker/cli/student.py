"""`list`, `show`, `new` and `check`."""

from pathlib import Path
from typing import Annotated

import typer

from checker.cli.common import Courses, Json, Kernel, library, report
from checker.errors import UsageError
from checker.reports import documents, terminal


def list_exercises(course: Courses = None, json: Json = False) -> None:
    """List the exercises, and the functions that each asks for."""
    exercises = library(course).exercises
    document = {"exercises": [*map(documents.of_exercise, exercises)]}
    lines = terminal.table([[exercise.id, exercise.title] for exercise in exercises]).splitlines()
    margin = " " * (max(len(exercise.id) for exercise in exercises) + 4)
    entries = (
        f"{line}\n{margin}{', '.join(e.part_names)}"
        for line, e in zip(lines, exercises, strict=True)
    )
    report(json, document, "\n".join(entries))


def show(
    exercise_id: Annotated[str, typer.Argument(metavar="ID", help="Such as prml-10.39.")],
    solution: Annotated[bool, typer.Option("--solution", help="Add the worked solution.")] = False,
    course: Courses = None,
    json: Json = False,
) -> None:
    """State an exercise."""
    from checker.reports.statements import statement_text

    exercise = library(course).exercise(exercise_id)
    texts = {"statement": statement_text(exercise)}
    if solution:
        from checker.reports.solutions import solution_text

        texts["solution"] = solution_text(exercise)
    report(json, documents.of_exercise(exercise) | texts, "\n\n".join(texts.values()))


def new(
    exercise_ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The notebook to write.")],
    course: Courses = None,
    json: Json = False,
) -> None:
    """Write a starter notebook."""
    from checker.reports.statements import starter_notebook

    exercises = library(course).select(exercise_ids)
    if output.suffix.lower() != ".ipynb":
        raise UsageError(f"A notebook's name ends in .ipynb, and {output} does not.")
    if output.exists():
        raise UsageError(f"{output} exists already, and may hold your work. Choose another name.")
    text = starter_notebook(exercises)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(text, encoding="utf-8")
    report(
        json, {"notebook": str(output)}, f"Wrote {output}. Judge it with: checker check {output}"
    )


def check(
    file: Annotated[Path, typer.Argument(help="A notebook or a .py file of your own.")],
    exercise: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Judge all the parts of just this one.")
    ] = None,
    kernel: Kernel = None,
    course: Courses = None,
    json: Json = False,
) -> None:
    """Judge the functions in a file, on fresh inputs. The file runs without the sandbox."""
    from checker.running.self_check import check_file

    exercises = library(course)
    marked = check_file(file, exercises, exercises.select(exercise or []), kernel)
    passed = sum(verdict.passed for verdict in marked.verdicts)
    document = {
        "parts": [*map(documents.of_verdict, marked.verdicts)],
        "notes": marked.notes,
        "steps": documents.of_advice(marked.advice),
    }
    lines = [*map(terminal.of_verdict, marked.verdicts), *(f"Note: {n}" for n in marked.notes)]
    if marked.advice.summary:
        lines.append(f"{terminal.of_advice(marked.advice)} This is advice, and moves no marks.")
    report(json, document, "\n".join([*lines, f"{passed} of {len(marked.verdicts)} parts pass."]))
    raise typer.Exit(passed < len(marked.verdicts))
