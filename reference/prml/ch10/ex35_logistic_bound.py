from typing import NamedTuple

import numpy as np
import scipy

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch10.ex35_logistic_bound import logistic_bound
from reference.prml.ch10.local_bounds import jj
from reference.prml.ch10.variational_logistic import BoundedJoint, posterior


@logistic_bound.derivation
def derive(proof: Proof, Phi: Sym, t: Sym, m0: Sym, S0: Sym, xi: Sym) -> Sym:
    return BoundedJoint(proof, Phi, t, m0, S0, xi).derive_bound()


class _Terms(NamedTuple):
    volume: float
    posterior_square: float
    prior_square: float
    sigmoids: float
    contacts: float


def _terms(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> _Terms:
    m_N, S_N = posterior(Phi, t, m0, S0, xi)
    return _Terms(
        (np.linalg.slogdet(S_N)[1] - np.linalg.slogdet(S0)[1]) / 2,
        float(m_N @ np.linalg.solve(S_N, m_N)) / 2,
        -float(m0 @ np.linalg.solve(S0, m0)) / 2,
        np.sum(scipy.special.log_expit(xi) - xi / 2),
        jj(xi) @ xi**2,
    )


@logistic_bound.solution
def solve(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> float:
    return sum(_terms(Phi, t, m0, S0, xi))


@logistic_bound.slip
def printed_signs(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> float:
    """You follow [10.164] as printed, and the book is wrong there: three of its signs are
    reversed. Complete the square yourself, and see what is left over."""
    terms = _terms(Phi, t, m0, S0, xi)
    return sum(terms) - 2 * (terms.posterior_square + terms.prior_square + terms.contacts)


@logistic_bound.slip
def printed_signs_of_the_squares(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> float:
    """Your two quadratic forms follow [10.164] as printed, and the book is wrong there too. The
    prior's own form comes straight from its exponent: with which sign?"""
    terms = _terms(Phi, t, m0, S0, xi)
    return sum(terms) - 2 * (terms.posterior_square + terms.prior_square)


@logistic_bound.slip
def printed_sign_in_the_sum(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> float:
    """Your sum over the points follows [10.164] as printed, and the book is wrong there too.
    Compare it with ln h at w = 0."""
    terms = _terms(Phi, t, m0, S0, xi)
    return sum(terms) - 2 * terms.contacts


@logistic_bound.slip
def determinants_inverted(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> float:
    """Your ratio of determinants is upside down. A narrower integrand has less mass."""
    terms = _terms(Phi, t, m0, S0, xi)
    return sum(terms) - 2 * terms.volume


@logistic_bound.slip
def prior_mean_left_out(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> float:
    """Your bound is right only for m0 = 0. The prior's exponent has a term with no w in it."""
    terms = _terms(Phi, t, m0, S0, xi)
    return sum(terms) - terms.prior_square


@logistic_bound.slip
def bound_underflows(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> float:
    """With a thousand points the integral itself underflows to 0. Stay in logarithms."""
    return float(np.log(np.exp(solve(Phi, t, m0, S0, xi))))
