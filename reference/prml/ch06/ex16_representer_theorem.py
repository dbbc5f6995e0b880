import numpy as np

from checker.model import Array, Dim, matrices
from checker.proof import Proof, Sym, dot, inv, square
from exercises.prml.ch06.ex16_representer_theorem import N, Split, decompose

RANK = Dim("rank")


def _picks(Phi: Array) -> Array:
    """The rows of the identity that pick a largest linearly independent set of rows."""
    ranks = [np.linalg.matrix_rank(Phi[: n + 1]) for n in range(len(Phi))]
    return np.asarray(np.eye(len(Phi))[np.diff(ranks, prepend=0) > 0])


@decompose.derivation
def derive(proof: Proof, given: Sym, w: Sym, Phi: Sym) -> tuple[Sym, Sym]:
    S = given("S", matrices(RANK, N), _picks)
    R = given("R", matrices(N, RANK), lambda Phi: Phi @ np.linalg.pinv(_picks(Phi) @ Phi))
    B = proof.define("B", S * Phi)
    proof.assume("S picks a largest independent set of rows, so they span the rest", Phi, R * B)
    alpha = proof.define("alpha", S.T * inv(B * B.T) * B * w)
    inside, projection = Phi.T * alpha, B.T * inv(B * B.T) * B * w
    w_perp = proof.define("w_perp", w - inside)

    proof.claim("dropping w_perp changes no argument of f", Phi * (w - w_perp), Phi * w)
    proof.step("what is left is the projection onto the rows of B", Phi * projection)
    proof.step("Phi = RB, and then BBᵀ meets its inverse", R * B * w)
    proof.step("RB = Phi", Phi * w)

    title = "dropping w_perp lowers the argument of g by ‖w_perp‖²"
    proof.claim(title, square(inside) + square(w_perp), square(w))
    proof.step("write both with the projection", square(projection) + square(w - projection))
    proof.step("expand", square(w) + 2 * square(projection) - 2 * dot(w, projection))
    proof.step("projecting twice is projecting once", square(w))
    return alpha, w_perp


def _split(w: Array, Phi: Array, alpha: Array) -> Split:
    return Split(alpha, w - alpha @ Phi)


@decompose.solution
def by_projection(w: Array, Phi: Array) -> Split:
    return _split(w, Phi, np.linalg.lstsq(Phi.T, w, rcond=1e-10)[0])


@decompose.slip
def rows_taken_as_orthonormal(w: Array, Phi: Array) -> Split:
    """Your coefficients are the inner products of w with the φ_n. That is right only if the φ_n are
    orthonormal."""
    return _split(w, Phi, Phi @ w)


@decompose.slip
def nothing_split_off(w: Array, Phi: Array) -> Split:
    """Your pieces add up to w, but w_perp must also be orthogonal to every φ_n."""
    return Split(np.zeros(len(Phi)), w)


@decompose.slip
def singular_gram_matrix(w: Array, Phi: Array) -> Split:
    """You invert the Gram matrix of the φ_n, which is singular when they are linearly dependent.
    The split exists all the same."""
    return _split(w, Phi, np.linalg.solve(Phi @ Phi.T, Phi @ w))
