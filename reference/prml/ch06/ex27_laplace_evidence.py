import numpy as np
import sympy as sp
from numpy.linalg import solve

from checker.model import Array
from checker.proof import (
    Proof,
    Sym,
    derivative,
    det,
    diag,
    diagonal_of,
    dot,
    entrywise,
    identity,
    inv,
    normal,
    quad,
    trace,
)
from exercises.prml.ch06.ex27_laplace_evidence import (
    explicit_grad,
    laplace_log_evidence,
    mode_derivative,
    total_grad,
)
from reference.prml.ch06.gp_classification import define_fitted, fitted, log_likelihood


def _evidence_terms(proof: Proof, a_hat: Sym, t: Sym, C: Sym) -> tuple[Sym, Sym]:
    """L is the first less the second."""
    _, W = define_fitted(proof, a_hat)
    fit = log_likelihood(a_hat, t) - quad(a_hat, C) / 2
    return fit, sp.log(det(identity(C.rows) + C * W)) / 2


@laplace_log_evidence.derivation
def derive_evidence(proof: Proof, a_hat: Sym, t: Sym, C: Sym) -> Sym:
    fit, volume = _evidence_terms(proof, a_hat, t, C)
    L, a = proof.define("L", fit - volume), proof.vector("a", C.rows)
    precision = define_fitted(proof, a_hat)[1] + inv(C)
    peak = sp.log(normal(a_hat, 0, C)) + log_likelihood(a_hat, t)
    series = peak - dot(a - a_hat, precision * (a - a_hat)) / 2
    log_q = sp.log(normal(a, a_hat, inv(precision)))

    proof.claim(
        "the series of Ψ is L plus the log of a density, which has mass 1", series, L + log_q
    )
    normaliser = (C.rows * sp.log(2 * sp.pi) - sp.log(det(precision))) / 2
    proof.step("normalise the quadratic term, which gives [6.90]", peak + normaliser + log_q)
    determinants = (sp.log(det(C)) + sp.log(det(precision))) / 2
    proof.step("write out the prior; the powers of 2π cancel", fit - determinants + log_q)
    proof.step("|C||W + C⁻¹| = |I + CW|", L + log_q)
    return L


def _feedback(a_hat: Array, C: Array) -> Array:
    """I + CW. Its transpose is I + WC."""
    return np.asarray(np.eye(len(C)) + C @ fitted(a_hat)[1])


@laplace_log_evidence.solution
def evidence(a_hat: Array, t: Array, C: Array) -> float:
    fit = t @ a_hat - np.logaddexp(0, a_hat).sum() - a_hat @ solve(C, a_hat) / 2
    return float(fit - np.linalg.slogdet(_feedback(a_hat, C))[1] / 2)


@laplace_log_evidence.slip
def prior_normaliser_left_out(a_hat: Array, t: Array, C: Array) -> float:
    """Your Ψ lacks the determinant in the prior's normaliser. It is constant in a, but not in C."""
    return float(evidence(a_hat, t, C) + np.linalg.slogdet(C)[1] / 2)


@laplace_log_evidence.slip
def two_pi_once(a_hat: Array, t: Array, C: Array) -> float:
    """A power of 2π is left over in your answer. The prior has one, and so has the integral."""
    return float(evidence(a_hat, t, C) + len(t) * np.log(2 * np.pi) / 2)


@laplace_log_evidence.slip
def height_without_width(a_hat: Array, t: Array, C: Array) -> float:
    """That is Ψ at its peak. The integral also depends on how wide the peak is."""
    log_width = np.linalg.slogdet(2 * np.pi * solve(_feedback(a_hat, C), C))[1] / 2
    return float(evidence(a_hat, t, C) - log_width)


@explicit_grad.derivation
def derive_explicit(proof: Proof, a_hat: Sym, t: Sym, C: Sym, dC: Sym) -> Sym:
    fit, volume = _evidence_terms(proof, a_hat, t, C)
    one, W = identity(C.rows), define_fitted(proof, a_hat)[1]
    of_fit = dot(a_hat, inv(C) * dC * inv(C) * a_hat) / 2
    G1 = proof.define("G1", of_fit - trace(inv(one + W * C) * W * dC) / 2)

    proof.claim("the slope of L as C alone moves", derivative(fit - volume, C, along=dC), G1)
    proof.step("d(C⁻¹) = −C⁻¹ dC C⁻¹", of_fit - derivative(volume, C, along=dC))
    proof.step("d ln|A| = tr(A⁻¹ dA)", of_fit - trace(inv(one + C * W) * dC * W) / 2)
    proof.step("cycle W to the front; W(I + CW)⁻¹ = (I + WC)⁻¹W, which corrects [6.91]", G1)
    return G1


def _explicit(a_hat: Array, C: Array, dC: Array, inverted: Array) -> float:
    weights = solve(C, a_hat)
    return float(weights @ dC @ weights - np.trace(solve(inverted, fitted(a_hat)[1] @ dC))) / 2


