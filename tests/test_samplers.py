"""Samplers are judged by their distribution, chains included."""

import numpy as np
import pytest
from classroom import write_files
from scipy import signal

from checker.judging.judge import Judge
from checker.model.course import Library
from checker.verifying.verify import verify

EXERCISE = '''"""Gaussian draws.

Return n draws with that mean and precision, using rng.
"""
from functools import cache
from typing import Annotated
import numpy as np
from checker.model import Array, data, generators, part, positives, reals
from checker.numeric import Target, under_gaussian

def gaussian(draw):
    mean, precision = draw(reals()), draw(positives())
    target = cache(lambda: Target(under_gaussian(mean, 1 / precision, order=60)))
    return {"mean": mean, "precision": precision, "target": target}

Mean = Annotated[float, reals().taken_from(gaussian, "mean")]
Precision = Annotated[float, positives().taken_from(gaussian, "precision")]
Count = Annotated[int, data("whole number", lambda draw: 2000)]
Rng = Annotated[np.random.Generator, generators()]

@part
def independent(mean: Mean, precision: Precision, n: Count, rng: Rng) -> Array:
    """They are independent."""

@part
def chained(mean: Mean, precision: Precision, n: Count, rng: Rng) -> Array:
    """They are worth 150 independent ones."""

independent.verifier(lambda answer, target, n: target().judge(answer, n))
chained.verifier(lambda answer, target, n: target().judge(answer, n, worth=150))
'''
REFERENCE = '''import sympy as sp
from checker.proof import integral, normal
from exercises.draws import chained, independent

def deviation(precision):
    return precision**-0.5

def derive(proof, implements, precision):
    z, scale = proof.scalar("z"), proof.define("scale", 1 / sp.sqrt(precision))
    proof.claim("the variance", integral((scale * z) ** 2 * normal(z, 0, 1), z), 1 / precision)
    proof.step("z has variance 1", 1 / precision)
    implements(scale, lambda precision: deviation(precision))

def solve(mean, precision, n, rng):
    return mean + deviation(precision) * rng.normal(size=n)

def precision_for_variance(mean, precision, n, rng):
    """A precision is no variance."""
    return solve(mean, 1 / precision, n, rng)

def uncentred(mean, precision, n, rng):
    """Where is the mean?"""
    return solve(0, precision, n, rng)

for part in (independent, chained):
    part.derivation(derive)
    part.solution(solve)
    part.slip(precision_for_variance)
    part.slip(uncentred)
'''


def chain(correlation, shift=0.0, power=-0.5):
    def sample(mean, precision, n, rng):
        noise = rng.normal(size=n + 500) * np.sqrt(1 - correlation**2)
        draws = signal.lfilter([1], [1, -correlation], noise)[500:]
        return mean + (draws + shift) * precision**power

    return sample


@pytest.fixture(scope="module")
def exercise(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_files(folder, {"exercises/draws.py": EXERCISE, "reference/draws.py": REFERENCE})
    return Library([folder]).exercise("draws")


def verdicts(exercise, name, sampler, runs=5):
    part = exercise.solved_part(name)
    return [Judge(exercise, part, seed).judge_function(sampler) for seed in range(runs)]


def test_a_sampler_exercise_verifies(exercise):
    assert verify(exercise, seed=0).problems == []


# A correlation of 0.86 makes 2,000 draws worth just the 150 that are promised.
@pytest.mark.parametrize(
    ("name", "correlation"), [("independent", 0), ("chained", 0), ("chained", 0.86)]
)
def test_right_samplers_pass_and_biased_ones_fail(exercise, name, correlation):
    assert all(v.passed for v in verdicts(exercise, name, chain(correlation)))
    for verdict in verdicts(exercise, name, chain(correlation, shift=0.2)):
        assert "The mean of x is off" in verdict.message
        assert verdict.slip == ""
    for verdict in verdicts(exercise, name, chain(correlation, power=0.5)):
        assert verdict.slip == "precision_for_variance"


WRONG = {
    "uniform with the right moments": lambda m, p, n, rng: (
        m + rng.uniform(-1, 1, n) * (3 / p) ** 0.5
    ),
    "two points": lambda m, p, n, rng: m + rng.choice([-1, 1], n) / p**0.5,
    "constant": lambda m, p, n, rng: np.full(n, m),
    "too few": lambda m, p, n, rng: rng.normal(m, p**-0.5, n // 2),
    "infinite": lambda m, p, n, rng: np.full(n, np.inf),
    "enormous": lambda m, p, n, rng: rng.normal(size=n) * 1e300,
}


@pytest.mark.parametrize("name", ["independent", "chained"])
@pytest.mark.parametrize("mistake", WRONG)
def test_other_distributions_fail(exercise, name, mistake):
    assert not any(v.passed for v in verdicts(exercise, name, WRONG[mistake], runs=2))


def test_correlation_fails_where_independence_is_asked_for(exercise):
    assert not any(v.passed for v in verdicts(exercise, "independent", chain(0.1)))


def test_draws_that_are_too_regular_are_not_independent(exercise):
    def antithetic(mean, precision, n, rng):
        half = rng.normal(size=n // 2)
        return mean + rng.permutation(np.r_[half, -half]) / precision**0.5

    assert all("varies less" in v.message for v in verdicts(exercise, "independent", antithetic))


def test_a_chain_that_mixes_too_slowly_is_told_so(exercise):
    for verdict in verdicts(exercise, "chained", chain(0.995)):
        assert "mix too slowly" in verdict.message
