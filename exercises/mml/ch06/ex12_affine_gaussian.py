"""A Gaussian through an affine map, and back.

A vector x in D dimensions is mapped to y in E dimensions, and y to z in F dimensions:

    x ~ N(mu, Sigma),
    y = A x + b + w,    w ~ N(0, Q),
    z = C y + v,        v ~ N(0, R).

N(m, S) is the Gaussian with mean m and covariance S, and x, w and v are independent. A has shape
(E, D), and C shape (F, E). Each part asks for a Gaussian: return (mean, cov), a vector and a
matrix. Any units may be used.
"""

from typing import Annotated

from checker.model import Array, Dim, Scale, covariances, matrices, part, vectors
from checker.numeric.pictures import gaussians
from exercises.mml.ch06.linear_gaussians import Gaussian, by_bayes_rule, moments, regressed, sources

D, E, F = Dim("D", max=3), Dim("E", max=4), Dim("F", max=3)
UNIT = Scale()
InX = Annotated[Array, vectors(D, scale=UNIT)]
InY = Annotated[Array, vectors(E, scale=UNIT)]
CovX = Annotated[Array, covariances(D, scale=UNIT)]
CovY = Annotated[Array, covariances(E, scale=UNIT)]
CovZ = Annotated[Array, covariances(F, scale=UNIT)]
ToY = Annotated[Array, matrices(E, D)]
ToZ = Annotated[Array, matrices(F, E)]


@part
def affine_likelihood(x: InX, A: ToY, b: InY, Q: CovY) -> Gaussian:
    """Return p(y | x)."""


@affine_likelihood.verifier
def by_simulating_the_noise(x: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    (w,) = sources(0 * b, Q)
    return moments(x @ A.T + b + w)


affine_likelihood.picture(gaussians("y", "mean", "cov"))


@part
def affine_marginal(mu: InX, Sigma: CovX, A: ToY, b: InY, Q: CovY) -> Gaussian:
    """Return p(y)."""


@affine_marginal.verifier
def by_simulating_y(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    x, w = sources(mu, Sigma, Q)
    return moments(x @ A.T + b + w)


affine_marginal.picture(gaussians("y", "mean", "cov"))


@part
def chain_marginal(mu: InX, Sigma: CovX, A: ToY, b: InY, Q: CovY, C: ToZ, R: CovZ) -> Gaussian:
    """Return p(z)."""


@chain_marginal.verifier
def by_simulating_z(
    mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, C: Array, R: Array
) -> Gaussian:
    x, w, v = sources(mu, Sigma, Q, R)
    return moments((x @ A.T + b + w) @ C.T + v)


chain_marginal.picture(gaussians("z", "mean", "cov"))


@part
def affine_posterior(mu: InX, Sigma: CovX, A: ToY, b: InY, Q: CovY, y: InY) -> Gaussian:
    """Return p(x | y) for the measured y."""


@affine_posterior.verifier
def by_regression(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, y: Array) -> Gaussian:
    x, w = sources(mu, Sigma, Q)
    return regressed(x, x @ A.T + b + w, y)


@affine_posterior.verifier(when=lambda mu: len(mu) <= 2)
def by_quadrature(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, y: Array) -> Gaussian:
    return by_bayes_rule(Gaussian(mu, Sigma), A, Q, y - b)


affine_posterior.picture(gaussians("x", "mean", "cov"))
