from collections.abc import Callable

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, derivative, dot, entrywise, integral, inv, normal, total
from exercises.mml.ch06.ex02_mixture_summaries import (
    Density,
    mixture_marginal,
    mixture_mean,
    mixture_median_1d,
    mixture_mode_2d,
    mixture_modes_1d,
)
from exercises.mml.ch06.mixtures import VARIANCES, K
from reference.mml.ch06.mixtures import (
    highest_of,
    line_slope,
    line_terms,
    mass_below,
    plane_gradient,
    roots_of_slope,
)

type Hook = Callable[..., Sym]


@mixture_marginal.derivation(K=2)
def derive_marginal(proof: Proof, given: Hook, weights: Sym) -> Sym:
    t, u = proof.scalar("t"), proof.scalar("u")
    # t is coordinate d, with the mean m and the variance v. The other is u, with n and s.
    m = given("m", vectors(K), value=lambda means, d: means[:, d])
    n = given("n", vectors(K), value=lambda means, d: means[:, 1 - d])
    v = given("v", VARIANCES, value=lambda covs, d: covs[:, d, d])
    s = given("s", VARIANCES, value=lambda covs, d: covs[:, 1 - d, 1 - d])
    c = given("c", vectors(K), value=lambda covs: covs[:, 0, 1])

    def mixed(component: Callable[[int], Sym]) -> Sym:
        return sum(weights[k] * component(k) for k in range(2))

    def joint(k: int) -> Sym:
        cov = sp.Matrix([[v[k], c[k]], [c[k], s[k]]])
        return normal(sp.Matrix([t, u]), sp.Matrix([m[k], n[k]]), cov)

    def factored(k: int) -> Sym:
        rest = normal(u, n[k] + c[k] * (t - m[k]) / v[k], s[k] - c[k] ** 2 / v[k])
        return normal(t, m[k], v[k]) * rest

    p = proof.define_function("p", lambda at: mixed(lambda k: normal(at, m[k], v[k])))
    proof.claim("integrating out the other coordinate", integral(mixed(joint), u), p(t))
    proof.step("complete the square in u, in each component", integral(mixed(factored), u))
    proof.step("each Gaussian in u has mass 1", p(t))
    return p


@mixture_marginal.solution
def marginal(weights: Array, means: Array, covs: Array, d: int) -> Density:
    return lambda t: float(line_terms(t, weights, means[:, d], covs[:, d, d]).sum())


@mixture_marginal.slip
def variance_as_deviation(weights: Array, means: Array, covs: Array, d: int) -> Density:
    """You use a variance as a standard deviation. Which of the two does your density take?"""
    return marginal(weights, means, covs**2, d)


@mixture_marginal.slip
def conditional_variance(weights: Array, means: Array, covs: Array, d: int) -> Density:
    """Your variances come from the precision matrix. They describe a slice through a component,
    not its shadow on the axis."""
    return marginal(weights, means, 1 / np.linalg.inv(covs), d)


@mixture_marginal.slip
def always_the_first_coordinate(weights: Array, means: Array, covs: Array, d: int) -> Density:
    """Your density is that of the first coordinate, whichever d asks for."""
    return marginal(weights, means, covs, 0)


@mixture_mean.derivation(K=2)
def derive_mean(proof: Proof, weights: Sym, means: Sym, covs: Sym) -> Sym:
    x, h = (proof.vector(name, means[0].rows) for name in "xh")
    mean = proof.define("mean", weights[0] * means[0] + weights[1] * means[1])
    terms = [w * normal(x, m, S) for w, m, S in zip(weights, means, covs, strict=True)]

    proof.claim("the mean along any h", integral(dot(h, x) * sum(terms), x), dot(h, mean))
    shares = (w * dot(h, m) for w, m in zip(weights, means, strict=True))
    proof.step("the integral is linear, and each component gives its own mean", sum(shares))
    proof.step("collect", dot(h, mean))
    return mean


@mixture_mean.solution
def weighted_mean(weights: Array, means: Array, covs: Array) -> Array:
    return np.asarray(weights @ means)


@mixture_mean.slip
def weights_ignored(weights: Array, means: Array, covs: Array) -> Array:
    """You count each component equally, but they do not hold equal mass."""
    return np.asarray(means.mean(axis=0))


@mixture_mean.slip
def divided_by_k(weights: Array, means: Array, covs: Array) -> Array:
    """You divide by K as well. The weights sum to 1 already."""
    return np.asarray(weights @ means / len(weights))


@mixture_modes_1d.derivation
def derive_modes(proof: Proof, implements: Hook, weights: Sym, means: Sym, variances: Sym) -> None:
    x = proof.scalar("x")

    def summed(term: Callable[..., Sym]) -> Sym:
        return total(entrywise(term, weights, means, variances))

    slope = proof.define("slope", summed(lambda w, m, v: w * normal(x, m, v) * (m - x) / v))
    density = summed(lambda w, m, v: w * normal(x, m, v))
    proof.claim("a mode is where this slope turns negative", derivative(density, x), slope)
    termwise = summed(lambda w, m, v: w * derivative(normal(x, m, v), x))
    proof.step("differentiate term by term", termwise)
    proof.step("each term pulls towards its mean, so no mode lies beyond the means", slope)
    implements(slope, lambda x, weights, means, variances: line_slope(x, weights, means, variances))


