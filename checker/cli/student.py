"""`list`, `show`, `new` and `check`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from checker.cli.common import Courses, Json, Kernel, library, report
from checker.errors import UsageError
from checker.reports import documents, terminal

if TYPE_CHECKING:
    from checker.model.course import Exercise


def list_exercises(
    words: Annotated[
        list[str] | None,
        typer.Argument(help="A topic, such as: gaussian process. Or part of an id."),
    ] = None,
    course: Courses = None,
    json: Json = False,
) -> None:
    """List the exercises, or those on a topic, and the functions that each asks for."""
    exercises = library(course).exercises
    if words:
        from checker.model.search import search

        exercises = search(exercises, words)
    document = {"exercises": [*map(documents.of_exercise, exercises)]}
    lines = terminal.table([[exercise.id, exercise.title] for exercise in exercises]).splitlines()
    margin = " " * (max((len(exercise.id) for exercise in exercises), default=0) + 4)
    names = ([*e.part_names, *(f"{name} (contest)" for name in e.contest_names)] for e in exercises)
    entries = (f"{line}\n{margin}{', '.join(n)}" for line, n in zip(lines, names, strict=True))
    report(json, document, "\n".join(entries) or "No exercise matches. Try fewer or other words.")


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

    exercises = _with_parts(library(course).select(exercise_ids))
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
    watch: Annotated[
        bool, typer.Option("--watch", help="Check again at each save, until Ctrl-C.")
    ] = False,
    kernel: Kernel = None,
    course: Courses = None,
    json: Json = False,
) -> None:
    """Judge the functions in a file, on fresh inputs. The file runs without the sandbox."""
    from checker.running.head_start import launcher_for

    with ExitStack() as stack:
        launcher = stack.enter_context(closing(launcher_for(file, kernel)))

        from checker.model.nearby import courses_near
        from checker.reports import self_check
        from checker.running.self_check import SelfCheck

        exercises = library([*(course or []), *courses_near(file.resolve().parent)])
        required = _with_parts(exercises.select(exercise or []))
        own_file = stack.enter_context(closing(SelfCheck(file, exercises, required, launcher)))
        if watch:
            from checker.cli.watching import check_on_each_save

            raise typer.Exit(check_on_each_save(file, own_file.check, json))
        marked = own_file.check()
        report(json, self_check.document_of(marked), self_check.text_of(marked))
    raise typer.Exit(not self_check.is_all_well(marked.verdicts))


def _with_parts(exercises: list["Exercise"]) -> list["Exercise"]:
    if exercises and not any(exercise.part_names for exercise in exercises):
        raise UsageError(
            f"{exercises[0].id} is a contest: its data comes with your instructor's handout, and "
            "its labels are hidden, so only grading can score it."
        )
    return exercises
