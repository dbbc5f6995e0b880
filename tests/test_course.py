"""The bundled course: right answers pass and guesses fail. Our pytest plugin verifies it."""

import runpy
from pathlib import Path

import pytest
from bundled import LIBRARY, part_named

from checker.judging.attempts import run_here
from checker.judging.judge import Judge
from checker.proof import Evidence
from checker.verifying.verify import verify

ANSWERS = sorted(Path(__file__).with_name("answers").glob("*.py"))


@pytest.fixture
def seed(pytestconfig):
    return pytestconfig.getoption("--checker-seed")


def test_the_gaussian_product_is_proved_for_any_dimension(seed):
    assert verify(LIBRARY.exercise("mml-6.10"), seed).evidence is Evidence.PROVED


@pytest.mark.parametrize("path", ANSWERS, ids=lambda path: path.stem)
def test_right_answers_written_independently_pass(path, seed):
    answers = {name: f for name, f in runpy.run_path(str(path)).items() if name in LIBRARY.by_part}
    verdicts = [
        Judge(LIBRARY.by_part[name], part_named(name), seed).judge_function(function)
        for name, function in answers.items()
    ]
    assert verdicts
    assert [(v.part, v.message) for v in verdicts if not v.passed] == []


@pytest.mark.parametrize("exercise", LIBRARY.exercises, ids=lambda exercise: exercise.id)
def test_no_part_can_be_passed_without_reading_its_inputs(exercise, seed):
    for part in (part for part in exercise.solved_parts() if part.parameters):
        judge = Judge(exercise, part, seed)
        remembered = run_here(part.solve, judge.cases[-1])
        guesses = [remembered, 0.0, [], {}, None, [[]] * len(part.outputs)]
        assert not any(judge.judge([guess] * len(judge.cases)).passed for guess in guesses), (
            part.name
        )
