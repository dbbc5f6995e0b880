"""A known change to a right answer gets its code, on any seed, and rubbish gets none."""

from copy import copy

import numpy as np
import pytest
from bundled import LIBRARY
from diagnosed_parts import PARTS, judge_of
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from numpy.linalg import cholesky, inv

from checker.judging.attempts import run_here
from checker.judging.diagnosis.codes import WEAK, Code
from checker.judging.diagnosis.diagnoser import Diagnoser
from checker.judging.diagnosis.naming import named
from checker.judging.judge import Judge
from checker.judging.verdict import Status
from checker.model.course import BUNDLED
from checker.runtime.calls import Raised
from checker.runtime.plain import Sampled

seeds = st.integers(0, 2**128)
TAU = 2 * np.pi
right = {name: part.solve for name, part in PARTS.items()}


def changed(name, change):
    return lambda *inputs: change(right[name](*inputs), *inputs)


def with_entry_spoilt(vector, *_):
    return np.r_[vector[:-1], vector[-1] ** 2 + 5]


def noise(*inputs):
    return np.random.default_rng(list(repr(inputs).encode())).uniform(0.2, 3) ** 2


# The part, the change to its answer, the code, and words that the sentence must hold.
CHANGES = [
    ("spread", lambda v, x, s: 2 * v, "factor", "is 2 times"),
    ("spread", lambda v, x, s: v / 2, "factor", "is ½ times"),
    ("spread", lambda v, x, s: v * TAU, "factor", "is 2π times"),
    ("spread", lambda v, x, s: v / TAU**0.5, "factor", "is 1/√(2π) times"),
    ("spread", lambda v, x, s: v * 1.2345, "factor", "1.234"),
    ("spread", lambda v, x, s: v * len(x), "size_factor", "is N times"),
    ("spread", lambda v, x, s: v * len(x) / (len(x) - 1), "size_factor", "N/(N−1) times"),
    ("spread", lambda v, x, s: v * len(x) / np.float64(len(x) - 1), "size_factor", "N/(N−1)"),
    ("spread", lambda v, x, s: v * TAU ** (len(x) / 2), "size_factor", "(2π)^(N/2) times"),
    ("spread", lambda v, x, s: v * s**2, "input_factor", "only on s."),
    ("spread", lambda v, x, s: v + 1, "offset", "too large by 1."),
    ("spread", lambda v, x, s: v - np.log(TAU) / 2, "offset", "too small by ½ ln 2π"),
    ("spread", lambda v, x, s: v + len(x) * np.log(TAU) / 2, "size_offset", "½ ln 2π · N"),
    ("spread", lambda v, x, s: v + np.log(s), "input_offset", "only on s."),
    ("spread", lambda v, x, s: 2 * v + 1, "factor_and_offset", "2 times what it should be, plus 1"),
    ("spread", lambda v, x, s: 1 / (1 / v + s), "denominator", "only on s."),
    ("spread", lambda v, x, s: -v, "sign", ""),
    ("spread", lambda v, x, s: 1 - v, "complement", ""),
    ("spread", lambda v, x, s: 1 / v, "inverse", "reciprocal"),
    ("spread", lambda v, x, s: np.log(v), "log", ""),
    ("spread", lambda v, x, s: np.exp(v), "exp", ""),
    ("spread", lambda v, x, s: v**2, "square", ""),
    ("spread", lambda v, x, s: v**0.5, "root", ""),
    ("spread", lambda v, x, s: v**3, "power", "power 3"),
    ("spread", lambda v, x, s: 0.0, "constant_result", "is 0 throughout"),
    ("spread", lambda v, x, s: None, "no_return", ""),
    ("spread", lambda v, x, s: round(v, 4), "imprecise", ""),
    ("spread", lambda v, x, s: np.mean(x**2) + 1.5, "ignored_input", "when s changes"),
    ("spread", lambda v, x, s: v if len(x) > 1 else v + s, "some_sizes", "where N = 1"),
    ("gain", lambda G, A, B: G.T, "transpose", ""),
    ("gain", lambda G, A, B: inv(G), "inverse", "matrix"),
    ("gain", lambda G, A, B: G @ G, "square", "matrix"),
    ("gain", lambda G, A, B: G[::-1], "order", "reverse"),
    ("gain", lambda G, A, B: G.ravel(), "shape", "right numbers"),
    ("gain", lambda G, A, B: np.diag(G), "shape", "only the diagonal"),
    ("gain", lambda G, A, B: G + np.eye(len(A)), "some_entries", "only on its diagonal"),
    ("pooled", lambda C, A, B: cholesky(C), "root", "Cholesky"),
    ("pooled", lambda C, A, B: A * B / (A + B), "one_dimension", "D = 1"),
    ("pooled", lambda C, A, B: A * B * inv(A + B), "diagonal_only", "A and B are diagonal"),
    ("pooled", lambda C, A, B: A @ B @ inv(A + B), "commuting_only", "A and B commute"),
    ("column_means", lambda m, X, w: m * len(X) / X.shape[1], "size_factor", "N · 1/D"),
    ("column_means", lambda m, X, w: m if len(X) == len(m) else m + noise(X), "equal_sizes", ""),
    ("moments", lambda r, x, m, s: (np.tanh(x + 0.5) * s, r[1]), "ignored_input", "m changes"),
    ("column_means", lambda m, X, w: m.sum(), "summed", "sum"),
    ("column_means", lambda m, X, w: (X + w) / len(X), "not_summed", "sum"),
    ("column_means", lambda m, X, w: X.mean(axis=1) + w.sum(), "shape", "(N,), but should have"),
    ("column_means", with_entry_spoilt, "some_entries", "only in its last entry"),
    ("column_means", lambda m, X, w: np.abs(m), "some_signs", ""),
    ("column_means", lambda m, X, w: X.T @ np.ones(9), "shape_error", "matrix product"),
    ("shares", lambda p, a: np.exp(a - a.max()), "not_normalised", "sum to 1"),
    ("shares", lambda p, a: np.exp(a), "not_normalised", "should sum"),
    ("shares", lambda p, a: np.exp(a) / np.exp(a).sum(), "underflow", ""),
    ("log_total", lambda t, a: np.log(np.exp(a).sum()), "underflow", ""),
    ("log_total", lambda t, a: t if a[0] > -500 else t + 1, "edge_case", "very negative"),
    ("moments", lambda r, *_: (r[1], r[0]), "outputs_swapped", "(mean, variance)"),
    ("moments", lambda r, *_: (r[0], r[1] * 2), "factor", "mean is right. Your variance is 2"),
    ("moments", lambda r, *x: (r[0], r[1] * noise(x) - 1), "wrong_output", "variance is wrong"),
    ("moments", lambda r, x, m, s: (np.tanh(x + m) * s, r[1]), "right_when_eased", "m is 0"),
    ("moments", lambda r, x, m, s: (r[0], r[1] + np.cos(7 * s) + 2), "some_terms", "with s, but"),
    ("bump", lambda f, m, s: lambda x: 2 * f(x), "factor", "returned function is 2 times"),
    ("bump", lambda f, m, s: lambda x: f(x) * noise(m), "varying_factor", "same at every point"),
    ("bump", lambda f, m, s: lambda: 0.0, "signature", "should take 1 argument"),
    ("factor_of", lambda L, A: L * 2, "factor", "The product is 4 times"),
    ("factor_of", lambda L, A: inv(L).T, "inverse", "The product"),
    ("positives_of", lambda s, x: s | {-1}, "members", "and more"),
    ("is_above", lambda b, x, y: not b, "complement", "opposite"),
]


