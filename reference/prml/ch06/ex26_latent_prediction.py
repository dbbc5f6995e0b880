import numpy as np
import scipy

from checker.model import Array, covariances, vectors
from checker.proof import Proof, Sym, dot, integral, inv, normal, quad
from exercises.prml.ch06.ex26_latent_prediction import latent_mean, latent_var
from exercises.prml.ch06.gp_classification import N
from reference.prml.ch06.gp_classification import curvature, define_curvature


@latent_mean.derivation
def derive_mean(proof: Proof, given: Sym, k: Sym, t: Sym, s: Sym) -> Sym:
    C, mode = given("C", covariances(N)), given("â", vectors(N))
    proof.assume("the gradient [6.81] vanishes at the mode", inv(C) * mode, t - s)
    a, spread = proof.vector("a", k.rows), inv(define_curvature(proof, s) + inv(C))
    mean = proof.define("mean", dot(k, t - s))
    averaged = integral(dot(k, inv(C) * a) * normal(a, mode, spread), a)
    proof.claim("the conditional mean, averaged over q", averaged, mean)
    proof.step("it is linear in a, and q has the mean â", dot(k, inv(C) * mode))
    proof.step("the condition for the mode removes C", mean)
    return mean


@latent_mean.solution
def mean(k: Array, t: Array, s: Array) -> float:
    return float(k @ (t - s))


@latent_mean.slip
def labels_alone(k: Array, t: Array, s: Array) -> float:
    """You weight k by the labels alone. What does the gradient's vanishing say about C⁻¹â?"""
    return float(k @ t)


@latent_mean.slip
def mode_without_the_prior(k: Array, t: Array, s: Array) -> float:
    """That is kᵀâ, and the conditional mean has C⁻¹ between the two. The condition for the mode
    lets you do without C."""
    return float(k @ scipy.special.logit(s))


@latent_var.derivation
def derive_variance(proof: Proof, given: Sym, k: Sym, c: Sym, C: Sym, s: Sym) -> Sym:
    a, mode, W = proof.vector("a", k.rows), given("â", vectors(N)), define_curvature(proof, s)
    spread = inv(W + inv(C))
    var = proof.define("var", c - quad(k, inv(W) + C))
    within, offset = c - quad(k, C), dot(k, inv(C) * (a - mode))
    averaged = integral((within + offset**2) * normal(a, mode, spread), a)
    proof.claim("the conditional variance, plus the spread of the conditional mean", averaged, var)
    between = dot(k, inv(C) * spread * inv(C) * k)
    proof.step("q has the covariance (W + C⁻¹)⁻¹", within + between)
    proof.step("Woodbury: C⁻¹ − C⁻¹(W + C⁻¹)⁻¹C⁻¹ = (W⁻¹ + C)⁻¹", var)
    return var


@latent_var.solution
def variance(k: Array, c: float, C: Array, s: Array) -> float:
    W = curvature(s)
    return float(c - k @ np.linalg.solve(np.eye(len(s)) + W @ C, W @ k))


@latent_var.slip
def latents_taken_as_known(k: Array, c: float, C: Array, s: Array) -> float:
    """That is the variance of a* when a is known. Under q, a has a spread of its own."""
    return float(c - k @ np.linalg.solve(C, k))


@latent_var.slip
def curvature_not_inverted(k: Array, c: float, C: Array, s: Array) -> float:
    """You add the likelihood's curvature to C. One is a precision and the other a covariance."""
    return float(c - k @ np.linalg.solve(curvature(s) + C, k))
