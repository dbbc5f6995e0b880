"""Named functions and densities, on values with leading batch axes."""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np

from checker.audit.limits import Undefined, Unreadable
from checker.audit.world import Value

_WORST_CONDITION = 1e5
_MAX_MATRIX_POWER = 64
_BOTH = (-1, -2)
_IN_NUMPY = "exp log sin cos tan sinh cosh tanh arctan arcsin arccos sign"


def _each(function: Callable[[float], float]) -> Callable[[Value], Value]:
    def guarded(value: float) -> float:
        try:
            return function(value)
        except (ValueError, OverflowError):
            return math.nan

    return np.vectorize(guarded, otypes=[float])


_gamma, _log_gamma, _erf = _each(math.gamma), _each(math.lgamma), _each(math.erf)


def _beta(a: Value, b: Value) -> Value:
    return np.asarray(_gamma(a) * _gamma(b) / _gamma(a + b))


def _binomial(n: Value, k: Value) -> Value:
    is_outside = ((k % 1 == 0) & (k < 0)) | (((n - k) % 1 == 0) & (n < k))
    return np.asarray(np.where(is_outside, 0, _gamma(n + 1) / _gamma(k + 1) / _gamma(n - k + 1)))


def _digamma(x: Value) -> Value:
    y = x + 12
    series = np.log(y) - 1 / (2 * y) - 1 / (12 * y**2) + 1 / (120 * y**4) - 1 / (252 * y**6)
    return np.asarray(series + 1 / (240 * y**8) - sum(1 / (x + n) for n in range(12)))


def _length(x: Value) -> Value:
    return np.asarray(np.sqrt((x**2).sum(axis=_BOTH, keepdims=True)))


def _determinant(x: Value) -> Value:
    return np.asarray(np.linalg.det(x))[..., None, None]


def _diagonal(*parts: Value) -> Value:
    x = np.concatenate(np.broadcast_arrays(*parts), axis=-2)
    if min(x.shape[-2:]) > 1:
        return np.diagonal(x, axis1=-2, axis2=-1)[..., None]
    return np.asarray(x * np.eye(max(x.shape[-2:])))


def _of_vectors(norm: Callable[[Value], Value]) -> Callable[[Value], Value]:
    def checked(x: Value) -> Value:
        if min(x.shape[-2:]) > 1:
            raise Unreadable("this norm of a matrix is not read")
        return norm(x)

    return checked


_UNARY: dict[str, Callable[[Value], Value]] = {
    name: getattr(np, name) for name in _IN_NUMPY.split()
} | {
    "cot": lambda x: 1 / np.tan(x),
    "sec": lambda x: 1 / np.cos(x),
    "erf": _erf,
    "probit": lambda x: (1 + _erf(x / math.sqrt(2))) / 2,
    "gamma": _gamma,
    "digamma": _digamma,
    "factorial": lambda x: _gamma(x + 1),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "logit": lambda x: np.log(x / (1 - x)),
    "softplus": lambda x: np.logaddexp(0, x),
    "det": _determinant,
    "tr": lambda x: np.trace(x, axis1=-2, axis2=-1)[..., None, None],
    "abs": lambda x: _determinant(x) if min(x.shape[-2:]) > 1 else _length(x),
    "norm": _length,
    "norm2": _of_vectors(_length),
    "norm1": _of_vectors(lambda x: np.abs(x).sum(axis=_BOTH, keepdims=True)),
    "normmax": _of_vectors(lambda x: np.abs(x).max(axis=_BOTH, keepdims=True)),
}


def apply_function(name: str, parts: list[Value]) -> Value:
    if name in _UNARY and len(parts) == 1:
        return _UNARY[name](parts[0])
    if name in ("beta", "binom") and len(parts) == 2:
        return (_beta if name == "beta" else _binomial)(*parts)
    if name in ("max", "min") and len(parts) > 1:
        return reduce(np.maximum if name == "max" else np.minimum, parts)
    if name == "diag":
        return _diagonal(*parts)
    raise Unreadable(f"{name} with these arguments is not read")


def invert(matrix: Value) -> Value:
    inverse = np.linalg.inv(matrix)
    condition = np.abs(inverse).max(axis=_BOTH) * np.abs(matrix).max(axis=_BOTH)
    if (condition > _WORST_CONDITION).any():
        raise Undefined
    return inverse


def power(base: Value, exponent: Value) -> Value:
    if base.shape[-1] == 1:
        return np.asarray(base**exponent)
    if exponent.size != 1 or not abs(exponent.item()) <= _MAX_MATRIX_POWER:
        raise Unreadable("this power of a matrix is not evaluated")
    degree = exponent.item()
    if degree % 1 == 0:
        return np.linalg.matrix_power(invert(base) if degree < 0 else base, int(abs(degree)))
    if not np.allclose(base, base.swapaxes(-1, -2), atol=1e-12):
        raise Unreadable("a root is taken of a matrix that is not known to be symmetric")
    spectrum, basis = np.linalg.eigh(base)
    return np.asarray(basis * spectrum[..., None, :] ** degree @ basis.swapaxes(-1, -2))


def _normal(x: Value, mean: Value, covariance: Value) -> Value:
    offset = x - mean
    size = offset.shape[-2]
    if covariance.shape[-1] == 1:
        distance = (offset**2).sum(axis=-2, keepdims=True) / covariance
        volume = np.where(covariance > 0, covariance**size, np.nan)
    else:
        distance = (offset * (invert(covariance) @ offset)).sum(axis=-2, keepdims=True)
        volume = _determinant(covariance)
    return np.asarray(np.exp(-distance / 2) / np.sqrt((2 * math.pi) ** size * volume))


def _student(x: Value, mean: Value, precision: Value, degrees: Value) -> Value:
    scale = np.sqrt(precision / degrees) / _beta(degrees / 2, degrees * 0 + 0.5)
    return np.asarray(scale * (1 + precision * (x - mean) ** 2 / degrees) ** (-(degrees + 1) / 2))


def _dirichlet(x: Value, counts: Value) -> Value:
    scale = _gamma(counts.sum(axis=-2, keepdims=True))
    return np.asarray(scale * (x ** (counts - 1) / _gamma(counts)).prod(axis=-2, keepdims=True))


# Gamma and exponential laws take a rate, and Student's t a precision.
_DENSITIES: dict[str, Callable[..., Value]] = {
    "N": _normal,
    "Gam": lambda x, a, b: np.exp(a * np.log(b) + (a - 1) * np.log(x) - b * x - _log_gamma(a)),
    "Beta": lambda x, a, b: np.exp((a - 1) * np.log(x) + (b - 1) * np.log1p(-x)) / _beta(a, b),
    "Bern": lambda x, p: np.where((p >= 0) & (p <= 1), p**x * (1 - p) ** (1 - x), np.nan),
    "Bin": lambda x, n, p: _binomial(n, x) * p**x * np.sqrt(1 - p) ** (2 * (n - x)),
    "Poi": lambda x, rate: np.exp(x * np.log(rate) - rate - _log_gamma(x + 1)),
    "Exp": lambda x, rate: np.where(x >= 0, rate * np.exp(-rate * x), np.nan),
    "U": lambda x, a, b: np.where((a <= x) & (x <= b), 1 / (b - a), np.nan),
    "Lap": lambda x, mean, scale: np.exp(-np.abs(x - mean) / scale) / (2 * scale),
    "St": _student,
    "Dir": _dirichlet,
}


def density(family: str, *arguments: Value) -> Value:
    """NaN outside the support, which is how an integral with no limits finds its range."""
    return _DENSITIES[family](*arguments)
