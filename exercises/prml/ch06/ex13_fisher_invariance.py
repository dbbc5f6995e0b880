"""The Fisher kernel does not depend on the parametrisation.

A model p(x | θ) has M parameters. Its score is g(x) = ∇_θ ln p(x | θ) [6.32], its Fisher
information is F = E[g(x) g(x)ᵀ] with x drawn from the model [6.34], and its Fisher kernel is
k(x, x′) = g(x)ᵀ F⁻¹ g(x′) [6.33].

Describe the same model by new parameters ψ(θ), a differentiable and invertible function of the
old ones. Find how the score and the information change, and so show that the kernel does not.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, covariances, matrices, part, vectors
from checker.numeric import gradient, log_normal, under_gaussian
from exercises.prml.ch06.generators import full_rank

M = Dim("M")
Score = Annotated[Array, vectors(M)]
Information = Annotated[Array, covariances(M)]
Jacobian = Annotated[Array, matrices(M, M).drawn_by(lambda draw: full_rank(draw, draw(M), draw(M)))]


class Reparametrised(NamedTuple):
    g_new: Array
    F_new: Array


@part
def reparametrise(g: Score, F: Information, J: Jacobian) -> Reparametrised:
    """Return (g_new, F_new), the score of the same x and the information, with respect to ψ.

    g and F are those with respect to θ. J is invertible, with J[i, j] = ∂ψ_i/∂θ_j.
    """


reparametrise.case("a Bernoulli mean of 0.2 and its logit", g=[5], F=[[6.25]], J=[[6.25]])


@reparametrise.verifier
def by_differentiating_a_model(g: Array, F: Array, J: Array) -> Reparametrised:
    """At θ = 0, N(x | θ, F⁻¹) has the information F, and ψ = sinh(Jθ) has the Jacobian J."""
    origin, cov = np.zeros_like(g), np.linalg.inv(F)
    points = np.vstack([cov @ g, under_gaussian(origin, cov, order=2).points])

    def log_likelihoods(psi: Array) -> Array:
        return log_normal(points, np.linalg.solve(J, np.arcsinh(psi)), cov)

    scores = gradient(log_likelihoods, origin, step=3e-3)
    return Reparametrised(scores[0], scores[1:].T @ scores[1:] / len(scores[1:]))
