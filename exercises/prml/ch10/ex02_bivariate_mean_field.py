"""Mean field for a bivariate Gaussian.

Let p(z) = N(z | μ, Λ⁻¹) for z = (z₁, z₂), so that Λ is a precision matrix. Approximate it by the
product q₁(z₁) q₂(z₂) that minimises KL(q‖p) = ∫ q ln(q/p). With one factor fixed, the best other
factor is Gaussian, and the two means obey

    m₁ = μ₁ − (Λ₁₂/Λ₁₁)(m₂ − μ₂)    [10.13]
    m₂ = μ₂ − (Λ₂₁/Λ₂₂)(m₁ − μ₁)    [10.15].

Solve these equations, and show that the solution is unique unless Λ is singular. In code, μ is mu
and Λ is Lam, and indices start at 0.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Draw, Vector, covariances, part, positives, rounded, vectors
from checker.numeric import anywhere, expect, gradient, maximiser, positive, under_gaussian
from checker.numeric.pictures import gaussians

MIN_DISTANCE = 1e-6


def _coupled(draw: Draw) -> Any:
    scales = np.sqrt([draw(positives(0.3, 4.0)) for _ in range(2)])
    coupling = (-1) ** draw.number * draw.rng.uniform(0.2, 0.9)
    return rounded(np.outer(scales, scales) * [[1, coupling], [coupling, 1]])


def _singular(draw: Draw) -> Any:
    """Quarters multiply without rounding, so that the determinant is exactly 0."""
    factor = draw.rng.choice(np.arange(2, 10), 2, replace=False) / 4 * [1, (-1) ** draw.number]
    return np.outer(factor, factor)


Mean = Annotated[Array, vectors(2)]
Precision = Annotated[Array, covariances(2).drawn_by(_coupled)]
SingularPrecision = Annotated[
    Array,
    covariances(2)
    .drawn_by(_singular)
    .described("symmetric singular array of shape (2, 2), with a positive diagonal"),
]


class MeanField(NamedTuple):
    m: Array
    variances: Array
    c: float


@part
def meanfield_2d(mu: Mean, Lam: Precision) -> MeanField:
    """Return (m, variances, c).

    m and variances, each of shape (2,), hold the best factors' means and variances. c is the number
    by which one sweep, [10.13] and then [10.15], multiplies the error m₂ − μ₂.
    """


meanfield_2d.case("a strong coupling", mu=[1, -2], Lam=[[2, 2.4], [2.4, 3]])


def _log_density(z: Array, mu: Array, Lam: Array) -> Any:
    """Without its constant, so that Λ may be singular."""
    return -(((z - mu) @ Lam) * (z - mu)).sum(axis=-1) / 2


@meanfield_2d.verifier
def by_minimising_kl(mu: Array, Lam: Array) -> MeanField:
    noise = under_gaussian(np.zeros(2), np.eye(2), order=2)

    def bound(m: Array, variances: Array) -> Any:
        fit = noise.shares @ _log_density(m + np.sqrt(variances) * noise.points, mu, Lam)
        return fit + np.log(variances).sum() / 2

    m, variances = maximiser(bound, anywhere(np.zeros(2)), positive(np.ones(2)))
    swept = mu + 1
    for axis in np.eye(2):
        swept = _peak_along(axis, swept, mu, Lam)
    return MeanField(m, variances, swept[1] - mu[1])


meanfield_2d.picture(gaussians("z", "m", "variances"))


def _peak_along(axis: Array, z: Array, mu: Array, Lam: Array) -> Array:
    offsets = np.array([-1.0, 0.0, 1.0])
    parabola = np.polyfit(offsets, _log_density(z + np.outer(offsets, axis), mu, Lam), 2)
    return np.asarray(z + axis * np.roots(np.polyder(parabola)))


@part
def second_solution(mu: Mean, Lam: SingularPrecision) -> Vector:
    """Here Λ is singular. Return any m of shape (2,) that satisfies both [10.13] and [10.15], and
    lies at least 1e-6 away from mu.
    """


@second_solution.verifier
def neither_mean_would_move(answer: Array, mu: Array, Lam: Array) -> None:
    expect(answer.shape == (2,), "m should have shape (2,)")
    distance = float(np.hypot(*(answer - mu)))
    expect(MIN_DISTANCE <= distance < np.inf, "m should differ from mu, by a finite distance")
    # The equations are linear in m − μ, so it is enough to try them at distance 1.
    slopes = gradient(lambda z: _log_density(z, mu, Lam), mu + (answer - mu) / distance)
    for slope, row, equation in zip(slopes, Lam, ("[10.13]", "[10.15]"), strict=True):
        expect(abs(slope) <= 1e-6 * np.linalg.norm(row), f"m does not satisfy {equation}")