@mixture_modes_1d.solution
def modes(weights: Array, means: Array, variances: Array) -> Array:
    return roots_of_slope((weights, means, variances), lambda turns: turns < 0)


@mixture_modes_1d.slip
def means_for_modes(weights: Array, means: Array, variances: Array) -> Array:
    """These are the components' means. Each component shifts the others' peaks, and two that
    overlap may leave only one."""
    return np.sort(means)


@mixture_modes_1d.slip
def troughs_included(weights: Array, means: Array, variances: Array) -> Array:
    """The slope is 0 at each of your points, but not all of them are peaks."""
    return roots_of_slope((weights, means, variances), lambda turns: turns != 0)


@mixture_modes_1d.slip
def highest_only(weights: Array, means: Array, variances: Array) -> Array:
    """That is the highest peak. The question asks for every local maximum."""
    peaks = modes(weights, means, variances)
    return peaks[[line_terms(peaks, weights, means, variances).sum(axis=1).argmax()]]


@mixture_median_1d.derivation
def derive_median(proof: Proof, implements: Hook, weights: Sym, means: Sym, variances: Sym) -> None:
    x, z = proof.scalar("x"), proof.scalar("z")

    def summed(term: Callable[..., Sym]) -> Sym:
        return total(entrywise(lambda w, m, v: w * term(m, v), weights, means, variances))

    def below(m: Sym, v: Sym) -> Sym:
        return (1 + sp.erf((x - m) / sp.sqrt(2 * v))) / 2

    F = proof.define("F", summed(below))
    density = summed(lambda m, v: normal(x, m, v))
    proof.claim("F gains mass at the rate p(x)", derivative(F, x), density)
    proof.step("differentiate term by term", summed(lambda m, v: derivative(below(m, v), x)))
    proof.step("erf′(z) = 2 exp(−z²)/√π", density)
    proof.claim(
        "each term starts at 0, so the median solves F = ½",
        sp.Limit((1 + sp.erf(z)) / 2, z, -sp.oo),
        0,
    )
    proof.step("erf tends to −1", sp.S.Zero)
    implements(F, lambda x, weights, means, variances: mass_below(x, weights, means, variances))


@mixture_median_1d.solution
def median(weights: Array, means: Array, variances: Array) -> float:
    def excess(x: float) -> float:
        return mass_below(x, weights, means, variances) - 0.5

    return float(scipy.optimize.brentq(excess, means.min() - 1, means.max() + 1))


@mixture_median_1d.slip
def mean_for_median(weights: Array, means: Array, variances: Array) -> float:
    """That is the mean. Medians, unlike means, do not mix in proportion to the weights."""
    return float(weights @ means)


@mixture_median_1d.slip
def variances_as_deviations(weights: Array, means: Array, variances: Array) -> float:
    """You use the variances as standard deviations."""
    return median(weights, means, variances**2)


@mixture_mode_2d.derivation(K=2)
def derive_mode(proof: Proof, implements: Hook, weights: Sym, means: Sym, covs: Sym) -> None:
    x, h = (proof.vector(name, means[0].rows) for name in "xh")
    terms = [w * normal(x, m, S) for w, m, S in zip(weights, means, covs, strict=True)]
    pulls = [term * inv(S) * (m - x) for term, m, S in zip(terms, means, covs, strict=True)]
    gradient = proof.define("gradient", sp.MatAdd(*pulls))

    proof.claim(
        "the mode is a root of this gradient", derivative(sum(terms), x, h), dot(h, gradient)
    )
    by_logs = (term * derivative(sp.log(term), x, h) for term in terms)
    proof.step("∇f = f ∇ln f, for each term", sum(by_logs))
    proof.step("each logarithm is a quadratic in x", dot(h, gradient))
    implements(
        gradient, lambda x, weights, means, covs: plane_gradient(x.ravel(), weights, means, covs)
    )


@mixture_mode_2d.solution
def mode(weights: Array, means: Array, covs: Array) -> Array:
    # Two ridges that cross can make a peak far from every mean, so start from a grid.
    sides = (np.arange(axis.min() - 2, axis.max() + 2, 0.2) for axis in means.T)
    start = highest_of(np.dstack(np.meshgrid(*sides)).reshape(-1, 2), weights, means, covs)
    # scipy's difference step is a share of each coordinate, so a 0 must be exactly 0.
    found = scipy.optimize.root(plane_gradient, start.round(6), (weights, means, covs), "lm")
    return np.asarray(found.x)


@mixture_mode_2d.slip
def highest_mean(weights: Array, means: Array, covs: Array) -> Array:
    """That is a component's mean. The other components have a slope there, and move the peak."""
    return highest_of(means, weights, means, covs)


@mixture_mode_2d.slip
def mean_of_heaviest(weights: Array, means: Array, covs: Array) -> Array:
    """That is the mean of the heaviest component. The height of a peak depends on its width too,
    and on the other components."""
    return np.asarray(means[weights.argmax()])


@mixture_mode_2d.slip
def mean_for_mode(weights: Array, means: Array, covs: Array) -> Array:
    """That is the mixture's mean, which may lie in a valley."""
    return weighted_mean(weights, means, covs)