@pytest.mark.parametrize(
    ("name", "change", "code", "words"), CHANGES, ids=[f"{row[2]} {row[3]}" for row in CHANGES]
)
@settings(max_examples=2)
@given(seed=seeds)
def test_a_known_change_gets_its_code(name, change, code, words, seed):
    judge = judge_of(name, seed)
    verdict = judge.judge_function(changed(name, change), lambda _: False)
    assert (verdict.diagnosis, words in verdict.finding) == (code, True), verdict.message
    assert verdict.finding in verdict.message


@settings(max_examples=30)
@given(seed=seeds, name=st.sampled_from(["spread", "gain", "column_means", "log_total"]))
def test_random_numbers_get_no_specific_code(seed, name):
    rng = np.random.default_rng(seed)
    answer = changed(name, lambda value, *_: value + rng.normal(size=np.shape(value)))
    assert judge_of(name, seed).judge_function(answer).diagnosis in ("", *WEAK)


@settings(max_examples=40)
@given(
    seed=seeds,
    change=st.sampled_from([row[1] for row in CHANGES[:24]]),
    odd_one=st.integers(8, 23),
    is_spared=st.booleans(),
)
def test_one_case_that_does_not_fit_refutes_a_relation(seed, change, odd_one, is_spared):
    judge = judge_of("spread", seed)
    answers = [run_here(changed("spread", change), case) for case in judge.cases]
    before = judge.judge(answers).diagnosis
    value = judge.expected[odd_one]["the result"]
    odd = value if is_spared else value * 1.37 + 0.11
    if answers[odd_one] != pytest.approx(odd):
        answers[odd_one] = odd
        assert judge.judge(answers).diagnosis != before


