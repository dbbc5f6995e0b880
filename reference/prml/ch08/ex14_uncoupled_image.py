import numpy as np
import sympy as sp

from checker.model import Array, Dim, vectors
from checker.proof import Proof, Sym, dot, ones, square, total
from exercises.prml.ch08.ex14_uncoupled_image import (
    PIXELS,
    excess_energy,
    map_image,
    map_probability,
)


@map_image.derivation
def derive_image(proof: Proof, given: Sym, y: Sym, eta: Sym) -> Sym:
    x = given("x", vectors(PIXELS), lambda y: np.where(np.arange(len(y)) % 3, y, -y))
    proof.assume("each pixel of any image x is ±1", square(x), y.rows)
    proof.assume("so is each pixel of y", square(y), y.rows)
    best = proof.define("best", y)
    excess = eta * square(x - best) / 2
    title = "every other image has a higher energy"
    proof.claim(title, -eta * dot(x, y) + eta * dot(best, y), excess)
    proof.step("xᵀy = D − ‖x − y‖²/2", -eta * (y.rows - square(x - y) / 2) + eta * square(y))
    proof.step("‖y‖² = D", excess)
    return best


@map_image.solution
def the_observation(y: Array, eta: float) -> Array:
    return y


@map_image.slip
def highest_energy(y: Array, eta: float) -> Array:
    """Your image has the highest energy. Is a high energy probable?"""
    return -y


@map_image.slip
def all_pixels_on(y: Array, eta: float) -> Array:
    """Your image ignores y. With no bias, nothing favours +1 over −1."""
    return np.ones_like(y)


@excess_energy.derivation
def derive_excess(proof: Proof, given: Sym, d: Sym, eta: Sym) -> Sym:
    flipped = given("flipped", vectors(Dim("D")), lambda d: 1.0 * (np.arange(PIXELS.max) < d))
    proof.assume("flipped is 1 at the d pixels where x differs from y, else 0", total(flipped), d)
    agreement = proof.define("x_i y_i", ones(flipped.rows) - 2 * flipped)
    excess = proof.define("excess", 2 * eta * d)
    proof.claim("E(x, y) − E(y, y)", -eta * total(agreement) + eta * flipped.rows, excess)
    proof.step("the pixels that agree cancel", 2 * eta * total(flipped))
    proof.step("d pixels differ", excess)
    return excess


@excess_energy.solution
def two_eta_for_each_pixel(d: int, eta: float) -> float:
    return 2 * eta * d


@excess_energy.slip
def one_eta_for_each_pixel(d: int, eta: float) -> float:
    """A flipped pixel does not merely lose its term in the sum. What does the term become?"""
    return eta * d


@excess_energy.slip
def negative_excess(d: int, eta: float) -> float:
    """No image can have less energy than the best."""
    return -2 * eta * d


@map_probability.derivation
def derive_probability(proof: Proof, D: Sym, eta: Sym) -> Sym:
    one_pixel = sp.exp(eta) + sp.exp(-eta)
    weights = proof.vector("exp(−E)", proof.size("images"))
    title = "one more pixel doubles the images, and adds −η or η to each old energy E"
    proof.lemma(title, total(sp.exp(eta) * weights) + total(sp.exp(-eta) * weights))
    proof.step("so the sum of exp(−E) gains one factor", one_pixel * total(weights))

    probability = proof.define("probability", (1 + sp.exp(-2 * eta)) ** -D)
    title = "the best image has E = −ηD, and each pixel gives the sum one factor"
    proof.claim(title, sp.exp(eta * D) / one_pixel**D, probability)
    proof.step("one factor for each pixel", (sp.exp(eta) / one_pixel) ** D)
    proof.step("divide above and below by exp(η)", probability)
    return probability


@map_probability.solution
def independent_pixels(D: int, eta: float) -> float:
    return float(np.exp(-D * np.log1p(np.exp(-2 * eta))))


@map_probability.slip
def half_the_gap(D: int, eta: float) -> float:
    """Your pixel's two values differ in energy by η. Work out both energies."""
    return independent_pixels(D, eta / 2)


@map_probability.slip
def one_pixel_only(D: int, eta: float) -> float:
    """That is the chance for one pixel. All D of them must take their best value."""
    return independent_pixels(1, eta)
