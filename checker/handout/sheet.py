"""The handout's notebook: what is asked, for how many points, and by when."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from checker.grading.config.assignment import Assignment
from checker.grading.config.scheme import Item, Kind, total_of
from checker.handout.packing import UNCHECKED
from checker.model.course import Exercise
from checker.model.stubs import stub_source
from checker.reports import statements
from checker.reports.numbers import points
from checker.reports.statements import Cell

_CONTEST_MARKS = {Kind.ENTRY: "A file that counts", Kind.PRIZE: "A winning rank"}


def exercises_of(assignment: Assignment) -> list[Exercise]:
    """In the notebook's order. One that only gives starter code comes first."""
    library = assignment.library
    asked = library.select(item.exercise for item in assignment.scheme.items if item.exercise)
    given = dict.fromkeys(library.by_part[name] for name in assignment.starter)
    return [*(exercise for exercise in given if exercise not in asked), *asked]


def sheet_text(
    assignment: Assignment, set_up: str, given: Mapping[str, str], unchecked: Collection[str]
) -> str:
    cells = [Cell("markdown", _opening(assignment)), Cell("code", set_up), statements.IMPORTS]
    for exercise in exercises_of(assignment):
        items = [item for item in assignment.scheme.items if item.exercise == exercise.id]
        cells += _of_exercise(exercise, items, given, unchecked)
    cells += map(_of_manual, assignment.scheme.of_kind(Kind.MANUAL))
    if assignment.part_names:
        cells += [Cell("markdown", "## Progress"), statements.PROGRESS]
    return statements.notebook_text(cells)


def _opening(assignment: Assignment) -> str:
    scheme = assignment.scheme
    bonus = total_of(item.points for item in scheme.items if item.is_bonus)
    facts = [_count(scheme.points) + (f", and {_count(bonus, 'bonus ')}." if bonus else ".")]
    if assignment.deadline:
        facts.append(f"**Due** {assignment.deadline}")
    return f"# {scheme.title}\n\n{' '.join(facts)}\n\n{statements.INTRODUCTION}"


def _of_exercise(
    exercise: Exercise, items: Sequence[Item], given: Mapping[str, str], unchecked: Collection[str]
) -> Iterator[Cell]:
    yield statements.statement_cell(exercise)
    asked = {item.name: item for item in items if item.kind is Kind.PART}
    for part in exercise.parts:
        if part.name in asked:
            heading = f"### `{part.name}`\n\n{_worth(asked[part.name])}"
            if part.name in unchecked:
                yield Cell("markdown", f"{heading} {UNCHECKED}")
                yield Cell("code", stub_source(part))
            else:
                yield Cell("markdown", heading)
                yield statements.checked_stub_cell(part)
        elif part.name in given:
            yield Cell("markdown", f"### `{part.name}`\n\nThis one is given, for you to use.")
            yield Cell("code", given[part.name])
    files = {contest.name: contest.file for contest in exercise.contests}
    for name in dict.fromkeys(item.contest for item in items if item.contest):
        worths = [f"{_CONTEST_MARKS[i.kind]}: {_worth(i)}" for i in items if i.contest == name]
        yield Cell("markdown", f"### `{name}`\n\n{_hand_in(files[name])} {' '.join(worths)}")
        yield Cell("code", "")


def _of_manual(item: Item) -> Cell:
    place = _hand_in(item.file) if item.file else "*Your answer:*"
    paragraphs = [f"## {item.name}", f"{_worth(item)} Marked by hand.", item.title, place]
    return Cell("markdown", "\n\n".join(filter(None, paragraphs)))


def _hand_in(file: str) -> str:
    return f"Hand in `{file}` with this notebook."


def _worth(item: Item) -> str:
    shares = ", ".join(f"{points(share)} for `{name}`" for name, share in item.outputs.items())
    return _count(item.points, "bonus " * item.is_bonus) + (f": {shares}." if shares else ".")


def _count(value: float, kind: str = "") -> str:
    return f"{points(value)} {kind}point{'s' * (points(value) != '1')}"