@settings(max_examples=20)
@given(seed=seeds, other=st.sampled_from([lambda v: v, lambda v: v + 1]))
def test_a_mistake_on_every_other_case_gets_no_specific_code(seed, other):
    judge, rng = judge_of("spread", seed), np.random.default_rng(seed)
    values = [expected["the result"] for expected in judge.expected]
    is_doubled = [*rng.permutation(24) % 2, *rng.integers(2, size=len(values) - 24)]
    answers = [
        2 * v if doubled else other(v) for v, doubled in zip(values, is_doubled, strict=True)
    ]
    assert judge.judge(answers).diagnosis in ("", *WEAK)


@pytest.mark.parametrize("extreme", [1e-300, 1e300])
def test_one_extreme_value_does_not_make_everything_fit(extreme):
    judge, rng = judge_of("spread", 0), np.random.default_rng(0)
    answers = [expected["the result"] * rng.uniform(0.3, 3) for expected in judge.expected]
    answers[5] = extreme
    assert judge.judge(answers).diagnosis in ("", *WEAK)


def test_one_scalar_case_is_a_coincidence():
    for answer in (2 * np.e, -np.e, 1.0, np.e**2, 1 / np.e, np.e + 1):
        verdict = judge_of("euler", 0).judge([answer])
        assert (verdict.status, verdict.diagnosis) == (Status.WRONG, "")


def test_a_code_needs_every_wrong_output_explained():
    answer = changed("moments", lambda r, *x: (-r[0], r[1] * noise(x) - 1))
    verdict = judge_of("moments", 0).judge_function(answer)
    assert verdict.diagnosis == "wrong_output"
    assert "mean has the wrong sign" in verdict.finding


def test_a_wrong_signature_is_told_from_a_wrong_call_inside():
    judged = judge_of("spread", 0).judge_function
    for function in (lambda x: 0, lambda x, s, t: 0, lambda x, *, s: 0, lambda x, s, *, t: 0):
        verdict = judged(function)
        assert (verdict.status, verdict.diagnosis) == (Status.ERROR, "signature")
        assert "spread(x, s)" in verdict.finding
    assert judged(lambda x, s: with_entry_spoilt()).diagnosis == ""


def test_unmarked_cases_decide_nothing_and_a_pass_never_runs_them():
    judge = judge_of("pooled", 0)
    calls = []
    assert judge.judge_function(lambda A, B: calls.append(A) or right["pooled"](A, B)).passed
    assert len(calls) == len(judge.marked) < len(judge.cases)
    answers = [run_here(right["pooled"], case) if case.is_marked else None for case in judge.cases]
    assert judge.judge(answers).passed


