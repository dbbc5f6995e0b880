"""Small parts, one for each kind of answer, on which mistakes can be made to order."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from checker.judging.judge import Judge
from checker.model import (
    Array,
    Dim,
    Matrix,
    called_at,
    covariances,
    matrices,
    part,
    positives,
    reals,
    vectors,
)
from checker.model.course import Exercise
from checker.numeric import expect_close

N, D = Dim("N", max=6), Dim("D", max=4)
Real = Annotated[float, reals()]
Positive = Annotated[float, positives()]
Sample = Annotated[Array, vectors(N)]
Cov = Annotated[Array, covariances(D)]
PARTS = {}


def solved(function):
    """The function is both the stub and the solution."""
    PARTS[function.__name__] = made = part(function)
    made.solution(function)
    return made


def judge_of(name, seed):
    return Judge(Exercise("test", "", (name,), Path(), Path()), PARTS[name], seed)


class Moments(NamedTuple):
    mean: float
    variance: float


@solved
def spread(x: Sample, s: Positive) -> float:
    return np.mean(x**2) + s


@solved
def gain(A: Cov, B: Cov) -> Array:
    return A @ np.linalg.inv(A + B)


@solved
def pooled(A: Cov, B: Cov) -> Array:
    return np.linalg.inv(np.linalg.inv(A) + np.linalg.inv(B))


@solved
def column_means(X: Annotated[Array, matrices(N, D)], w: Annotated[Array, vectors(D)]) -> Array:
    return X.mean(axis=0) + w


@solved
def shares(a: Sample) -> Array:
    return softmax(a)


shares.case("large scores", a=[1000.0, 1001.0])


@solved
def log_total(a: Sample) -> float:
    return logsumexp(a)


log_total.case("very negative scores", a=[-1000.0, -1001.0])


@solved
def moments(x: Real, m: Real, s: Positive) -> Moments:
    return Moments(np.tanh(x - m) * s, s + np.cosh(x - m))


@solved
def bump(m: Real, s: Positive) -> Annotated[Callable[[float], float], called_at(reals())]:
    return lambda x: s / (s**2 + (x - m) ** 2)


@solved
def factor_of(A: Cov) -> Matrix:
    return np.linalg.cholesky(A)


@factor_of.verifier
def by_multiplying(A, answer):
    expect_close("the product", answer @ answer.T, A)


@solved
def positives_of(x: Sample) -> set[int]:
    return set(np.flatnonzero(x > 0))


@solved
def is_above(x: Real, y: Real) -> bool:
    return x > y


@solved
def euler() -> float:
    return np.e
