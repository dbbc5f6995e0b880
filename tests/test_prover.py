"""What `Proof` proves at any size, and that it never proves what is false."""

from types import SimpleNamespace

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.proof import (
    Evidence,
    MultiPolygamma,
    Proof,
    ProofError,
    derivative,
    det,
    diag,
    diagonal_of,
    dot,
    entrywise,
    expectation,
    identity,
    integral,
    inv,
    normal,
    ones,
    quad,
    square,
    total,
    trace,
)
from checker.proof.evaluation import Evaluator, OutOfReach
from checker.proof.normal_form import NormalForm
from checker.proof.spot_checks import gap_between

K = sp.Symbol("K", integer=True)


def symbols(proof):
    N, M = proof.size("N"), proof.size("M")
    return SimpleNamespace(
        N=N,
        M=M,
        I=identity(N),
        J=identity(M),
        s=proof.scalar("s", positive=True),
        r=proof.scalar("r"),
        t=proof.scalar("t", positive=True),
        counts=proof.define("counts", entrywise(lambda z: 1 + z**2, proof.vector("z", N))),
        U=proof.matrix("U", N, M),
        V=proof.matrix("V", M, N),
        C=proof.covariance("C", M),
        w=proof.vector("w", M),
        k=proof.vector("k", M),
        **{name: proof.covariance(name, N) for name in "AB"},
        **{name: proof.matrix(name, N, N) for name in "PQ"},
        **{name: proof.vector(name, N) for name in "abhx"},
    )


def sigmoid(z):
    return 1 / (1 + sp.exp(-z))


def blocks(*rows):
    return sp.BlockMatrix([[*row] for row in rows])


def block_inverse(v):
    schur = inv(v.C - v.U.T * inv(v.A) * v.U)
    gain = inv(v.A) * v.U
    return inv(blocks([v.A, v.U], [v.U.T, v.C])), blocks(
        [inv(v.A) + gain * schur * gain.T, -gain * schur], [-schur * gain.T, schur]
    )


TRUE = {
    "woodbury": lambda v: (
        inv(v.A + v.U * v.C * v.V),
        inv(v.A) - inv(v.A) * v.U * inv(inv(v.C) + v.V * inv(v.A) * v.U) * v.V * inv(v.A),
    ),
    "push through": lambda v: (inv(v.I + v.U * v.V) * v.U, v.U * inv(v.J + v.V * v.U)),
    "ridge": lambda v: (
        inv(v.s * v.I + v.U * v.U.T) * v.U,
        v.U * inv(v.s * v.J + v.U.T * v.U),
    ),
    "sherman morrison": lambda v: (
        inv(v.A + v.a * v.b.T),
        inv(v.A) - inv(v.A) * v.a * v.b.T * inv(v.A) / (1 + dot(v.b, inv(v.A) * v.a)),
    ),
    "harmonic sum": lambda v: (inv(inv(v.A) + inv(v.B)), v.A * inv(v.A + v.B) * v.B),
    "block inverse": block_inverse,
    "inner product": lambda v: (dot(v.x, v.a), dot(v.a, v.x)),
    "rectangular trace": lambda v: (trace(v.U * v.V), trace(v.V * v.U)),
    "trace trick": lambda v: (quad(v.x, v.A), trace(inv(v.A) * v.x * v.x.T)),
    "similar trace": lambda v: (trace(v.P * v.Q * inv(v.P)), trace(v.Q.T)),
    "sylvester": lambda v: (det(v.I + v.U * v.V), det(v.J + v.V * v.U)),
    "determinant lemma": lambda v: (det(v.A + v.a * v.a.T), det(v.A) * (1 + quad(v.a, v.A))),
    "evidence determinant": lambda v: (
        sp.log(det(v.I / v.s + v.U * inv(v.C) * v.U.T)),
        sp.log(det(v.C + v.s * v.U.T * v.U)) - sp.log(det(v.C)) - v.N * sp.log(v.s),
    ),
    "scaled determinant": lambda v: (sp.log(det(v.s * v.A)), v.N * sp.log(v.s) + sp.log(det(v.A))),
    "gradient of ln det": lambda v: (
        derivative(sp.log(det(v.A)), v.A, along=v.B),
        trace(inv(v.A) * v.B),
    ),
    "gaussian second moment": lambda v: (
        integral(square(v.x - v.b) * normal(v.x, v.a, v.A), v.x),
        square(v.a - v.b) + trace(v.A),
    ),
    "scalar fourth moment": lambda v: (integral(v.r**4 * normal(v.r, 0, v.s), v.r), 3 * v.s**2),
    "gamma moments": lambda v: (
        expectation(v.r * sp.log(v.t) - v.t * square(v.a), v.t, "Gamma", v.s, 2),
        v.r * (sp.digamma(v.s) - sp.log(2)) - v.s * square(v.a) / 2,
    ),
    "wishart moments": lambda v: (
        expectation(sp.log(det(v.A)) - dot(v.a, v.A * v.a), v.A, "Wishart", v.B, v.s + v.N),
        MultiPolygamma(0, (v.s + v.N) / 2, v.N)
        + sp.log(det(2 * v.B))
        - (v.s + v.N) * trace(v.B * v.a * v.a.T),
    ),
    "dirichlet moments": lambda v: (
        expectation(dot(v.h, entrywise(sp.log, v.x)), v.x, "Dirichlet", v.counts),
        dot(v.h, entrywise(sp.digamma, v.counts)) - total(v.h) * sp.digamma(total(v.counts)),
    ),
    "a series": lambda v: (sp.Sum(v.s**K / sp.factorial(K), (K, 0, sp.oo)), sp.exp(v.s)),
    "a limit": lambda v: (sp.Limit((v.s**v.t - 1) / v.t, v.t, 0), sp.log(v.s)),
    "diagonals commute": lambda v: (diag(v.a) * v.b, diag(v.b) * v.a),
    "sum of products": lambda v: (
        total(entrywise(lambda p, q: p * q + 1, v.a, v.b)),
        dot(v.a, v.b) + v.N,
    ),
    "trace of a diagonal": lambda v: (trace(diag(v.a) * v.A), dot(v.a, diagonal_of(v.A))),
    "inverse of a diagonal": lambda v: (inv(diag(v.a)), diag(entrywise(lambda p: 1 / p, v.a))),
    "termwise identity": lambda v: (
        total(entrywise(sigmoid, -v.a)),
        total(entrywise(lambda p: 1 - sigmoid(p), v.a)),
    ),
    "logistic gradient": lambda v: (
        derivative(total(entrywise(lambda z: sp.log(1 + sp.exp(z)), v.U * v.w)), v.w, along=v.k),
        dot(v.k, v.U.T * entrywise(sigmoid, v.U * v.w)),
    ),
    "ln det of a diagonal": lambda v: (
        sp.log(det(diag(entrywise(sp.exp, v.a)))),
        dot(ones(v.N), v.a),
    ),
}

