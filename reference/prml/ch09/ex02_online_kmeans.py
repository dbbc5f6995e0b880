import numpy as np

from checker.model import Array, vectors
from checker.proof import Proof, Sym, derivative, dot, square, trace
from exercises.prml.ch09.ex02_online_kmeans import online_step, point_gradient
from exercises.prml.ch09.mixtures import K
from reference.prml.ch09.mixtures import hardened


def _winner(mu: Array, x: Array) -> Array:
    return hardened(-np.linalg.norm(x - mu, axis=1))


@point_gradient.derivation
def derive_gradient(proof: Proof, given: Sym, mu: Sym, x: Sym) -> Sym:
    r, H = given("r", vectors(K), _winner), proof.matrix("H", *mu.shape)
    offset = x - mu.T * r
    gradient = proof.define("gradient", -2 * r * offset.T)
    title = "the slope along H, where the one-hot r marks the nearest prototype and stays put"
    proof.claim(title, derivative(square(offset), mu, along=H), trace(H.T * gradient))
    proof.step("the chain rule", -2 * dot(offset, H.T * r))
    proof.step("read off the coefficient of H", trace(H.T * gradient))
    return gradient


@point_gradient.solution
def winner_only(mu: Array, x: Array) -> Array:
    return np.asarray(2 * _winner(mu, x)[:, None] * (mu - x))


@point_gradient.slip
def every_row(mu: Array, x: Array) -> Array:
    """Every prototype has a slope in your answer. Does the minimum change when a distant one
    moves a little?"""
    return np.asarray(2 * (mu - x))


@point_gradient.slip
def downhill(mu: Array, x: Array) -> Array:
    """Your gradient points downhill. Moving a prototype towards x lowers the term."""
    return -winner_only(mu, x)


@online_step.derivation
def derive_step(proof: Proof, given: Sym, mu: Sym, x: Sym, eta: Sym) -> Sym:
    gradient, r = derive_gradient(proof, given, mu, x), given("r", vectors(K), _winner)
    mu_new = proof.define("mu_new", mu + eta * r * (x - mu.T * r).T)
    proof.claim("the Robbins–Monro step [9.5]", mu - eta / 2 * gradient, mu_new)
    proof.step("the 2 cancels, and r leaves only the nearest prototype's row", mu_new)

    n, mean = proof.size("n"), proof.vector("mean", x.rows)
    running = ((n - 1) * mean + x) / n
    proof.claim("η = 1/n keeps the mean of the n points won", mean + (x - mean) / n, running)
    proof.step("collect over n", running)
    return mu_new


@online_step.solution
def step(mu: Array, x: Array, eta: float) -> Array:
    return np.asarray(mu + eta * _winner(mu, x)[:, None] * (x - mu))


@online_step.slip
def all_move(mu: Array, x: Array, eta: float) -> Array:
    """You move every prototype. Which of them does this point's term depend on?"""
    return np.asarray(mu + eta * (x - mu))


@online_step.slip
def uphill(mu: Array, x: Array, eta: float) -> Array:
    """Your step pushes the prototype away from x, which raises the cost."""
    return step(mu, x, -eta)


@online_step.slip
def twice_the_rate(mu: Array, x: Array, eta: float) -> Array:
    """Your step is twice too long. With eta = 1 the prototype should land on x."""
    return step(mu, x, 2 * eta)
