"""The homework's round of EM, against the calculation by hand."""

from fractions import Fraction

import numpy as np
import pytest

from checker.judging.judge import Judge
from checker.model.course import Library

EXERCISE = Library().exercise("hw-em")
PARTS = {part.name: part for part in EXERCISE.solved_parts()}
X, R = np.array([1.0, 10, 20]), np.array([[1, 0], [0.4, 0.6], [0, 1]])
PI, MU = [Fraction(7, 15), Fraction(8, 15)], [Fraction(25, 7), Fraction(65, 4)]
VARIANCES = [Fraction(810, 49), Fraction(375, 16)]


def m_step_in_fractions(x, R):
    x = [Fraction(str(point)) for point in x]
    pi, mu, variances = [], [], []
    for column in R.T:
        shares = [Fraction(str(share)) for share in column]
        pi.append(sum(shares) / len(x))
        mu.append(np.dot(shares, x) / sum(shares))
        variances.append(np.dot(shares, [(point - mu[-1]) ** 2 for point in x]) / sum(shares))
    return pi, mu, variances


def test_the_m_step_gives_the_fractions():
    assert m_step_in_fractions(X, R) == (PI, MU, VARIANCES)
    pi, mu, sigma = PARTS["gmm1d_m_step"].solve(X, R)
    assert [*pi, *mu, *sigma**2] == pytest.approx([*PI, *MU, *VARIANCES], rel=1e-14)


def test_the_e_step_that_follows():
    new = PARTS["gmm1d_e_step"].solve(X, *PARTS["gmm1d_m_step"].solve(X, R))
    first = np.array([0.991857, 0.407180, 0.000400])
    assert new == pytest.approx(np.column_stack([first, 1 - first]), abs=5e-7)


def test_fractions_are_accepted_as_answers():
    def answer(x, R):
        pi, mu, variances = m_step_in_fractions(x, R)
        return pi, mu, [variance**0.5 for variance in variances]

    judge = Judge(EXERCISE, PARTS["gmm1d_m_step"], seed=0)
    assert "the paper case" in [case.label for case in judge.cases]
    assert judge.judge_function(answer).passed
    assert judge.judge_function(m_step_in_fractions).slip == "variance_for_deviation"
