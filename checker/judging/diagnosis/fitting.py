"""Finds what a discrepancy is made of: a constant, times at most two forms."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from checker.judging.diagnosis.naming import listed, named, times
from checker.judging.diagnosis.quantities import Form, Forms
from checker.judging.diagnosis.series import MIN_EVIDENCE, Index, Series, distinct
from checker.numeric.arrays import Array

# Candidates are screened on a few entries, and only the first that pass are tried on all.
_SCREENED, _MAX_TRIED = 4, 12
_SHARP = 1e-3


@dataclass(frozen=True)
class Fit:
    constant: float
    forms: tuple[Form, ...] = ()

    @property
    def is_of_sizes(self) -> bool:
        return all(form.quantity.is_size for form in self.forms)

    @property
    def formula(self) -> str:
        """Only for a constant and sizes. One with inputs could be half of the answer."""
        if not self.forms:
            return named(self.constant)
        return times(self.constant, " · ".join(form.formula for form in self.forms))

    @property
    def ingredients(self) -> str:
        return listed(form.quantity.name for form in self.forms)


def fit(series: Series, gap: Array, doubt: Array) -> Fit | None:
    """The simplest fit to a gap, which is known to within `doubt` at each entry."""
    sharp = np.flatnonzero(series.telling & np.isfinite(gap) & (doubt < _SHARP * np.abs(gap)))
    if (evidence := distinct(series.right[sharp])) < MIN_EVIDENCE:
        return None
    best = sharp[(doubt[sharp] / np.abs(gap[sharp])).argmin()]
    failed = np.isnan(series.got)

    def tried(*forms: Form) -> Fit | None:
        shape = np.prod([form.values() for form in forms], axis=0) if forms else np.ones(len(gap))
        constant = gap[best] / shape[best]
        predicted = constant * shape
        allowed = 2 * (doubt + np.abs(predicted) * (doubt[best] / abs(gap[best])))
        is_defined = np.isfinite(predicted)
        explained = np.where(
            is_defined,
            (np.isfinite(gap) & (np.abs(gap - predicted) <= allowed))
            | (np.isnan(gap) & ~series.wrong),
            failed | np.isinf(series.got),
        )
        return Fit(float(constant), forms) if explained.all() else None

    if found := tried():
        return found
    if evidence < 2 * MIN_EVIDENCE:
        return None
    screened = np.r_[best, sharp[np.linspace(0, len(sharp) - 1, _SCREENED).astype(int)]]
    forms: Forms = series.target.remembered(Forms)
    for numbers in _candidates(forms, screened, gap, doubt):
        found = tried(*(forms[number] for number in numbers))
        if found and _is_pinned_down(found.forms):
            return found
    return None


def _is_pinned_down(forms: tuple[Form, ...]) -> bool:
    """Where a size takes few values, any of many formulas would fit."""
    names = [form.quantity.name for form in forms]
    return all(
        distinct(form.quantity.values) > 2 * names.count(form.quantity.name) for form in forms
    )


def _candidates(forms: Forms, at: Index, gap: Array, doubt: Array) -> Iterator[tuple[int, ...]]:
    """The forms, and then the pairs of them, that are in proportion to the gap at some entries."""
    table = forms.at(at)
    table, wanted = table[:, 1:] / table[:, :1], gap[at[1:]] / gap[at[0]]
    allowed = 4 * np.abs(wanted) * (doubt[at] / np.abs(gap[at])).max()
    for number in np.flatnonzero((np.abs(table - wanted) <= allowed).all(axis=1))[:_MAX_TRIED]:
        yield (int(number),)
    last = np.abs(np.outer(table[:, -1], table[:, -1]) - wanted[-1]) <= allowed[-1]
    first, second = np.nonzero(last)
    fits = (np.abs(table[first] * table[second] - wanted) <= allowed).all(axis=1) & (first < second)
    for number in np.flatnonzero(fits)[:_MAX_TRIED]:
        yield int(first[number]), int(second[number])
