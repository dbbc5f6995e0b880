"""A Newton step towards the mode of a Gaussian process classifier.

N latent values a have the prior N(0, C). The array t holds their labels, each 0 or 1, with
p(t_n = 1 | a_n) = σ(a_n) = 1/(1 + exp(−a_n)). Up to a constant, the log posterior is

    Ψ(a) = ln N(a | 0, C) + ∑ₙ ln p(t_n | a_n).    [6.80]

Apply the Newton–Raphson rule a_new = a − (∇∇Ψ)⁻¹∇Ψ [4.92], and bring the result into a form that
does not invert C [6.83].
"""

from typing import Annotated

import numpy as np

from checker.model import Array, covariances, part, vectors
from exercises.prml.ch06.gp_classification import (
    WORKED_LABELS,
    WORKED_PRIOR,
    Labels,
    N,
    latent_covariance,
    likelihood_derivatives,
)

Latent = Annotated[Array, vectors(N, -3.0, 3.0)]
PRIORS = covariances(N).drawn_by(lambda draw: latent_covariance(draw, draw(N)))
Prior = Annotated[Array, PRIORS.described("symmetric positive semidefinite array of shape (N, N)")]


@part
def newton_step(a: Latent, t: Labels, C: Prior) -> Array:
    """Return a_new, after one step from a.

    C is usually positive definite, but may be singular. The answer is then the limit of the step
    for C + εI as ε → 0.
    """


newton_step.case("the first step", a=np.zeros(4), t=WORKED_LABELS, C=WORKED_PRIOR)
newton_step.case("a singular C, from a repeated input", C=[[2, 2, 1], [2, 2, 1], [1, 1, 3]])
newton_step.case("a C of rank one", C=[[1, 2], [2, 4]])


@newton_step.verifier
def peak_of_the_quadratic_model(a: Array, t: Array, C: Array) -> Array:
    """In the coordinates u of a = root·u the prior is N(0, I), even if C is singular."""
    variances, axes = np.linalg.eigh(C)
    root = axes * np.sqrt(variances.clip(0))
    slope, curvature = likelihood_derivatives(a, t)
    precision = np.eye(len(a)) - root.T @ curvature @ root
    return np.asarray(root @ np.linalg.solve(precision, root.T @ (slope - curvature @ a)))
