"""The Binomial and the Beta as exponential families.

An exponential family has the form

    p(x) = h(x) exp(θᵀφ(x) − A(θ)),

in which h and φ depend on x alone, and θ and A on the parameters alone. Bring these two to it:

    Bin(x | N, μ) = C(N, x) μ^x (1 − μ)^(N−x)             for x = 0, …, N, with N fixed,
    Beta(x | α, β) = x^(α−1) (1 − x)^(β−1) / B(α, β)      for 0 < x < 1.

C(N, x) is the binomial coefficient, and B(α, β) the integral of the numerator over 0 < x < 1.
Always N ≥ 1, 0 < μ < 1, α > 0 and β > 0.

The form is not unique. In the first two parts, any choice that rebuilds the distribution passes.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import (
    Dim,
    Samples,
    Tolerance,
    Vector,
    called_at,
    integers,
    part,
    positives,
    probabilities,
    sizes,
)
from checker.numeric import expect, expect_close
from exercises.mml.ch06.unit_interval import on_unit_interval

TRIALS = Dim("N", max=12)
SUCCESSES = integers(0, 1).drawn_by(lambda draw: int(draw.rng.integers(draw(TRIALS) + 1)))
SHAPES = positives(0.3, 6)
Trials = Annotated[int, sizes(TRIALS)]
Successes = Annotated[int, SUCCESSES]
Shape = Annotated[float, SHAPES]
MayBeZero = Annotated[float, Tolerance(absolute=1e-9)]


class BinomialForm(NamedTuple):
    of_x: Annotated[Callable[[int], Vector], called_at(SUCCESSES, times=8)]
    of_mu: Annotated[Callable[[float], Vector], called_at(probabilities(0.05, 0.95))]


class BetaForm(NamedTuple):
    of_x: Annotated[Callable[[float], Vector], called_at(probabilities(0.05, 0.95))]
    of_shapes: Annotated[Callable[[float, float], Vector], called_at(SHAPES, SHAPES)]


class Product(NamedTuple):
    eta1: MayBeZero
    eta2: MayBeZero
    A: MayBeZero
    mass: float


def _expect_to_rebuild(
    of_x: Samples, of_parameters: Samples, length: int, density: Callable[[Any, Any], Any]
) -> None:
    """Every value of x is paired with every value of the parameters."""
    left, right = of_x.values, of_parameters.values
    expect(left.shape[1] == right.shape[1] == length, f"each function should give {length} numbers")
    rebuilt = left[:, 0] * np.exp(right[:, :-1] @ left[:, 1:].T - right[:, -1:])
    true = [density(of_x.points, parameters) for parameters in of_parameters.points]
    what = "the distribution that your functions rebuild (with a column for each x)"
    expect_close(what, rebuilt, np.array(true), Tolerance(of_largest=0))


@part
def binomial_family(N: Trials) -> BinomialForm:
    """Return two functions, (of_x, of_mu).

    of_x(x) gives the two numbers (h, φ). of_mu(μ) gives the two numbers (θ, A(θ)).
    """


@binomial_family.verifier
def rebuilds_the_binomial(answer: tuple[Samples, Samples], N: Trials) -> None:
    _expect_to_rebuild(*answer, 2, lambda x, mu: scipy.stats.binom.pmf(x, N, mu))


@part
def beta_family() -> BetaForm:
    """Return two functions, (of_x, of_shapes).

    of_x(x) gives the three numbers (h, φ₁, φ₂). of_shapes(α, β) gives the three numbers
    (θ₁, θ₂, A(θ)).
    """


@beta_family.verifier
def rebuilds_the_beta(answer: tuple[Samples, Samples]) -> None:
    _expect_to_rebuild(*answer, 3, lambda x, shapes: scipy.stats.beta.pdf(x, *shapes))


@part
def binomial_beta_product(x: Successes, N: Trials, alpha: Shape, beta: Shape) -> Product:
    """Return the numbers (eta1, eta2, A, mass) such that, for all 0 < μ < 1,

        Bin(x | N, μ) Beta(μ | alpha, beta) = mass · exp(eta1 ln μ + eta2 ln(1 − μ) − A),

    and the exponential has the integral 1 over μ.
    """


binomial_beta_product.case("no success", x=0, N=5, alpha=2, beta=3)
binomial_beta_product.case("no failure", x=5, N=5, alpha=1, beta=1)


@binomial_beta_product.verifier
def by_fitting_and_integrating(x: Successes, N: Trials, alpha: Shape, beta: Shape) -> Product:
    mu = np.array([0.2, 0.5, 0.8])
    heights = scipy.stats.binom.logpmf(x, N, mu) + scipy.stats.beta.logpdf(mu, alpha, beta)
    eta1, eta2, level = np.linalg.solve(np.c_[np.log(mu), np.log(1 - mu), np.ones(3)], heights)
    A = on_unit_interval(lambda log_mu, log_rest: eta1 * log_mu + eta2 * log_rest).log_mass
    return Product(eta1, eta2, A, np.exp(level + A))
