"""The code that every student could have had: what was handed out, and the solutions."""

import ast
import inspect
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from checker.errors import UsageError
from checker.grading.config.assignment import read_assignment
from checker.grading.config.scheme import Item, Kind, Scheme
from checker.model.course import Library, is_course
from checker.model.helpers import with_helpers
from checker.model.part import Part
from checker.model.stubs import stub_source
from checker.reports.solutions import solution_source
from checker.review.definitions import Definitions
from checker.review.fingerprints import prints_of
from checker.running.notebooks import Cell, Notebook, Unreadable, read_notebook


@dataclass
class Published:
    """Plain data, since another process gathers it."""

    handed_out: list[Notebook] = field(default_factory=list)
    # For each part, a script in which the solution has the part's name.
    solutions: dict[str, Notebook] = field(default_factory=dict)
    # What could not be found, and so is not taken into account.
    gaps: list[str] = field(default_factory=list)

    def handed_out_prints(self) -> set[int]:
        given = (Definitions([source]) for source in self.handed_out)
        return {each for code in given for each in prints_of(set(code.by_name.values()), code)}


def published_code(scheme: Scheme, config: Path, courses: Iterable[Path]) -> Published:
    published = Published()
    try:
        assignment = read_assignment(config, [*filter(is_course, courses)])
        library = assignment.library
        published.handed_out += _code_among(assignment.data.values())
        solved = (library.by_part[name].solved_part(name) for name in assignment.starter)
        published.handed_out += map(solution_script, solved)
    except UsageError as error:
        published.gaps.append(f"The assignment's starter code is not left out. {error}")
        library = Library(filter(is_course, courses))
    for item in scheme.of_kind(Kind.PART):
        try:
            part = _solved_part(library, item)
        except UsageError as error:
            published.gaps.append(f"The solution of {item.name} is not compared. {error}")
        else:
            published.handed_out.append(script("starter", stub_source(part)))
            published.solutions[item.name] = solution_script(part)
    return published


def solution_script(part: Part) -> Notebook:
    functions = with_helpers(part.solve)
    source = solution_source(part)
    if functions:
        head, found, tail = source.rpartition(f"def {functions[0].__name__}(")
        source = f"{head}def {part.name}({tail}" if found else source
    modules = dict.fromkeys(sys.modules[function.__module__] for function in functions)
    imports = (
        ast.unparse(node)
        for module in modules
        for node in ast.parse(inspect.getsource(module)).body
        if isinstance(node, ast.Import | ast.ImportFrom)
    )
    return script("solution", "\n".join([*imports, "", source]))


def script(name: str, source: str) -> Notebook:
    return Notebook(name, [Cell(name, source)], [])


def _solved_part(library: Library, item: Item) -> Part:
    exercise = library.exercise(item.exercise)
    if item.name not in exercise.part_names:
        raise UsageError(f"{exercise.id} no longer has that part.")
    return exercise.solved_part(item.name)


def _code_among(files: Iterable[Path]) -> list[Notebook]:
    found = []
    for file in files:
        if file.suffix.lower() in (".py", ".ipynb"):
            with suppress(Unreadable):
                found.append(read_notebook(file))
    return found
