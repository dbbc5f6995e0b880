import numpy as np
import sympy as sp
from numpy.linalg import inv as inverse

from checker.proof import Proof, Sym, det, dot, inv, normal, quad
from exercises.mml.ch06.ex10_gaussian_product import (
    Cov,
    Mean,
    Natural,
    Product,
    gaussian_natural,
    gaussian_product,
)
from reference.gaussians import log_gaussian


@gaussian_product.derivation
def derive_product(proof: Proof, a: Sym, A: Sym, b: Sym, B: Sym) -> tuple[Sym, Sym, Sym]:
    x = proof.vector("x", a.rows)
    C = proof.define("C", inv(inv(A) + inv(B)))
    c = proof.define("c", C * (inv(A) * a + inv(B) * b))
    z = proof.define("z", normal(a, b, A + B))

    def gaussian_pair(form: Sym, volume: Sym) -> Sym:
        return (2 * sp.pi) ** -a.rows * sp.exp(-form / 2) / sp.sqrt(volume)

    proof.claim("completing the square", normal(x, a, A) * normal(x, b, B), z * normal(x, c, C))
    volume = det(A) * det(B)
    proof.step("write out both densities", gaussian_pair(quad(x - a, A) + quad(x - b, B), volume))
    leftover = quad(a, A) + quad(b, B) - quad(c, C)
    proof.step("complete the square in x", gaussian_pair(quad(x - c, C) + leftover, volume))
    form = quad(x - c, C) + quad(a - b, A + B)
    proof.step("Woodbury: A⁻¹ − A⁻¹CA⁻¹ = A⁻¹CB⁻¹ = (A + B)⁻¹", gaussian_pair(form, volume))
    proof.step("AC⁻¹B = A + B, so |A||B| = |A + B||C|", gaussian_pair(form, det(A + B) * det(C)))
    proof.step("recognise two densities", z * normal(x, c, C))

    def shape(mean: Sym, cov: Sym) -> Sym:
        return dot(inv(cov) * mean, x) - quad(x, cov) / 2

    proof.claim(
        "natural parameters", sp.log(normal(x, a, A) * normal(x, b, B)), sp.log(z * normal(x, c, C))
    )
    partitions = _log_partition(a, A) + _log_partition(b, B)
    proof.step("write each in natural form", shape(a, A) + shape(b, B) - partitions)
    proof.step("the natural parameters add up to those of c and C", shape(c, C) - partitions)
    proof.step("normalise", sp.log(normal(x, c, C)) + _log_partition(c, C) - partitions)
    proof.step("the same two identities turn the constant into ln z", sp.log(z * normal(x, c, C)))
    return z, c, C


def _log_partition(mean: Sym, cov: Sym) -> Sym:
    return (quad(mean, cov) + sp.log(det(cov)) + mean.rows * sp.log(2 * sp.pi)) / 2


@gaussian_product.solution
def product(a: Mean, A: Cov, b: Mean, B: Cov) -> Product:
    gain = np.linalg.solve(A + B, A).T
    return Product(np.exp(log_gaussian(a, b, A + B)), a + gain @ (b - a), gain @ B)


@gaussian_product.slip
def precision_for_covariance(a: Mean, A: Cov, b: Mean, B: Cov) -> Product:
    """Your C is the precision of the product. The question asks for its covariance."""
    return product(a, A, b, B)._replace(C=inverse(A) + inverse(B))


@gaussian_product.slip
def assumes_commuting(a: Mean, A: Cov, b: Mean, B: Cov) -> Product:
    """Your C carries over the scalar rule AB/(A + B) in an order that holds only if A and B
    commute. Is your C symmetric?"""
    return product(a, A, b, B)._replace(C=A @ B @ inverse(A + B))


@gaussian_product.slip
def assumes_commuting_on_the_left(a: Mean, A: Cov, b: Mean, B: Cov) -> Product:
    """Your C is (A + B)⁻¹AB, which is right only if A and B commute. Where must the inverse
    stand for C to be symmetric?"""
    return product(a, A, b, B)._replace(C=inverse(A + B) @ A @ B)


@gaussian_product.slip
def weights_swapped(a: Mean, A: Cov, b: Mean, B: Cov) -> Product:
    """Each mean is weighted by the other's precision. The sharper density should pull c towards
    its own mean."""
    right = product(a, A, b, B)
    return right._replace(c=right.C @ (inverse(B) @ a + inverse(A) @ b))


@gaussian_product.slip
def one_dimensional_normaliser(a: Mean, A: Cov, b: Mean, B: Cov) -> Product:
    """Your z has the normalising constant of one dimension. The power of 2π depends on D."""
    right = product(a, A, b, B)
    return right._replace(z=right.z * (2 * np.pi) ** ((len(a) - 1) / 2))


@gaussian_natural.derivation
def derive_natural(proof: Proof, mean: Sym, cov: Sym) -> tuple[Sym, Sym, Sym]:
    x = proof.vector("x", mean.rows)
    eta1 = proof.define("eta1", inv(cov) * mean)
    eta2 = proof.define("eta2", -inv(cov) / 2)
    log_partition = proof.define("log_partition", _log_partition(mean, cov))

    natural_form = dot(eta1, x) + dot(x, eta2 * x) - log_partition
    proof.claim("the natural form", sp.log(normal(x, mean, cov)), natural_form)
    constant = (sp.log(det(cov)) + mean.rows * sp.log(2 * sp.pi)) / 2
    proof.step("write out the density", -quad(x - mean, cov) / 2 - constant)
    expanded = dot(inv(cov) * mean, x) - quad(x, cov) / 2 - quad(mean, cov) / 2
    proof.step("expand; cov is symmetric, so the cross terms are equal", expanded - constant)
    proof.step("collect the powers of x", natural_form)
    return eta1, eta2, log_partition


@gaussian_natural.solution
def natural(mean: Mean, cov: Cov) -> Natural:
    precision = inverse(cov)
    return Natural(precision @ mean, -precision / 2, -log_gaussian(mean, 0.0, cov))


@gaussian_natural.slip
def precision_for_eta2(mean: Mean, cov: Cov) -> Natural:
    """Your eta2 is the precision itself. Compare xᵀ eta2 x with the term in the exponent."""
    return natural(mean, cov)._replace(eta2=inverse(cov))


@gaussian_natural.slip
def two_pi_left_out(mean: Mean, cov: Cov) -> Natural:
    """Your log_partition leaves out the 2π. There is no base measure here to hold it."""
    right = natural(mean, cov)
    return right._replace(log_partition=right.log_partition - len(mean) * np.log(2 * np.pi) / 2)


@gaussian_natural.slip
def partition_negated(mean: Mean, cov: Cov) -> Natural:
    """Your log_partition has the wrong sign: it is subtracted in the exponent."""
    right = natural(mean, cov)
    return right._replace(log_partition=-right.log_partition)
