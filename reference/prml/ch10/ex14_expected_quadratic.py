import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, dot, expectation, integral, inv, normal, trace
from exercises.prml.ch10.ex14_expected_quadratic import expected_quadratic
from exercises.prml.ch10.variational_mixture import GaussWishart
from reference.prml.ch10.variational_mixture import mean_square
from reference.prml.ch10.variational_mixture_symbols import unaveraged


@expected_quadratic.derivation
def derive(proof: Proof, x: Sym, beta: Sym, m: Sym, W: Sym, nu: Sym) -> Sym:
    at, D = unaveraged(proof, x.rows), x.rows
    mu, Lam = at.mu, at.precision
    density, to_centre = normal(mu, m, inv(Lam) / beta), dot(x - m, Lam * (x - m))
    given_lambda = to_centre + D / beta
    proof.claim("the mean over μ given Λ", integral(at.square(x) * density, mu), given_lambda)
    about_m = to_centre - 2 * dot(x - m, Lam * (mu - m)) + dot(mu - m, Lam * (mu - m))
    proof.step("write x − μ as (x − m) − (μ − m)", integral(about_m * density, mu))
    covariance = proof.define("C", inv(Lam) / beta)
    proof.step("μ − m has mean 0 and covariance C", to_centre + trace(Lam * covariance))
    proof.step("ΛC is I/β, whose trace is D/β", given_lambda)

    result = proof.define("result", D / beta + nu * dot(x - m, W * (x - m)))
    over_lambda = expectation(given_lambda, Lam, "Wishart", W, nu)
    proof.claim("the mean over Λ too [10.64]", over_lambda, result)
    proof.step("it is affine in Λ, whose mean is νW", result)
    return result


@expected_quadratic.solution
def solve(x: Array, beta: float, m: Array, W: Array, nu: float) -> float:
    return float(mean_square(x, GaussWishart(beta, m, W, nu)))


@expected_quadratic.slip
def one_dimensional_spread(x: Array, beta: float, m: Array, W: Array, nu: float) -> float:
    """Your result is right only in one dimension. What is the trace of the identity?"""
    return solve(x, beta * len(x), m, W, nu)


@expected_quadratic.slip
def degrees_left_out(x: Array, beta: float, m: Array, W: Array, nu: float) -> float:
    """You put W for Λ, but W is the Wishart's scale and not its mean."""
    return solve(x, beta, m, W, 1.0)


@expected_quadratic.slip
def scale_inverted(x: Array, beta: float, m: Array, W: Array, nu: float) -> float:
    """You invert W as if it were a covariance. It is on the scale of the precision Λ already."""
    return solve(x, beta, m, np.linalg.inv(W), nu)


@expected_quadratic.slip
def mean_taken_as_known(x: Array, beta: float, m: Array, W: Array, nu: float) -> float:
    """At x = m you get 0, but μ is uncertain, so the form is positive on average even there."""
    return solve(x, np.inf, m, W, nu)
