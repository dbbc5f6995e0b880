"""Constants, and lists, as a tutor would say them."""

import math
from collections.abc import Iterable
from fractions import Fraction

_TAU = 2 * math.pi
_CONSTANTS = {
    "": 1.0,
    "2π": _TAU,
    "√(2π)": math.sqrt(_TAU),
    "(2π)²": _TAU**2,
    "(2π)^(3/2)": _TAU**1.5,
    "π": math.pi,
    "√π": math.sqrt(math.pi),
    "√2": math.sqrt(2),
    "ln 2π": math.log(_TAU),
    "ln π": math.log(math.pi),
    "ln 2": math.log(2),
    "ln 10": math.log(10),
    "(1 + ln 2π)": 1 + math.log(_TAU),
    "e": math.e,
}
_GLYPHS = {Fraction(1, 2): "½", Fraction(1, 4): "¼"}
_SAME = 1e-6
_MAX_DENOMINATOR = 4


def named(value: float) -> str:
    """Such as 2, ½, 1/√(2π) or ½ ln 2π, and otherwise a few digits."""
    sign, size = "−" if value < 0 else "", abs(value)
    if whole := _simple(size, 16, 100):
        return sign + _GLYPHS.get(whole, str(whole))
    for largest in (1, _MAX_DENOMINATOR):
        for name, constant in _CONSTANTS.items():
            if multiple := _simple(size / constant, largest, largest):
                return sign + f"{'' if multiple == 1 else named(float(multiple))} {name}".strip()
            if multiple := _simple(size * constant, 1, largest):
                return f"{sign}{multiple}/{grouped(name)}"
    return f"{sign}{size:.4g}"


def times(value: float, formula: str) -> str:
    """A constant multiple of a formula."""
    constant = named(value)
    if constant in ("1", "−1"):
        return constant[:-1] + (formula if constant == "1" else grouped(formula))
    return f"{constant} · {formula}"


def grouped(formula: str) -> str:
    is_compound = formula[0] != "(" and (" " in formula or formula[0].isdigit())
    return f"({formula})" if is_compound else formula


def listed(names: Iterable[str], word: str = "and") -> str:
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} {word} {last}" if others else last


def _simple(size: float, denominator: int, numerator: int) -> Fraction | None:
    for below in range(1, denominator + 1):
        above = round(min(size, numerator + 1) * below)
        if 0 < above <= numerator and math.isclose(above / below, size, rel_tol=_SAME):
            return Fraction(above, below)
    return None
