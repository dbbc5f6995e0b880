"""Right answers pass however they are spelled, and subtly wrong ones fail, on any seed."""

from collections import namedtuple
from dataclasses import make_dataclass
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp
from answers import textbook
from bundled import LIBRARY
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.linalg import det, inv
from scipy import sparse

from checker.judging.judge import Judge
from checker.judging.verdict import Status
from checker.model.cases import cases_for
from checker.runtime.plain import plain

seeds = st.integers(0, 2**128)


def judge(name, seed=0):
    exercise = LIBRARY.by_part[name]
    return Judge(exercise, exercise.solved_part(name), seed)


def product_verdict(rewrite, seed=0):
    def answer(a, A, b, B):
        return rewrite(*textbook.gaussian_product(a, A, b, B), a, A, b, B)

    return judge("gaussian_product", seed).judge_function(answer)


SPELLINGS = {
    "lists": lambda z, c, C, *_: [z, c.tolist(), C.tolist()],
    "tuples": lambda z, c, C, *_: (z, tuple(c), tuple(map(tuple, C))),
    "a column and a 1×1": lambda z, c, C, *_: (np.array([[z]]), c[:, None], C),
    "np.matrix": lambda z, c, C, *_: (z, np.matrix(c), np.matrix(C)),
    "scalars in one dimension": lambda z, c, C, *_: (z, c.squeeze()[()], C.squeeze()[()]),
    "fractions": lambda z, c, C, *_: (Fraction(z), [*map(Fraction, c)], np.vectorize(Fraction)(C)),
    "decimal and mpmath": lambda z, c, C, *_: (Decimal(z), c, mpmath.matrix(C.tolist())),
    "sympy": lambda z, c, C, *_: (sp.sqrt(2) * sp.Rational(z / 2**0.5), sp.Matrix(c), sp.Matrix(C)),
    "sparse and long double": lambda z, c, C, *_: (np.longdouble(z), c, sparse.csr_array(C)),
    "complex with no imaginary part": lambda z, c, C, *_: (complex(z), c + 0j, C * (1 + 1e-17j)),
    "generators": lambda z, c, C, *_: iter((z, (x for x in c), C)),
    "named tuple": lambda z, c, C, *_: namedtuple("R", "z c C")(z, c, C),
    "dict": lambda z, c, C, *_: {"C": C, "z": z, "c": c},
    "dataclass": lambda z, c, C, *_: make_dataclass("R", ["c", "C", "z"])(c, C, z),
    "another formula": lambda z, c, C, a, A, b, B: (z, c, B - B @ inv(A + B) @ B),
    "through the peak": lambda z, c, C, a, A, b, B: (
        textbook.normal(c, a, A) * textbook.normal(c, b, B) / textbook.normal(c, c, C),
        c,
        C,
    ),
}

MISTAKES = {
    "right only in one dimension": lambda z, c, C, a, A, b, B: (z, c, A * B / (A + B)),
    "right only if they commute": lambda z, c, C, a, A, b, B: (z, inv(A + B) @ (B @ a + A @ b), C),
    "right up to three dimensions": lambda z, c, C, *_: (z, c[:3], C),
    "off by a hundred-thousandth": lambda z, c, C, *_: (z * (1 + 1e-5), c, C),
    "zero for a tiny density": lambda z, c, C, *_: (z if z > 1e-12 else 0.0, c, C),
    "jitter at a small scale": lambda z, c, C, *_: (z, c, C + 1e-9 * np.eye(len(c))),
    "rounded": lambda z, c, C, *_: (z, c.round(8), C.round(8)),
    "determinants apart": lambda z, c, C, a, A, b, B: (
        z * np.sqrt(det(A + B) / (det(A) + det(B))),
        c,
        C,
    ),
    "to be broadcast": lambda z, c, C, *_: (np.full(len(c), z), c, C),
    "flattened": lambda z, c, C, *_: (z, c, C.ravel()),
    "out of order": lambda z, c, C, *_: (c, C, z),
    "one too many": lambda z, c, C, *_: (z, c, C, None),
    "as text": lambda z, c, C, *_: (str(z), c, C),
    "a symbol": lambda z, c, C, *_: (sp.Symbol("z"), c, C),
    "imaginary": lambda z, c, C, *_: (z * (1 + 1j), c, C),
    "infinite": lambda z, c, C, *_: (np.inf, c, C),
    "none": lambda *_: None,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=3)
