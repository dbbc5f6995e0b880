"""Lays a verdict's values out as numbers and matrices, and marks the entries that differ.

A verdict holds its values as Python source. A class shares most of them, so layouts are cached.
"""

import math
import re
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from checker.numeric.arrays import Array
from checker.numeric.comparison import DEFAULT_TOLERANCE, same_shape

_MAX_ROWS, _MAX_COLUMNS = 12, 10
_USUAL_DIGITS, _ALL_DIGITS = 6, 10
_NUMBER = re.compile(r"-?(?:\d{1,17}(?:\.\d+)?(?:e[-+]\d+)?|np\.inf|np\.nan)", re.ASCII)
_ROW = r"\[#(?:,#)*\]"
_OUTLINE = re.compile(rf"#|np\.array\((?:{_ROW}|\[{_ROW}(?:,{_ROW})*\])\)")


@lru_cache(maxsize=4096)
def laid_out(source: str, beside: str = "") -> Markup:
    """Entries that differ from those of the value `beside` it are marked."""
    values, others = numbers_in(source), numbers_in(beside)
    if values is None:
        return Markup("<pre>{}</pre>").format(source)
    if others is None or not same_shape(values, others):
        return _html(values, np.zeros(values.shape, bool), _USUAL_DIGITS)
    others = others.reshape(values.shape)
    differs = _differs(values, others)
    pairs = list(zip(values[differs].tolist(), others[differs].tolist(), strict=True))
    enough = (
        digits
        for digits in range(_USUAL_DIGITS, _ALL_DIGITS)
        if all(_number(ours, digits) != _number(theirs, digits) for ours, theirs in pairs)
    )
    return _html(values, differs, next(enough, _ALL_DIGITS))


@lru_cache(maxsize=4096)
def numbers_in(source: str) -> Array | None:
    """The number, vector or matrix that `source` spells, if it is whole and fits a page."""
    outline = "".join(_NUMBER.sub("#", source).split())
    if "#" in source or not _OUTLINE.fullmatch(outline):
        return None
    lengths = [row.count("#") for row in outline.split("],[")]
    axes = min(outline.count("["), 2)
    is_too_wide = axes == 2 and lengths[0] > _MAX_COLUMNS
    if len(set(lengths)) > 1 or len(lengths) > _MAX_ROWS or is_too_wide:
        return None
    entries = [float(entry.replace("np.", "")) for entry in _NUMBER.findall(source)]
    return np.reshape(entries, (len(lengths), lengths[0])[2 - axes :])


def _differs(first: Array, second: Array) -> Array:
    """The same entries are marked on both sides."""
    allowed = np.minimum(DEFAULT_TOLERANCE.allowance(first), DEFAULT_TOLERANCE.allowance(second))
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray(~((first == second) | (np.abs(first - second) <= allowed)))


def _html(values: Array, differs: Array, digits: int) -> Markup:
    def entry(value: float, is_marked: bool) -> str:
        return f"<mark>{_number(value, digits)}</mark>" if is_marked else _number(value, digits)

    if not values.ndim:
        return Markup(f'<span class="number">{entry(float(values), bool(differs))}</span>')
    if values.ndim == 1 and len(values) > _MAX_COLUMNS:
        entries = "</span> <span>".join(map(entry, values.tolist(), differs.tolist()))
        return Markup(f'<div class="matrix"><div class="long"><span>{entries}</span></div></div>')
    rows = (
        "".join(f"<td>{entry(*pair)}</td>" for pair in zip(*row, strict=True))
        for row in zip(np.atleast_2d(values).tolist(), np.atleast_2d(differs).tolist(), strict=True)
    )
    return Markup(f'<div class="matrix"><table><tr>{"</tr><tr>".join(rows)}</tr></table></div>')


def _number(value: float, digits: int) -> str:
    if not math.isfinite(value):
        return str(value).replace("-", "−").replace("inf", "∞").replace("nan", "NaN")
    if value.is_integer() and abs(value) < 10**_ALL_DIGITS:
        digits = _ALL_DIGITS
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    text = f"{mantissa}×10<sup>{int(exponent)}</sup>" if exponent else mantissa
    return text.replace("-", "−")
