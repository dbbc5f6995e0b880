"""What `Proof` asks of a derivation: its steps, claims, hypotheses and cases."""

import time

import pytest
import sympy as sp

import checker
from checker.proof import (
    Evidence,
    Proof,
    ProofError,
    det,
    dot,
    identity,
    square,
    trace,
)
from checker.time_limit import holds_within


def test_evidence_is_that_of_the_weakest_step():
    proof = Proof()
    P = proof.matrix("P", 2, 2)
    proof.claim("Cayley–Hamilton", P * P, trace(P) * P - det(P) * identity(2))
    assert (
        proof.step("in two dimensions", trace(P) * P - det(P) * identity(2))
        is Evidence.PROVED_FIXED
    )
    x = proof.scalar("x", positive=True)
    proof.lemma("a special function", sp.besselj(sp.S.Half, x))
    assert proof.step("half order", sp.sqrt(2 / (sp.pi * x)) * sp.sin(x)) is Evidence.PROVED
    assert proof.conclude() is Evidence.PROVED_FIXED


def test_a_step_must_change_something():
    proof = Proof()
    x = proof.scalar("x")
    proof.claim("nothing", x + 1, x + 1)
    with pytest.raises(ProofError, match="same expression"):
        proof.step("nothing", 1 + x)


def test_the_steps_must_reach_the_claim():
    proof = Proof()
    x = proof.scalar("x")
    proof.claim("a square", (x + 1) ** 2, x**2 + 2 * x + 1)
    proof.step("begin", x * (x + 1) + x + 1)
    with pytest.raises(ProofError, match="stop short"):
        proof.conclude()


def test_a_claim_may_not_restate_a_definition():
    proof = Proof()
    x = proof.scalar("x")
    y = proof.define("y", x**2)
    proof.claim("by fiat", y, x**2)
    proof.step("unfold", x**2)
    with pytest.raises(ProofError, match="restates"):
        proof.conclude()


def test_a_sign_must_be_plain_at_the_end():
    proof = Proof()
    a, b = (proof.vector(name, proof.size("N")) for name in "ab")
    proof.claim_sign("Cauchy", square(a) + square(b) - 2 * dot(a, b), ">=")
    proof.step("swap", square(a) + square(b) - 2 * dot(b, a))
    with pytest.raises(ProofError, match="stop short"):
        proof.conclude()
    proof.step("a square", square(a - b))
    assert proof.conclude() is Evidence.PROVED


def test_a_hypothesis_must_hold_at_the_points():
    proof = Proof()
    with pytest.raises(ProofError, match="is false"):
        proof.assume("wishful", proof.scalar("x") ** 2, 1)


def test_a_hypothesis_is_used():
    proof = Proof()
    for number, point in enumerate(proof.points):
        point.known["t"] = (-1.0) ** number
    t, y = proof.scalar("t"), proof.scalar("y")
    proof.assume("t is a label", t**2, 1)
    proof.lemma("margins", (t * y - 1) ** 2)
    assert proof.step("multiply by t²", (y - t) ** 2) is Evidence.PROVED


def test_a_case_picks_its_branch():
    proof = Proof()
    x = proof.scalar("x")
    size = proof.define("size", sp.Piecewise((sp.oo, x**3 > x / 9), (-x, True)))
    with proof.case(x / 9 >= x**3):
        proof.lemma("negative", size * (x + 1))
        assert proof.step("expand", -(x**2) - x) is Evidence.PROVED


def test_an_enumeration_names_its_counterexample():
    with pytest.raises(ProofError, match="instance 41: 40"):
        Proof().exhaust("Euler's primes", range(50), lambda n: sp.isprime(n * n + n + 41))


def test_a_call_that_never_ends_is_cut_off():
    def stubborn():
        while True:
            try:
                time.process_time()
            except Exception:
                continue

    assert holds_within(0.1, stubborn) is False


def test_a_student_may_use_plain_sympy():
    n, x = sp.symbols("n x")
    A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
    proof = checker.Proof()
    proof.start(n * (A.I + B.I).I)
    assert proof.step("factor", n * B * (A + B).I * A) is Evidence.PROVED
    with pytest.raises(ProofError, match="'commute' of 'working' is false"):
        proof.step("commute", n * B * A * (A + B).I)
    proof.start(sp.Derivative(x * sp.sin(x), x))
    assert proof.step("product rule", sp.sin(x) + x * sp.cos(x)) is Evidence.PROVED
