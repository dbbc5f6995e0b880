"""Makes each exercise of a course one pytest test, which passes if the exercise verifies."""

from collections.abc import Generator, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from checker.model.course import Exercise


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--checker-seed", type=int, help="Verify exercises on this seed.")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    collectors = yield
    for folder in file_path.parents:
        # pytest loads this plugin everywhere, so nothing more is imported outside a course.
        is_course = folder.name == "exercises" and folder.with_name("reference").is_dir()
        if is_course and (exercise := _exercises(folder.parent).get(file_path.resolve())):
            collector = ExerciseFile.from_parent(parent, path=file_path)
            collector.exercise = exercise
            return [collector]
    return collectors


@cache
def _exercises(root: Path) -> dict[Path, "Exercise"]:
    from checker.model.course import Library

    return {exercise.path: exercise for exercise in Library([root]).exercises}


class ExerciseFile(pytest.File):
    exercise: "Exercise"

    def collect(self) -> Iterator[pytest.Item]:
        item = ExerciseItem.from_parent(self, name=self.exercise.id)
        item.exercise = self.exercise
        yield item


class ExerciseItem(pytest.Item):
    exercise: "Exercise"

    def runtest(self) -> None:
        from checker.model.cases import fresh_seed
        from checker.verifying.verify import verify

        chosen = self.config.getoption("--checker-seed")
        seed = fresh_seed() if chosen is None else chosen
        if problems := verify(self.exercise, seed).problems:
            again = f"Repeat it with: checker verify {self.name} --seed {seed}"
            pytest.fail("\n".join([*problems, again]), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) or super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
