from collections.abc import Sequence

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, normal
from exercises.mix.density import three_family_density, three_family_responsibilities
from reference.gaussians import log_univariate
from reference.probabilities import normalised


def _densities(x: Sym, mean: Sym, variance: Sym, rate: Sym, shape: Sym, scale: Sym) -> list[Sym]:
    gamma = (x / scale) ** (shape - 1) * sp.exp(-x / scale) / (sp.gamma(shape) * scale)
    return [
        normal(x, mean, variance),
        sp.Piecewise((rate * sp.exp(-rate * x), x > 0), (0, True)),
        sp.Piecewise((gamma, x > 0), (0, True)),
    ]


def _derive_terms(
    proof: Proof, x: Sym, alpha: Sym, parameters: Sequence[Sym]
) -> tuple[list[Sym], list[Sym]]:
    """P(z = k and X ≤ x) for each k, and its slope in x."""
    mean, variance, rate, shape, scale = parameters
    cdfs = [
        (1 + sp.erf((x - mean) / sp.sqrt(2 * variance))) / 2,
        sp.Piecewise((1 - sp.exp(-rate * x), x > 0), (0, True)),
        sp.Piecewise((sp.lowergamma(shape, x / scale) / sp.gamma(shape), x > 0), (0, True)),
    ]
    densities = _densities(x, *parameters)
    masses = [proof.define(f"mass_{k}", alpha[k] * cdfs[k]) for k in range(3)]
    return masses, [proof.define(f"term_{k}", alpha[k] * densities[k]) for k in range(3)]


@three_family_density.derivation
def derive_density(
    proof: Proof, alpha: Sym, mean: Sym, variance: Sym, rate: Sym, shape: Sym, scale: Sym
) -> Sym:
    x, parameters = proof.scalar("x"), (mean, variance, rate, shape, scale)
    masses, _ = _derive_terms(proof, x, alpha, parameters)
    p = proof.define_function(
        "p", lambda at: sum(alpha[k] * each for k, each in enumerate(_densities(at, *parameters)))
    )
    density = p(x)
    for side in (x > 0, x <= 0):
        with proof.case(side):
            title = "the events z = k are disjoint, so their masses below x add up"
            proof.claim(title, derivative(sum(masses), x), density)
            proof.step("differentiate term by term", sum(derivative(mass, x) for mass in masses))
            proof.step("each gives its weight times its own density", density)
    return p


def _terms(
    x: float, alpha: Array, mean: float, variance: float, rate: float, shape: float, scale: float
) -> Array:
    gaussian = np.exp(log_univariate(x, mean, variance))
    if x < 0:
        return np.asarray(alpha * [gaussian, 0, 0])
    gamma = x ** (shape - 1) * np.exp(-x / scale) / (scipy.special.gamma(shape) * scale**shape)
    return np.asarray(alpha * [gaussian, rate * np.exp(-rate * x), gamma])


@three_family_density.solution
def density(x: float, alpha: Array, *parameters: float) -> float:
    return float(_terms(x, alpha, *parameters).sum())


@three_family_density.slip
def weights_left_out(x: float, alpha: Array, *parameters: float) -> float:
    """You add the three densities as they are. What is the total mass of that sum?"""
    return density(x, np.ones(3), *parameters)


@three_family_density.slip
def variance_as_deviation(
    x: float, alpha: Array, mean: float, variance: float, *rest: float
) -> float:
    """You use the Gaussian's variance as its standard deviation."""
    return density(x, alpha, mean, variance**2, *rest)


@three_family_density.slip
def scale_as_rate(x: float, alpha: Array, *parameters: float) -> float:
    """You use the Gamma's scale as a rate. A larger scale should spread it out."""
    return density(x, alpha, *parameters[:-1], 1 / parameters[-1])


@three_family_density.slip
def rate_as_scale(
    x: float, alpha: Array, mean: float, variance: float, rate: float, *rest: float
) -> float:
    """You use the exponential's rate as a scale. A larger rate should make it fall faster."""
    return density(x, alpha, mean, variance, 1 / rate, *rest)


@three_family_responsibilities.derivation
def derive_responsibilities(
    proof: Proof, x: Sym, alpha: Sym, mean: Sym, variance: Sym, rate: Sym, shape: Sym, scale: Sym
) -> list[Sym]:
    masses, terms = _derive_terms(proof, x, alpha, (mean, variance, rate, shape, scale))
    shares = [proof.define(f"γ_{k}", terms[k] / sum(terms)) for k in range(3)]
    for side in (x > 0, x <= 0):
        with proof.case(side):
            for k in range(3):
                ratio = derivative(masses[k], x) / derivative(sum(masses), x)
                proof.claim(
                    f"component {k}'s share of the mass in a short interval", ratio, shares[k]
                )
                proof.step("each slope is a weight times a density: Bayes' rule", shares[k])
    return shares


@three_family_responsibilities.solution
def responsibilities(x: float, alpha: Array, *parameters: float) -> Array:
    return normalised(_terms(x, alpha, *parameters))


@three_family_responsibilities.slip
def prior_ignored(x: float, alpha: Array, *parameters: float) -> Array:
    """You compare the densities alone, as if the components were equally likely beforehand."""
    return responsibilities(x, np.ones(3), *parameters)


@three_family_responsibilities.slip
def not_normalised(x: float, alpha: Array, *parameters: float) -> Array:
    """These are the joint densities p(x, z = k). Responsibilities sum to 1."""
    return _terms(x, alpha, *parameters)
