"""The answer is off by a factor, or by a term."""

from dataclasses import replace

import numpy as np

from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.fitting import fit
from checker.judging.diagnosis.naming import named
from checker.judging.diagnosis.series import MIN_EVIDENCE, Series

_ROUNDING = 1e-12


def factor_or_offset(series: Series) -> Finding | None:
    """Where both fit, one without inputs is the simpler."""
    by_factor = _factor(series)
    if by_factor and by_factor.code is not Code.INPUT_FACTOR:
        return by_factor
    by_offset = _offset(series)
    if by_offset and by_offset.code is not Code.INPUT_OFFSET:
        return by_offset
    return by_factor or by_offset


def _factor(series: Series) -> Finding | None:
    right = np.where(np.abs(series.right) > series.target.slack, series.right, np.nan)
    ratio = series.got / right
    if not (found := fit(series, ratio, np.abs(ratio * series.target.slack / right))):
        return None
    if not found.is_of_sizes:
        sentence = f"is off by a factor that depends only on {found.ingredients}."
        advice = "Check what you multiply and divide by, and to which power."
        return Finding(Code.INPUT_FACTOR, f"{series.subject} {sentence} {advice}")
    sentence = f"{series.subject} is {found.formula} times what it should be."
    if found.forms:
        return Finding(Code.SIZE_FACTOR, f"{sentence} Check where {found.ingredients} comes in.")
    return Finding(Code.FACTOR, f"{sentence} Look for a constant that was lost or added.")


def _offset(series: Series) -> Finding | None:
    doubt = series.target.slack + _ROUNDING * np.abs(series.got)
    if not (found := fit(series, series.got - series.right, doubt)):
        return None
    if not found.is_of_sizes:
        sentence = f"is off by a term that depends only on {found.ingredients}."
        advice = "Look for such a term that is missing or extra, or has the wrong sign or weight."
        return Finding(Code.INPUT_OFFSET, f"{series.subject} {sentence} {advice}")
    side = "large" if found.constant > 0 else "small"
    amount = replace(found, constant=abs(found.constant)).formula
    sentence = f"{series.subject} is too {side} by {amount}."
    if found.forms:
        advice = f"Check the terms that grow with {found.ingredients}."
        return Finding(Code.SIZE_OFFSET, f"{sentence} {advice}")
    return Finding(Code.OFFSET, f"{sentence} Check the constant terms.")


def denominator(series: Series) -> Finding | None:
    """The reciprocals differ by a term."""
    doubt = series.target.slack / series.right**2 + _ROUNDING / np.abs(series.got)
    if not (found := fit(series, 1 / series.got - 1 / series.right, doubt)):
        return None
    term = f"a term that depends only on {found.ingredients}" if found.forms else "a constant"
    sentence = f"has a reciprocal that is off by {term}. Check the terms of the denominator."
    return Finding(Code.DENOMINATOR, f"{series.subject} {sentence}")


def factor_and_offset(series: Series) -> Finding | None:
    usable = np.flatnonzero(series.telling)
    if series.evidence < MIN_EVIDENCE + 2:
        return None
    ordered = usable[series.right[usable].argsort()]
    ends = ordered[[len(ordered) // 5, -1 - len(ordered) // 5]]
    got, right = series.got[ends], series.right[ends]
    slope = (got[1] - got[0]) / (right[1] - right[0])
    shift = got[0] - slope * right[0]
    if not (np.isfinite(shift) and slope and series.is_image(lambda x: slope * x + shift)):
        return None
    plus = f"{'plus' if shift > 0 else 'minus'} {named(abs(shift))}"
    sentence = f"is {named(slope)} times what it should be, {plus}."
    advice = "Look for a constant or a sign that reaches only some of the terms."
    return Finding(Code.FACTOR_AND_OFFSET, f"{series.subject} {sentence} {advice}")
