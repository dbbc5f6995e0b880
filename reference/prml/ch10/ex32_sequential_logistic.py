from collections.abc import Callable

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, positives
from checker.proof import Proof, Sym, derivative, det, dot, inv, normal, quad, trace
from exercises.prml.ch10.ex32_sequential_logistic import Absorbed, absorb_point
from reference.prml.ch10.local_bounds import lam
from reference.prml.ch10.variational_logistic import (
    derive_offset_slope,
    mean_squares,
    offset,
    posterior,
)


@absorb_point.derivation
def derive(
    proof: Proof, given: Callable[..., Sym], m: Sym, S: Sym, phi: Sym, t: Sym
) -> tuple[Sym, Sym, Sym]:
    # Each step holds for every ξ. The results are evaluated at the root, which has no closed form.
    contact = given("ξ", positives(), value=_fixed_point)
    w, half = proof.vector("w", m.rows), sp.S.Half
    pull = proof.define("b", inv(S) * m + (t - half) * phi)
    weight = proof.define("λ", lam(contact))
    S_new = proof.define("S_new", inv(inv(S) + 2 * weight * phi * phi.T))
    m_new = proof.define("m_new", S_new * pull)
    moving = (sp.log(det(S_new)) + dot(pull, S_new * pull)) / 2
    L = proof.define("L", offset(contact) + moving - (sp.log(det(S)) + quad(m, S)) / 2)

    log_h = offset(contact) + (t - half) * dot(phi, w) - weight * dot(phi, w) ** 2
    log_q = normal(w, m_new, S_new).logarithm()
    log_joint = log_h + normal(w, m, S).logarithm()
    proof.claim("h times the prior is exp(L) times a Gaussian density", log_joint, L + log_q)
    rest = offset(contact) + normal(sp.ZeroMatrix(*w.shape), m, S).logarithm()
    proof.step("collect powers of w", rest + dot(w, pull) - quad(w, S_new) / 2)
    proof.step("complete the square", L + log_q)

    derive_offset_slope(proof)
    xi = proof.define("xi", sp.sqrt(dot(phi, S_new * phi) + dot(phi, m_new) ** 2))
    proof.claim(
        "the rest of L holds ξ only through λ; so dL/dξ = λ′(ξ)(ξ² − xi²), which is 0 at ξ = xi",
        derivative(moving, weight),
        -(xi**2),
    )
    change = 2 * phi * phi.T
    proof.step(
        "d ln|A| = Tr(A⁻¹dA) and dA⁻¹ = −A⁻¹ dA A⁻¹, for A = S_new⁻¹",
        -(trace(S_new * change) + dot(m_new, change * m_new)) / 2,
    )
    proof.step("that is minus the mean of a² under the new Gaussian", -(xi**2))
    return m_new, S_new, xi


def _at(xi: float, m: Array, S: Array, phi: Array, t: float) -> Absorbed:
    return Absorbed(*posterior(phi[None], np.array([t]), m, S, np.array([xi])), xi)


def _contact_for(m: Array, S: Array, phi: Array) -> float:
    return float(np.sqrt(mean_squares(phi[None], m, S).item()))


def _fixed_point(m: Array, S: Array, phi: Array, t: float) -> float:
    def excess(xi: float) -> float:
        m_new, S_new, _ = _at(xi, m, S, phi, t)
        return _contact_for(m_new, S_new, phi) - xi

    # With λ = 0 the point shrinks nothing, which gives the largest ξ that an update can.
    largest = _contact_for(m + (t - 0.5) * S @ phi, S, phi)
    return float(scipy.optimize.brentq(excess, 1e-9, largest))


@absorb_point.solution
def solve(m: Array, S: Array, phi: Array, t: float) -> Absorbed:
    return _at(_fixed_point(m, S, phi, t), m, S, phi, t)


@absorb_point.slip
def lambda_not_doubled(m: Array, S: Array, phi: Array, t: float) -> Absorbed:
    """Your precision gains half of what it should. A Gaussian's exponent holds −½ wᵀS⁻¹w."""

    def updated(xi: float) -> tuple[Array, Array]:
        S_new = _at(xi, m, S, phi / np.sqrt(2), t).S_new
        return S_new @ (np.linalg.solve(S, m) + (t - 0.5) * phi), S_new

    xi = scipy.optimize.brentq(lambda xi: _contact_for(*updated(xi), phi) - xi, 1e-9, 1e3)
    return Absorbed(*updated(xi), xi)


@absorb_point.slip
def half_left_out(m: Array, S: Array, phi: Array, t: float) -> Absorbed:
    """A point with t = 0 does not pull your mean at all. Collect every term of ln h that is linear
    in a."""
    return solve(m, S, phi, t + 0.5)


@absorb_point.slip
def xi_from_the_prior(m: Array, S: Array, phi: Array, t: float) -> Absorbed:
    """You take ξ from the old m and S. It has to agree with the new ones, which depend on it."""
    return _at(_contact_for(m, S, phi), m, S, phi, t)


@absorb_point.slip
def one_round_only(m: Array, S: Array, phi: Array, t: float) -> Absorbed:
    """You update ξ just once. That changes the new m and S, and so ξ again: go on until it
    settles."""
    m_new, S_new, _ = xi_from_the_prior(m, S, phi, t)
    return _at(_contact_for(m_new, S_new, phi), m, S, phi, t)