FALSE = {
    "commuting": lambda v: (v.A * v.B, v.B * v.A),
    "scalar rule": lambda v: (inv(inv(v.A) + inv(v.B)), v.A * v.B * inv(v.A + v.B)),
    "unstated symmetry": lambda v: (dot(v.a, v.P * v.b), dot(v.b, v.P * v.a)),
    "three in a trace": lambda v: (trace(v.P * v.Q * v.A), trace(v.Q * v.P * v.A)),
    "determinant of a sum": lambda v: (det(v.A + v.B), det(v.A) + det(v.B)),
    "one-dimensional scale": lambda v: (det(v.s * v.A), v.s * det(v.A)),
    "root of a square": lambda v: (sp.sqrt((v.s - 4) ** 2), v.s - 4),
    "sum of a product": lambda v: (total(diag(v.a) * v.b), total(v.a) * total(v.b)),
    "diagonal past a matrix": lambda v: (diag(v.a) * v.A, v.A * diag(v.a)),
    "identity's trace": lambda v: (trace(v.s * v.I + v.U * v.V), v.s * v.M + trace(v.V * v.U)),
    "log of a mean": lambda v: (expectation(sp.log(v.t), v.t, "Gamma", v.s, 1), sp.log(v.s)),
    "square of a mean": lambda v: (expectation(v.t**2, v.t, "Gamma", v.s, 1), v.s**2),
    "a tiny error": lambda v: (square(v.a), square(v.a) * (1 + sp.Rational(1, 10**20))),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_identities_are_proved_at_any_size(name):
    proof = Proof()
    left, right = TRUE[name](symbols(proof))
    proof.claim(name, left, right)
    assert proof.step(name, right) is Evidence.PROVED
    assert name in str(proof)


@pytest.mark.parametrize("name", FALSE)
def test_false_identities_are_refuted_and_never_proved(name):
    proof = Proof()
    left, right = FALSE[name](symbols(proof))
    assert not NormalForm(solve_integrals=True).are_equal(left, right)
    proof.claim(name, left, right)
    with pytest.raises(ProofError, match="is false"):
        proof.step(name, right)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.data())
def test_the_prover_agrees_with_arithmetic_on_near_misses(data):
    proof = Proof()
    v = symbols(proof)
    factors = [v.A, v.P, v.P.T, inv(v.A), inv(v.A + v.B), v.a * v.b.T, diag(v.a), v.U * v.V]
    first = data.draw(st.lists(st.sampled_from(factors), min_size=2, max_size=4))
    second = data.draw(st.permutations(first))
    wrap = data.draw(
        st.sampled_from([lambda m: m, trace, lambda m: dot(v.x, m * v.x), lambda m: det(v.I + m)])
    )
    left, right = wrap(sp.MatMul(*first)), wrap(sp.MatMul(*second))
    if NormalForm(solve_integrals=False).are_equal(left, right):
        for point in proof.points[:3]:
            try:
                assert gap_between(Evaluator(proof.scope, point), left, right) is None
            except OutOfReach:
                continue