def test_without_the_unmarked_answers_nothing_is_said_of_matrices():
    judge = judge_of("pooled", 0)
    answers = [run_here(lambda A, B: A @ B @ inv(A + B), case) for case in judge.cases]
    assert judge.judge(answers).diagnosis == "commuting_only"
    assert judge.judge(answers[: len(judge.marked)]).diagnosis != "one_dimension"


def test_stored_cases_are_diagnosed_without_the_solution():
    drawn = judge_of("pooled", 0)
    part = copy(drawn.part)
    part.stored, part.solve = [*zip(drawn.cases, drawn.expected, strict=True)], None
    judged = Judge(drawn.exercise, part, 1).judge_function
    assert judged(lambda A, B: A @ B @ inv(A + B)).diagnosis == "commuting_only"
    assert judged(lambda A, B: inv(A) + inv(B)).diagnosis == "inverse"


def test_a_density_without_its_normaliser_is_told_so_even_where_it_underflows():
    def unnormalised(mu, x, alpha, beta):
        return mu ** (alpha + x.sum() - 1) * (1 - mu) ** (beta + len(x) - x.sum() - 1)

    exercise = LIBRARY.by_part["beta_posterior_pdf"]
    judge = Judge(exercise, exercise.solved_part("beta_posterior_pdf"), 0)
    assert "not normalised" in judge.judge_function(unnormalised).finding


def test_a_slip_and_a_diagnosis_are_both_given():
    exercise = LIBRARY.by_part["gaussian_product"]
    part = exercise.solved_part("gaussian_product")
    slip = next(slip for slip in part.slips if slip.name == "assumes_commuting")
    verdict = Judge(exercise, part, 0).judge_function(slip.function)
    assert (verdict.slip, verdict.diagnosis) == ("assumes_commuting", "commuting_only")


odd_arrays = arrays.arrays(float, arrays.array_shapes(min_dims=0, min_side=0, max_side=4))
odd_values = st.recursive(
    odd_arrays | st.floats() | st.none() | st.integers() | st.just(np.ones(10**5)),
    lambda inner: st.lists(inner, max_size=3) | st.lists(inner, max_size=6).map(Sampled),
    max_leaves=4,
)
odd_answers = odd_values | st.sampled_from([Raised("ZeroDivisionError", ""), Raised("OSError", "")])
odd_factors = st.sampled_from([0.0, np.inf, -np.inf, np.nan, 1e308, 1e-320, -1.0])
JUDGES = [judge_of(name, 0) for name in PARTS]


@pytest.mark.filterwarnings("error")
@settings(max_examples=250)
@given(st.sampled_from(JUDGES), odd_answers, odd_factors, st.integers(1, 30), st.booleans())
def test_odd_answers_never_make_the_rules_raise(judge, odd, factor, every, is_scaled):
    answers = [run_here(judge.part.solve, case) for case in judge.cases]
    for number in range(0, len(answers), every):
        can_scale = is_scaled and isinstance(answers[number], float | np.ndarray)
        with np.errstate(all="ignore"):
            answers[number] = answers[number] * factor if can_scale else odd
    rows = zip(answers, judge.cases, judge.expected, strict=True)
    attempts = [judge.attempt(*row) for row in rows]
    if not all(attempt.is_right for attempt in attempts[: len(judge.marked)]):
        # The judge would hide an exception, so the rules are called directly.
        found = Diagnoser(judge.part, judge.cases, judge.expected).diagnose(answers, attempts)
        assert found is None or found.sentence.endswith(".")


@pytest.mark.parametrize(
    ("value", "name"),
    [(1.5, "3/2"), (-0.5, "−½"), (TAU**-2, "1/(2π)²"), (1 / np.log(2), "1/(ln 2)"), (np.pi, "π")],
)
def test_constants_are_named(value, name):
    assert named(value) == name


def test_every_code_is_documented():
    page = BUNDLED / "docs" / "diagnoses.md"
    if not page.is_file():
        pytest.skip("a wheel carries no docs")
    assert [code for code in Code if f"`{code}`" not in page.read_text(encoding="utf-8")] == []
