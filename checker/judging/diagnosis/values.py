"""Tries the rules on the values of one output, from the most telling to the least."""

from collections.abc import Sequence

import numpy as np

from checker.judging.diagnosis import (
    discrepancies,
    layout,
    places,
    proportions,
    symptoms,
    transforms,
)
from checker.judging.diagnosis.codes import Finding
from checker.judging.diagnosis.series import Series, Target, distinct
from checker.numeric.arrays import Array
from checker.numeric.comparison import same_shape

# These give the whole of the error, and so say more than the kind of case that it shows on.
_RELATIONS = (
    transforms.constant_result,
    transforms.of_entries,
    transforms.of_matrices,
    layout.reordered,
    proportions.not_normalised,
    discrepancies.factor_or_offset,
    transforms.power,
    discrepancies.factor_and_offset,
    discrepancies.denominator,
    transforms.some_signs,
)
_SYMPTOMS = (
    proportions.varying_between_cases,
    proportions.varying,
    places.some_entries,
    symptoms.imprecise,
    symptoms.impossible_value,
    symptoms.direction,
)
# An error that depends on a real input differs in nearly all cases.
_VARIED = 0.8


class Values:
    """What a student returned for each row of a target, in whatever shapes."""

    def __init__(self, subject: str, target: Target, values: Sequence[Array]) -> None:
        self._subject, self._target, self._values = subject, target, values
        self._series = None
        pairs = [(got, row.value) for got, row in zip(values, target.rows, strict=True)]
        if all(same_shape(*pair) for pair in pairs):
            self._series = Series(subject, target, [got.reshape(its.shape) for got, its in pairs])

    def relation(self) -> Finding | None:
        if self._series is None:
            return layout.misshapen(self._subject, self._target, self._values)
        return next(filter(None, (rule(self._series) for rule in _RELATIONS)), None)

    def is_piecewise(self) -> bool:
        """Many cases share one factor or one offset, so the others show a second mistake."""
        if (series := self._series) is None:
            return False
        got, right = (
            np.add.reduceat(entries, series.target.starts)[series.wrong_rows]
            / series.target.lengths[series.wrong_rows]
            for entries in (series.got, series.right)
        )
        return min(distinct(got / right), distinct(got - right)) < _VARIED * min(len(got), 100)

    def symptom(self) -> Finding | None:
        if self._series is None:
            return None
        return next(filter(None, (rule(self._series) for rule in _SYMPTOMS)), None)