@given(seed=seeds)
def test_a_right_answer_passes_however_it_is_spelled(spelling, seed):
    verdict = product_verdict(SPELLINGS[spelling], seed)
    assert verdict.passed, verdict.message


@pytest.mark.parametrize("mistake", MISTAKES)
@settings(max_examples=3)
@given(seed=seeds)
def test_a_subtly_wrong_answer_fails(mistake, seed):
    assert product_verdict(MISTAKES[mistake], seed).status is Status.WRONG


@settings(max_examples=10)
@given(seed=seeds)
def test_any_feature_map_with_the_right_inner_products_passes(seed):
    def rotated_and_padded(phi1, phi2):
        def phi(x):
            features = np.r_[np.kron(phi2(x), phi1(x)), 0, 0]
            size = len(features)
            return np.linalg.qr(np.random.default_rng(0).normal(size=(size, size)))[0] @ features

        return phi

    def needs_equal_lengths(phi1, phi2):
        return lambda x: [
            phi1(x)[i] * phi2(x)[j] for i, j in np.ndindex(len(phi1(x)), len(phi1(x)))
        ]

    def right_only_on_the_diagonal(phi1, phi2):
        return lambda x: [np.linalg.norm(phi1(x)) * np.linalg.norm(phi2(x))]

    judged = judge("product_features", seed).judge_function
    assert judged(rotated_and_padded).passed
    assert not judged(needs_equal_lengths).passed
    assert not judged(right_only_on_the_diagonal).passed
    assert not judged(lambda phi1, phi2: lambda x: []).passed
    assert "should be a function" in judged(lambda phi1, phi2: 1.0).message


def test_a_failure_shows_the_smallest_input_both_values_and_the_slip():
    verdict = product_verdict(lambda z, c, C, a, A, b, B: (z, c, A @ B @ inv(A + B)))
    assert verdict.slip == "assumes_commuting"
    assert "commute" in verdict.message
    (difference,) = verdict.differences
    assert difference.problem == "C is wrong"
    # The input as shown reproduces the values as shown.
    shown = {name: eval(text) for name, text in verdict.inputs.items()}
    A, B = shown["A"], shown["B"]
    assert A.shape == (2, 2)
    assert eval(difference.got) == pytest.approx(A @ B @ inv(A + B))
    assert eval(difference.expected) == pytest.approx(textbook.gaussian_product(**shown)[2])


def test_a_slip_is_recognised_in_any_valid_basis():
    verdict = judge("sum_features").judge_function(
        lambda f, g: lambda x: [0, *-(f(x) + g(x))[::-1]]
    )
    assert verdict.slip == "features_added"


@pytest.mark.parametrize("mistake", ["off by a hundred-thousandth", "none", "as text", "infinite"])
def test_an_unknown_mistake_gets_no_sentence(mistake):
    assert product_verdict(MISTAKES[mistake]).hint == ""


def test_each_call_gets_its_own_inputs():
    def destructive(a, A, b, B):
        answer = textbook.gaussian_product(a, A, b, B)
        A[:] = 0
        return answer

    judged = judge("gaussian_product").judge_function
    assert judged(destructive).passed
    assert judged(textbook.gaussian_product).passed


@settings(max_examples=20)
@given(seed=seeds)
def test_every_seed_has_every_kind_of_case(seed):
    cases = cases_for(judge("sum_features").part, seed)
    lengths = {(case.sizes["M1"], case.sizes["M2"]) for case in cases}
    assert len(cases) >= 20
    assert cases[0].sizes == {"D": 1, "M1": 1, "M2": 1}
    assert any(m1 == m2 > 1 for m1, m2 in lengths)
    assert any(m1 < m2 for m1, m2 in lengths)
    assert any(m1 > m2 for m1, m2 in lengths)


rubbish = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.fractions(),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=1), inner, max_size=3)
    ),
    max_leaves=10,
)
JUDGES = [judge(name) for name in ("gaussian_product", "sum_features", "adf_log_evidence")]


@settings(max_examples=150)
@given(value=rubbish, which=st.sampled_from(JUDGES))
def test_rubbish_is_wrong_and_never_breaks_the_judge(value, which):
    assert which.judge([plain(value)] * len(which.cases)).status is Status.WRONG
