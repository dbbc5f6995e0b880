import numpy as np

from checker.model import Array, formulas, matrices, vectors
from checker.proof import Proof, Sym, diag, dot
from exercises.prml.ch06.ex08_mapped_inputs import bilinear_features, composed_features
from exercises.prml.ch06.kernels import D, FeatureMap
from reference.prml.ch06.kernels import two_points


@composed_features.derivation
def derive_composition(proof: Proof, given: Sym, psi: Sym, phi: Sym) -> Sym:
    x, y = two_points(proof)
    k3 = given("k3", formulas("kernel", ""), lambda psi: lambda u, v: psi(u) @ psi(v))
    u, v = phi(x), phi(y)
    proof.assume("psi is a feature map of k3, at any two points", k3(u, v), dot(psi(u), psi(v)))
    chi = proof.define_function("χ", lambda x: psi(phi(x)))
    proof.claim("mapping twice gives the kernel of the images", dot(chi(x), chi(y)), k3(u, v))
    proof.step("write out χ", dot(psi(u), psi(v)))
    proof.step("phi(x) and phi(x′) are two points of the space on which k3 is valid", k3(u, v))
    return chi


@composed_features.solution
def composed(psi: FeatureMap, phi: FeatureMap) -> FeatureMap:
    return lambda x: psi(phi(x))


@composed_features.slip
def wrong_order(psi: FeatureMap, phi: FeatureMap) -> FeatureMap:
    """Your map applies the two functions in the wrong order. Which of them takes x?"""
    return lambda x: phi(psi(x))


@composed_features.slip
def k3_taken_as_linear(psi: FeatureMap, phi: FeatureMap) -> FeatureMap:
    """Your map is phi itself, which is right only if k3 is the plain inner product."""
    return phi


def _spectrum(A: Array) -> tuple[Array, Array]:
    """The square roots of the eigenvalues, and the eigenvectors as columns."""
    eigenvalues, axes = np.linalg.eigh(A)
    return np.sqrt(eigenvalues.clip(0)), axes


@bilinear_features.derivation
def derive_bilinear(proof: Proof, given: Sym, A: Sym) -> Sym:
    x, y = two_points(proof)
    root = diag(given("r", vectors(D), lambda A: _spectrum(A)[0]))
    U = given("U", matrices(D, D), lambda A: _spectrum(A)[1])
    reason = "no eigenvalue of A is negative, so each is the square of some rᵢ"
    proof.assume(reason, A, U * root * root * U.T, citing="the spectral theorem")
    chi = proof.define_function("χ", lambda x: root * U.T * x)
    proof.claim("rotating and scaling gives the form", dot(chi(x), chi(y)), dot(x, A * y))
    proof.step("move both matrices to the right", dot(x, U * root * root * U.T * y))
    proof.step("recognise the eigendecomposition", dot(x, A * y))
    return chi


@bilinear_features.solution
def rotated_and_scaled(A: Array) -> FeatureMap:
    roots, axes = _spectrum(A)
    return lambda x: roots * (x @ axes)


@bilinear_features.slip
def no_square_root(A: Array) -> FeatureMap:
    """Your map gives xᵀA²x′. Each of the two feature vectors should bring only half of A."""
    return lambda x: A @ x


@bilinear_features.slip
def needs_full_rank(A: Array) -> FeatureMap:
    """Your map is right for a definite A, but breaks down for a singular one. A Cholesky factor
    need not exist there, and an eigenvalue may be computed as slightly negative."""
    lower = np.linalg.cholesky(A)
    return lambda x: lower.T @ x


@bilinear_features.slip
def cholesky_not_transposed(A: Array) -> FeatureMap:
    """With A = LLᵀ, your map gives xᵀLᵀLx′. Multiply out the inner product, and compare."""
    lower = np.linalg.cholesky(A)
    return lambda x: lower @ x


@bilinear_features.slip
def root_of_each_entry(A: Array) -> FeatureMap:
    """You take the square root of each entry. That is a square root of the matrix only if A is
    diagonal."""
    return lambda x: np.sqrt(A) @ x
