"""Turns an assignment into its handout."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from checker.errors import UsageError
from checker.grading.config.assignment import Assignment
from checker.grading.config.scheme import Kind
from checker.grading.contests import handout_files
from checker.grading.seed import kept_seed, released_seed_path
from checker.handout import fitness
from checker.handout.folder import Content, write_handout
from checker.handout.given import given_sources
from checker.handout.installation import Installation, find_installation
from checker.handout.new_course import EXAMPLE
from checker.handout.packing import Packed, Packer
from checker.handout.set_up import set_up_source
from checker.handout.sheet import exercises_of, sheet_text
from checker.handout.wheel import wheel_bytes, wheel_name
from checker.judging.judge import Judge
from checker.model.course import BUNDLED, Exercise
from checker.model.nearby import PACK_SUFFIX
from checker.model.packs import FORMAT, Pack, PackedExercise

_MAX_STEM = 60


@dataclass(frozen=True)
class Handout:
    notebook: str
    files: list[str]
    # The exercises whose solutions are in the wheel.
    public: list[str]
    # The parts that have no self-check, and why.
    unchecked: dict[str, str]


def release(
    assignment: Assignment,
    out: Path,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Handout:
    fitness.expect_no_secrets_in(out, assignment)
    fitness.expect_unique_names([*assignment.part_names, *assignment.starter], assignment.library)
    seed = kept_seed(released_seed_path(assignment.path))
    exercises = exercises_of(assignment)
    asked = {(item.exercise, item.name) for item in assignment.scheme.of_kind(Kind.PART)}
    graded, given = {}, {}
    for exercise in exercises:
        for part in exercise.solved_parts():
            if (exercise.id, part.name) in asked:
                graded[part.name] = Judge(exercise, part, seed)
            elif part.name in assignment.starter:
                given[part.name] = Judge(exercise, part, seed)
    installation = _without_the_example(find_installation())
    fitness.expect_to_be_shipped(exercises, installation)

    packed = _packed_parts(assignment, graded, seed, on_progress)
    unchecked = {name: each.reason for name, each in packed.items() if each.reason}
    stem = _stem_of(assignment.scheme.title)
    notebook, pack = f"{stem}.ipynb", stem + PACK_SUFFIX
    set_up = set_up_source(installation, [pack] if packed else [])
    sources = given_sources(given, graded, assignment.library.by_part)
    sheet = sheet_text(assignment, set_up, sources, unchecked)
    files: dict[str, Content] = {
        notebook: sheet.encode(),
        wheel_name(installation): wheel_bytes(installation),
        pack: msgspec.json.encode(_pack(assignment, exercises, packed)),
    }
    for name, content in _data(assignment, seed):
        if name.casefold() in map(str.casefold, files):
            raise UsageError(f"The handout would have two files called {name}. Rename one.")
        files[name] = content
    write_handout(out, files)
    return Handout(notebook, [*files], [e.id for e in exercises if e.root == BUNDLED], unchecked)


def _stem_of(title: str) -> str:
    """In ASCII, since zips and learning platforms respell other names."""
    letters = unicodedata.normalize("NFKD", title.casefold()).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"\w+", letters))[:_MAX_STEM] or "assignment"


def _without_the_example(installation: Installation) -> Installation:
    """A course that `init` made may still set its example."""
    files = {name: f for name, f in installation.files.items() if not f.is_relative_to(EXAMPLE)}
    return replace(installation, files=files)


def _packed_parts(
    assignment: Assignment,
    graded: Mapping[str, Judge],
    seed: int,
    on_progress: Callable[[int, int], None],
) -> dict[str, Packed]:
    packer = Packer(graded, [e for e in assignment.library.exercises if e.root != BUNDLED], seed)
    items = assignment.scheme.of_kind(Kind.PART)
    own = [item for item in items if graded[item.name].exercise.root != BUNDLED]
    packed = {}
    for done, item in enumerate(own, start=1):
        fitness.expect_a_right_solution(graded[item.name], seed)
        packed[item.name] = packer.pack(
            item.name, [o for o, share in item.outputs.items() if share]
        )
        on_progress(done, len(own))
    return packed


def _pack(assignment: Assignment, exercises: list[Exercise], packed: Mapping[str, Packed]) -> Pack:
    contents = [
        PackedExercise(
            e.path.relative_to(e.root / "exercises").as_posix(), e.title, e.statement, parts
        )
        for e in exercises
        if (parts := [packed[name].part for name in e.part_names if name in packed])
    ]
    return Pack(FORMAT, assignment.part_names, contents)


def _data(assignment: Assignment, seed: int) -> list[tuple[str, Content]]:
    contests = assignment.scheme.of_kind(Kind.ENTRY, Kind.PRIZE)
    exercises = dict.fromkeys(map(assignment.exercise_of, contests))
    drawn = [file for exercise in exercises for file in handout_files(exercise, seed).items()]
    return [*assignment.data.items(), *drawn]
