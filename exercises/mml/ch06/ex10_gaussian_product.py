"""The product of two Gaussian densities.

In D dimensions, the Gaussian density with mean m and covariance S is

    N(x | m, S) = (2π)^(−D/2) |S|^(−1/2) exp(−½ (x − m)ᵀ S⁻¹ (x − m)).

The product of two such densities in the same x is again Gaussian in shape, but its mass is
not 1. Show this by completing the square, and again by adding natural parameters.

Vectors have shape (D,) and matrices (D, D), also when D = 1. The inputs may be in any units,
from very small to very large.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, Scale, covariances, part, vectors
from checker.numeric import gradient, hessian, integrate, log_normal
from checker.numeric.pictures import gaussians

D = Dim("D", max=4)
UNIT = Scale()
Mean = Annotated[Array, vectors(D, scale=UNIT)]
Cov = Annotated[Array, covariances(D, scale=UNIT)]


class Product(NamedTuple):
    z: float
    c: Array
    C: Array


class Natural(NamedTuple):
    eta1: Array
    eta2: Array
    log_partition: float


@part
def gaussian_product(a: Mean, A: Cov, b: Mean, B: Cov) -> Product:
    """Return (z, c, C) such that N(x | a, A) N(x | b, B) = z N(x | c, C) for all x.

    z is a number, c a mean and C a covariance.
    """


gaussian_product.case(
    "a pair of densities that barely overlap",
    a=[5.0, -4.0],
    A=[[1.0, 0.3], [0.3, 0.5]],
    b=[-3.0, 4.0],
    B=[[0.6, -0.2], [-0.2, 1.5]],
)
gaussian_product.case("a pair of densities that are far apart", a=[20], A=[[1]], b=[-20], B=[[1.5]])


@gaussian_product.verifier
def by_integration(a: Mean, A: Cov, b: Mean, B: Cov, rng: np.random.Generator) -> Product:
    reach = 3 * np.sqrt(np.trace(A))
    product = integrate(lambda x: log_normal(x, a, A) + log_normal(x, b, B), a, reach, rng)
    return Product(product.mass, product.mean, product.covariance)


gaussian_product.picture(gaussians("x", "c", "C"))


@part
def gaussian_natural(mean: Mean, cov: Cov) -> Natural:
    """Return (eta1, eta2, log_partition) such that, for all x,

        N(x | mean, cov) = exp(eta1ᵀ x + xᵀ eta2 x − log_partition).

    eta1 has shape (D,), and eta2 is symmetric with shape (D, D). There is no separate base
    measure: the number log_partition holds every constant, the power of 2π included.
    """


@gaussian_natural.verifier
def by_taylor_series(mean: Mean, cov: Cov) -> Natural:
    def log_density(x: Array) -> float:
        return float(log_normal(x, mean, cov))

    origin, step = np.zeros_like(mean), float(np.sqrt(cov[0, 0]))
    slope, curvature = gradient(log_density, origin, step), hessian(log_density, origin, step)
    return Natural(slope, curvature / 2, -log_density(origin))
