"""The models in reference/bayes/jags, run in JAGS and held against the reference samplers."""

import shutil
import subprocess
from functools import cache

import numpy as np
import pytest

from checker.judging.judge import Judge
from checker.model.course import BUNDLED, Library

pytestmark = pytest.mark.skipif(not shutil.which("jags"), reason="JAGS (`jags`) is not on PATH")

SEED = 0
BURN_IN = 1_000
# Over about 1,000 comparisons, chance alone would exceed this on under one seed in a hundred.
STANDARD_ERRORS = 5
# For each model: its part, its nodes in the order of the part's columns, and how far to thin.
MODELS = {
    "hierarchical": ("sample_hierarchical", ["theta_hat", "a", "b", "theta"], 10),
    "mixture": ("sample_bayes_mixture", ["pi", "mu", "sigma"], 20),
    "linear": ("sample_linear_regression", ["w", "sigma"], 5),
    "logistic": ("sample_logistic_regression", ["w"], 5),
}


def in_r(value):
    entries = f"c({', '.join(map(str, np.ravel(value, order='F').tolist()))})"
    return f"structure({entries}, .Dim = c{value.shape})" if np.ndim(value) == 2 else entries


def run_jags(folder, source, inputs, nodes, thin):
    data = {name: value for name, value in inputs.items() if name not in ("n", "rng")}
    script = [
        'model in "model.bug"',
        'data in "data.R"',
        "compile, nchains(1)",
        'parameters in "start.R"',
        "initialize",
        f"update {BURN_IN}",
        *(f"monitor {node}, thin({thin})" for node in nodes),
        f"update {inputs['n'] * thin}",
        "coda *",
        "exit",
    ]
    files = {
        "model.bug": [source],
        "data.R": [f"`{name}` <- {in_r(value)}" for name, value in data.items()],
        "start.R": ['`.RNG.name` <- "base::Mersenne-Twister"', f"`.RNG.seed` <- {SEED + 1}"],
        "script": script,
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    run = subprocess.run(
        ["jags", "script"], cwd=folder, capture_output=True, text=True, timeout=300
    )
    assert (folder / "CODAchain1.txt").exists(), run.stdout + run.stderr
    return np.loadtxt(folder / "CODAchain1.txt", usecols=1).reshape(-1, inputs["n"]).T


@cache
def judge_of(model):
    name = MODELS[model][0]
    exercise = Library().by_part[name]
    return Judge(exercise, exercise.solved_part(name), SEED)


def source_of(model):
    return (BUNDLED / "reference" / "bayes" / "jags" / f"{model}.bug").read_text()


@pytest.fixture(scope="module")
def jags_draws(tmp_path_factory):
    @cache
    def for_each_case(model, source):
        return [
            run_jags(tmp_path_factory.mktemp(model), source, case.inputs, *MODELS[model][1:])
            for case in judge_of(model).cases
        ]

    return for_each_case


def largest_gap(first, second):
    """Over means, products of pairs and the shares below five quantiles, in standard errors."""
    both = np.vstack([first, second])
    cuts = np.quantile(both, [0.05, 0.25, 0.5, 0.75, 0.95], axis=0)
    i, j = np.triu_indices(both.shape[1])

    def estimate(draws):
        offsets = draws - both.mean(axis=0)
        values = np.hstack([draws, offsets[:, i] * offsets[:, j], *(draws < cut for cut in cuts)])
        # Batches far longer than the autocorrelation time have nearly independent means.
        batches = values.reshape(50, -1, values.shape[1]).mean(axis=1)
        return batches.mean(axis=0), batches.var(axis=0, ddof=1) / len(batches)

    (ours, our_noise), (theirs, their_noise) = estimate(first), estimate(second)
    return np.max(np.abs(ours - theirs) / np.sqrt(our_noise + their_noise))


def gaps_from_the_reference(model, draws):
    judge = judge_of(model)
    references = [judge.part.solve(**case.copied_inputs()) for case in judge.cases]
    return [largest_gap(*pair) for pair in zip(references, draws, strict=True)]


@pytest.mark.parametrize("model", MODELS)
def test_the_reference_sampler_agrees_with_jags(model, jags_draws):
    gaps = gaps_from_the_reference(model, jags_draws(model, source_of(model)))
    assert max(gaps) < STANDARD_ERRORS


@pytest.mark.parametrize("model", MODELS)
def test_the_draws_of_jags_pass_as_an_answer(model, jags_draws):
    verdict = judge_of(model).judge(jags_draws(model, source_of(model)))
    assert verdict.passed, verdict.message


@pytest.mark.parametrize(
    ("model", "right", "wrong"),
    [
        ("hierarchical", "1 + (kappa - 2) * theta_hat", "kappa * theta_hat"),
        ("mixture", "dnorm(170, 0.01)", "dnorm(170, 0.04)"),
        ("linear", "dunif(0, 100)", "dunif(0, 120)"),
        ("logistic", "dnorm(0, lam)", "dnorm(0, 1 / lam)"),
    ],
)
def test_a_changed_model_disagrees(model, right, wrong, jags_draws):
    draws = jags_draws(model, source_of(model).replace(right, wrong))
    assert max(gaps_from_the_reference(model, draws)) > STANDARD_ERRORS
    assert not judge_of(model).judge(draws).passed
