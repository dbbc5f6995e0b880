"""Three kinds of number in which an expression can be evaluated. Matrices are numpy arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from checker.proof.notation import Sym, det, inv

DIGITS = 100


@dataclass(frozen=True)
class Arithmetic:
    constant: Callable[[Sym], Any]
    # From an input's floats, entry by entry.
    given: Callable[[Any], Any]
    function: Callable[[Any, int], Callable[..., Any]]
    inverse: Callable[[Any], Any]
    determinant: Callable[[Any], Any]


def _compiled(*modules: str) -> Callable[[Any, int], Callable[..., Any]]:
    @cache
    def compile_function(head: Any, count: int) -> Any:
        arguments = sp.symbols(f"x:{count}")
        return sp.lambdify(arguments, head(*arguments), modules)

    return compile_function


def _precise(number: Sym) -> Any:
    return mpmath.mpmathify(float(number) if number in (sp.oo, -sp.oo) else number.evalf(DIGITS))


def _precise_matrix(array: Any) -> Any:
    return mpmath.matrix(array.tolist())


# Use inside `mpmath.workdps(DIGITS)`.
PRECISE = Arithmetic(
    constant=_precise,
    given=np.frompyfunc(mpmath.mpmathify, 1, 1),
    function=_compiled("mpmath"),
    inverse=lambda array: np.array(mpmath.inverse(_precise_matrix(array)).tolist(), dtype=object),
    determinant=lambda array: mpmath.det(_precise_matrix(array)),
)

# Values may have a leading axis, for the many points of a quadrature.
BATCHED = Arithmetic(
    constant=np.float64,
    given=lambda value: np.asarray(value, dtype=float),
    function=_compiled("scipy", "numpy"),
    inverse=np.linalg.inv,
    determinant=np.linalg.det,
)

SYMBOLIC = Arithmetic(
    constant=lambda number: number,
    given=lambda value: value,
    function=lambda head, _: head,
    inverse=lambda array: np.array(inv(sp.Matrix(array)).tolist(), dtype=object),
    determinant=lambda array: det(sp.Matrix(array)),
)
