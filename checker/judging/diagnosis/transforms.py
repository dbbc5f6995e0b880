"""The answer is a fixed function of the right one: its negative, its inverse, its transpose."""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.naming import named
from checker.judging.diagnosis.series import MIN_EVIDENCE, Series, distinct
from checker.numeric.arrays import Array

_OFF_BY_ONE = "Check the constant terms, and where any counting starts"
# Each is a code, the function of a right entry, and what is then said of the answer.
_OF_ENTRIES: list[tuple[Code, Callable[[Any], Any], str]] = [
    (Code.SIGN, np.negative, "has the wrong sign. Look for a minus that was lost or added"),
    (
        Code.COMPLEMENT,
        lambda x: 1 - x,
        "is one minus what it should be. Check which of the two outcomes it refers to",
    ),
    (Code.OFFSET, lambda x: x + 1, f"is too large by 1. {_OFF_BY_ONE}"),
    (Code.OFFSET, lambda x: x - 1, f"is too small by 1. {_OFF_BY_ONE}"),
    (
        Code.INVERSE,
        np.reciprocal,
        "is the reciprocal of what it should be. Look for a ratio that is upside down, or a "
        "precision in place of a variance",
    ),
    (Code.LOG, np.log, "is the logarithm of what it should be. Look for a missing exp"),
    (Code.LOG, lambda x: -np.log(x), "is minus the logarithm of what it should be"),
    (Code.EXP, np.exp, "is the exponential of what it should be. Look for a missing log"),
    (
        Code.SQUARE,
        np.square,
        "is the square of what it should be. Look for a missing root, or a missing ½ in an "
        "exponent",
    ),
    (
        Code.ROOT,
        np.sqrt,
        "is the square root of what it should be. Look for a missing square, such as a "
        "standard deviation in place of a variance",
    ),
    (Code.SOME_SIGNS, np.abs, "is the absolute value of what it should be: its sign is lost"),
]
# Each is a code, the way back from a matrix to the right one, and what is then said.
_OF_MATRICES: list[tuple[Code, Callable[[Array], Array], str]] = [
    (
        Code.INVERSE,
        np.linalg.inv,
        "is the inverse of the matrix that it should be. Look for a missing or extra inverse, "
        "such as a precision in place of a covariance",
    ),
    (
        Code.ROOT,
        lambda x: x @ x.swapaxes(-1, -2),
        "is a square root of the matrix that it should be, such as a Cholesky factor",
    ),
    (
        Code.ROOT,
        lambda x: x.swapaxes(-1, -2) @ x,
        "is a square root of the matrix that it should be, such as a Cholesky factor",
    ),
]


def constant_result(series: Series) -> Finding | None:
    got = series.got
    if np.isnan(got[0]) or not (got == got[0]).all() or series.evidence < 2:
        return None
    if len(series.target.rows) < MIN_EVIDENCE:
        return None
    sentence = f"is {got[0]:.6g} throughout, but it should depend on the inputs."
    return Finding(Code.CONSTANT_RESULT, f"{series.subject} {sentence}")


def of_entries(series: Series) -> Finding | None:
    if distinct(series.right[series.wrong]) < 2:
        return None
    at = series.telling.argmax()
    got, right = series.got[at], series.right[at]
    for code, transform, sentence in _OF_ENTRIES:
        is_refuted = abs(transform(right) - got) > 0.1 * abs(got) and series.telling[at]
        if not is_refuted and series.evidence and series.is_image(transform):
            return Finding(code, f"{series.subject} {sentence}.")
    return None


def of_matrices(series: Series) -> Finding | None:
    shapes = [row.value.shape for row in series.target.rows]
    if series.evidence < MIN_EVIDENCE or not all(map(is_square, shapes)):
        return None
    for code, way_back, sentence in _OF_MATRICES:
        try:
            if all(series.matches(way_back(got), right) for got, right in series.pairs()):
                return Finding(code, f"{series.subject} {sentence}.")
        except np.linalg.LinAlgError:
            continue
    if all(series.matches(got, right @ right) for got, right in series.pairs()):
        sentence = "is the square of the matrix that it should be."
        return Finding(Code.SQUARE, f"{series.subject} {sentence}")
    return None


def power(series: Series) -> Finding | None:
    """Any other power, or a power times a constant."""
    usable = np.flatnonzero(series.telling & (series.got > 0) & (series.right > 0))
    if series.evidence <= MIN_EVIDENCE or len(usable) < 2:
        return None
    ends = usable[[series.right[usable].argmin(), series.right[usable].argmax()]]
    got, right = series.got[ends], series.right[ends]
    exponent = np.round(2 * np.log(got[1] / got[0]) / np.log(right[1] / right[0])) / 2
    factor = got[0] / right[0] ** exponent
    if exponent in (0, 1) or not np.isfinite(factor) or not factor:
        return None
    if not series.is_image(lambda x: factor * x**exponent):
        return None
    scaled = "" if named(factor) == "1" else f", times {named(factor)}"
    sentence = f"is what it should be to the power {named(exponent)}{scaled}."
    return Finding(Code.POWER, f"{series.subject} {sentence} Check the powers and divisions.")


def some_signs(series: Series) -> Finding | None:
    sizes_agree = np.abs(np.abs(series.got) - np.abs(series.right)) <= series.target.slack
    if series.evidence < MIN_EVIDENCE or not sizes_agree.all():
        return None
    sentence = "has the right magnitude everywhere, but at times the wrong sign."
    return Finding(Code.SOME_SIGNS, f"{series.subject} {sentence}")


def is_square(shape: tuple[int, ...]) -> bool:
    return len(shape) >= 2 and shape[-1] == shape[-2]