@explicit_grad.solution
def explicit(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    return _explicit(a_hat, C, dC, _feedback(a_hat, C).T)


@explicit_grad.slip
def printed_trace(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    """That is [6.91] as printed, and the book is wrong there. Differentiate the log determinant
    yourself, and mind that W and C do not commute."""
    return _explicit(a_hat, C, dC, _feedback(a_hat, C))


@explicit_grad.slip
def determinant_held_fixed(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    """You differentiate the quadratic term only. The determinants depend on C too."""
    weights = solve(C, a_hat)
    return float(weights @ dC @ weights / 2)


@mode_derivative.derivation
def derive_movement(proof: Proof, a_hat: Sym, t: Sym, C: Sym, dC: Sym) -> Sym:
    s, W = define_fitted(proof, a_hat)
    h, feedback = proof.vector("h", C.rows), identity(C.rows) + C * W
    d = proof.define("d", inv(feedback) * dC * (t - s))
    image = dot(h, C * (t - s))
    moved = derivative(image, C, along=dC) + derivative(image, a_hat, along=d)

    title = "if a_hat moves by d, so does C(t − s), and the two stay equal [6.84]"
    proof.claim(title, moved, dot(h, d))
    proof.step("the product rule, with σ′ = σ(1 − σ)", dot(h, dC * (t - s)) - dot(h, C * W * d))
    proof.step("(I + CW)d = dC(t − s), which corrects [6.94]", dot(h, d))
    return d


@mode_derivative.solution
def movement(a_hat: Array, t: Array, C: Array, dC: Array) -> Array:
    return solve(_feedback(a_hat, C), dC @ (t - fitted(a_hat)[0]))


@mode_derivative.slip
def printed_movement(a_hat: Array, t: Array, C: Array, dC: Array) -> Array:
    """That is [6.94] as printed, and the book is wrong there. Differentiate the condition for the
    mode yourself, and mind that W and C do not commute."""
    return solve(_feedback(a_hat, C).T, dC @ (t - fitted(a_hat)[0]))


@mode_derivative.slip
def probabilities_held_fixed(a_hat: Array, t: Array, C: Array, dC: Array) -> Array:
    """You hold σ(a_hat) fixed in the condition for the mode. It moves along with a_hat."""
    return np.asarray(dC @ (t - fitted(a_hat)[0]))


@total_grad.derivation
def derive_total(proof: Proof, a_hat: Sym, t: Sym, C: Sym, dC: Sym) -> Sym:
    G1, d = derive_explicit(proof, a_hat, t, C, dC), derive_movement(proof, a_hat, t, C, dC)
    fit, volume = _evidence_terms(proof, a_hat, t, C)
    s, W = define_fitted(proof, a_hat)
    h, spread = proof.vector("h", C.rows), inv(identity(C.rows) + C * W) * C
    w_slopes = entrywise(lambda p: p * (1 - p) * (1 - 2 * p), s)

    def through_w(move: Sym) -> Sym:
        return trace(spread * diag(move)) / 2

    w, u = W.args[0], proof.vector("u", C.rows)
    of_volume = derivative(volume, w, along=u)
    proof.claim("the slope of ½ ln|I + CW| as w moves by any u", of_volume, through_w(u))
    proof.step("d ln|A| = tr(A⁻¹ dA)", through_w(u))
    of_w, moved_w = derivative(dot(u, w), a_hat, along=h), dot(u, diag(w_slopes) * h)
    proof.claim("how w moves as a_hat moves by any h", of_w, moved_w)
    proof.step("σ″ = σ(1 − σ)(1 − 2σ)", moved_w)

    proof.claim("the rest of L is flat in a_hat", derivative(fit, a_hat, along=h), 0)
    proof.step("the gradient of Ψ [6.81]", dot(h, t - s - inv(C) * a_hat))
    proof.assume("a_hat is the mode", inv(C) * a_hat, t - s)
    proof.step("it vanishes at the mode", 0)

    dw = proof.define("dw", diag(w_slopes) * d)
    G = proof.define("G", G1 - dot(dw, diagonal_of(spread)) / 2)
    proof.claim("the chain rule, with h = d and u = dw, adds to G1", G1 - through_w(dw), G)
    proof.step("a diagonal factor picks the diagonal [6.92]", G)
    return G


def _through_the_mode(a_hat: Array, C: Array, d: Array) -> float:
    s, W = fitted(a_hat)
    variances = np.diag(solve(_feedback(a_hat, C), C))
    return float(-variances @ W @ ((1 - 2 * s) * d) / 2)


@total_grad.solution
def both_terms(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    return explicit(a_hat, t, C, dC) + _through_the_mode(a_hat, C, movement(a_hat, t, C, dC))


@total_grad.slip
def mode_held_fixed(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    """You leave out the movement of a_hat. Ψ is flat at its peak, but the Hessian there changes as
    the peak moves."""
    return explicit(a_hat, t, C, dC)


@total_grad.slip
def printed_trace_in_total(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    """You use [6.91] as printed, and the book is wrong there: check the order of W and C."""
    d = movement(a_hat, t, C, dC)
    return printed_trace(a_hat, t, C, dC) + _through_the_mode(a_hat, C, d)


@total_grad.slip
def printed_movement_in_total(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    """You use [6.94] as printed, and the book is wrong there: check the order of W and C."""
    d = printed_movement(a_hat, t, C, dC)
    return explicit(a_hat, t, C, dC) + _through_the_mode(a_hat, C, d)


@total_grad.slip
def printed_trace_and_movement(a_hat: Array, t: Array, C: Array, dC: Array) -> float:
    """You use [6.91] and [6.94] as printed, and the book is wrong in both: check the order of W and
    C in each."""
    d = printed_movement(a_hat, t, C, dC)
    return printed_trace(a_hat, t, C, dC) + _through_the_mode(a_hat, C, d)
