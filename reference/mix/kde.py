import numpy as np
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, integral, normal, square
from exercises.mix.kde import DIMENSION, Error, kde_bias_variance, kde_density, kde_points_needed
from reference.gaussians import log_isotropic


@kde_density.derivation(N=3)
def derive_density(proof: Proof, given: Sym, X: Sym, h: Sym) -> Sym:
    x = given("x", vectors(DIMENSION), value=lambda X, h: X[0] + h / 2)
    u = proof.vector("u", x.rows)
    volume = proof.define("volume", (2 * sp.pi) ** (x.rows / 2) * h**x.rows)

    def bump(offset: Sym) -> Sym:
        return sp.exp(-square(offset) / (2 * h**2))

    proof.claim("the mass of one bump", integral(bump(u), u), volume)
    proof.step("it is a Gaussian without its constant", integral(volume * normal(u, 0, h**2), u))
    proof.step("a Gaussian has mass 1", volume)

    estimate = proof.define_function(
        "p", lambda at: sum(bump(at - point) for point in X) / (len(X) * volume)
    )
    density = estimate(x)
    mixture = sum(normal(x, point, h**2) for point in X) / len(X)
    proof.claim("the estimate is a mixture with equal weights", mixture, density)
    proof.step("all the components share their constant", density)
    return estimate


def _gaussian(x: Array, variance: float) -> float:
    return float(np.exp(log_isotropic(x, 0.0, variance)))


@kde_density.solution
def estimate(x: Array, X: Array, h: float) -> float:
    return float(np.mean([_gaussian(x - point, h**2) for point in X]))


@kde_density.slip
def one_power_of_h(x: Array, X: Array, h: float) -> float:
    """You divide by h once. How does a bump's volume grow when h doubles in D dimensions?"""
    return float(estimate(x, X, h) * h ** (len(x) - 1))


@kde_density.slip
def bandwidth_as_variance(x: Array, X: Array, h: float) -> float:
    """You use h as a variance. It is a length."""
    return estimate(x, X, h**0.5)


@kde_density.slip
def summed(x: Array, X: Array, h: float) -> float:
    """Your estimate has the mass N."""
    return estimate(x, X, h) * len(X)


@kde_bias_variance.derivation
def derive_error(proof: Proof, x: Sym, N: Sym, h: Sym) -> tuple[Sym, Sym]:
    u = proof.vector("u", x.rows)
    kernel, data = normal(x, u, h**2), normal(u, 0, 1)

    def factorised(v: Sym) -> Sym:
        """N(x | u, v) N(u | 0, 1), with the square in u completed."""
        return normal(x, 0, 1 + v) * normal(u, x / (1 + v), v / (1 + v))

    first = normal(x, 0, 1 + h**2)
    bias = proof.define("bias", first - normal(x, 0, 1))
    proof.claim("every term has the same mean", integral(kernel * data, u) - normal(x, 0, 1), bias)
    proof.step("complete the square in u", integral(factorised(h**2), u) - normal(x, 0, 1))
    proof.step("the Gaussian in u has mass 1, so the kernel widens p", bias)

    peak = (4 * sp.pi * h**2) ** (-x.rows / 2)
    variance = proof.define("variance", (peak * normal(x, 0, 1 + h**2 / 2) - first**2) / N)

    def of_the_mean(integrand: Sym) -> Sym:
        return (integral(integrand, u) - first**2) / N

    title = "a mean of N independent terms has 1/N of the variance of one"
    proof.claim(title, of_the_mean(kernel**2 * data), variance)
    narrower = peak * normal(x, u, h**2 / 2)
    proof.step(
        "a Gaussian's square is a Gaussian of half the variance", of_the_mean(narrower * data)
    )
    proof.step("complete the square in u", of_the_mean(peak * factorised(h**2 / 2)))
    proof.step("the Gaussian in u has mass 1", variance)
    return bias, variance


@kde_bias_variance.solution
def error(x: Array, N: int, h: float) -> Error:
    first = _gaussian(x, 1 + h**2)
    second = _gaussian(x, 1 + h**2 / 2) / (4 * np.pi * h**2) ** (len(x) / 2)
    return Error(first - _gaussian(x, 1), (second - first**2) / N)


@kde_bias_variance.slip
def variance_of_one_term(x: Array, N: int, h: float) -> Error:
    """Your variance does not depend on N. The estimate is a mean of N independent terms."""
    return error(x, 1, h)


@kde_bias_variance.slip
def raw_second_moment(x: Array, N: int, h: float) -> Error:
    """Your variance is a mean square about 0. A kernel's value does not have the mean 0."""
    bias, variance = error(x, N, h)
    return Error(bias, variance + _gaussian(x, 1 + h**2) ** 2 / N)


@kde_bias_variance.slip
def deviations_added(x: Array, N: int, h: float) -> Error:
    """In your bias, the widths of the kernel and of p add up. Which measure of spread adds?"""
    return error(x, N, h)._replace(bias=_gaussian(x, (1 + h) ** 2) - _gaussian(x, 1))


@kde_points_needed.derivation
def derive_points(proof: Proof, D: Sym, h: Sym, goal: Sym) -> Sym:
    origin = sp.ZeroMatrix(D, 1)
    shrinkage = proof.define("shrinkage", (1 + h**2) ** (-D / 2))
    # For small h this grows exponentially with D, and only a small h keeps the bias down.
    spread = proof.define("spread", (h**2 * (2 + h**2)) ** (-D / 2) - shrinkage**2)
    N = proof.define("N", spread / (goal - (1 - shrinkage) ** 2))

    # The two moments that kde_bias_variance derives, at the origin.
    true, first = normal(origin, 0, 1), normal(origin, 0, 1 + h**2)
    second = (4 * sp.pi * h**2) ** (-D / 2) * normal(origin, 0, 1 + h**2 / 2)
    relative = ((first - true) ** 2 + (second - first**2) / N) / true**2
    proof.claim("(bias² + variance)/p(0)² meets the goal", relative, goal)
    proof.step("at the origin only the constants remain", (1 - shrinkage) ** 2 + spread / N)
    proof.step("N makes up just what the bias leaves", goal)
    return N


def _relative_error(D: int, h: float) -> Error:
    """Of one point's kernel at the origin, in units of p(0)."""
    origin = np.zeros(D)
    (bias, variance), true = error(origin, 1, h), _gaussian(origin, 1)
    return Error(bias / true, variance / true**2)


@kde_points_needed.solution
def points_needed(D: int, h: float, goal: float) -> float:
    bias, variance = _relative_error(D, h)
    return variance / (goal - bias**2)


@kde_points_needed.slip
def bias_ignored(D: int, h: float, goal: float) -> float:
    """You spend the whole goal on the variance. Part of the error stays however large N is."""
    return _relative_error(D, h).variance / goal


@kde_points_needed.slip
def bias_not_squared(D: int, h: float, goal: float) -> float:
    """You add the bias itself to a variance. How does it enter a mean squared error?"""
    bias, variance = _relative_error(D, h)
    return variance / (goal - bias)
