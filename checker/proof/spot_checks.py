"""Compares two expressions at a point."""

from typing import Any

import mpmath
import numpy as np

from checker.proof.arithmetic import DIGITS
from checker.proof.evaluation import Evaluator, OutOfReach
from checker.proof.notation import Expectation, SpaceIntegral, Sym

_PRECISE_AGREEMENT = 1e-30
# Integrals are taken, and inputs meet their hypotheses, in double precision only.
_ROUGH_AGREEMENT = 1e-8


def gap_between(evaluate: Evaluator, left: Sym, right: Sym) -> str | None:
    """None if the sides agree at the evaluator's point, and otherwise their two values."""
    with mpmath.workdps(DIGITS):
        try:
            if not evaluate.is_true(evaluate.scope.condition):
                raise OutOfReach("too few points meet the condition")
            first, second = (np.ravel(evaluate(side)) for side in (left, right))
        except ZeroDivisionError:
            raise OutOfReach("a division by zero, or a singular matrix") from None
        if not all(map(_is_real, [*first, *second])):
            raise OutOfReach("a side is not a real number")
        sizes = [max(map(abs, side)) for side in (first, second)]
        # A side that cancels to nothing gives no scale.
        scale = max(sizes) if all(sizes) else 1
        meanings = [left, right, *evaluate.scope.definitions.values()]
        is_rough = evaluate.scope.hypotheses or any(
            side.has(SpaceIntegral, Expectation) for side in meanings
        )
        allowed = scale * (_ROUGH_AGREEMENT if is_rough else _PRECISE_AGREEMENT)
        for ours, theirs in zip(first, second, strict=True):
            if abs(ours - theirs) > allowed:
                return f"{mpmath.nstr(ours, 10)} against {mpmath.nstr(theirs, 10)}"
    return None


def _is_real(number: Any) -> bool:
    return bool(mpmath.isfinite(number)) and not mpmath.im(number)
