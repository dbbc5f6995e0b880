import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, dot, normal, square
from exercises.prml.ch10.ex38_clutter_cavity import Cavity, cavity, clutter_normalizer
from reference.gaussians import log_isotropic
from reference.prml.ch10.clutter import Tilted, bump, weigh


@cavity.derivation
def derive_cavity(proof: Proof, m: Sym, v: Sym, m_n: Sym, v_n: Sym) -> tuple[Sym, Sym]:
    theta, origin = proof.vector("θ", m.rows), sp.ZeroMatrix(*m.shape)
    v_cav = proof.define("v_cav", 1 / (1 / v - 1 / v_n))
    m_cav = proof.define("m_cav", m + v_cav / v_n * (m - m_n))

    def ratio(at: Sym) -> Sym:
        return normal(at, m, v) / bump(at, m_n, v_n)

    # Dividing by the value at 0 removes the constants, and leaves the shape.
    shape = sp.log(normal(theta, m_cav, v_cav) / normal(origin, m_cav, v_cav))
    proof.claim(
        "q over the site has the cavity's shape", sp.log(ratio(theta) / ratio(origin)), shape
    )
    expanded = dot(m / v - m_n / v_n, theta) - (1 / v - 1 / v_n) * square(theta) / 2
    proof.step("expand both squares", expanded)
    matched = dot(m_cav, theta) / v_cav - square(theta) / (2 * v_cav)
    proof.step("match the coefficients of θ and ‖θ‖²", matched)
    proof.step("complete the square", shape)
    return m_cav, v_cav


@cavity.solution
def divide(m: Array, v: float, m_n: Array, v_n: float) -> Cavity:
    v_cav = 1 / (1 / v - 1 / v_n)
    return Cavity(m + v_cav / v_n * (m - m_n), v_cav)


@cavity.slip
def precisions_added(m: Array, v: float, m_n: Array, v_n: float) -> Cavity:
    """Adding the precisions multiplies q by the site. The cavity divides the site out."""
    return divide(m, v, m_n, -v_n)


@cavity.slip
def variances_subtracted(m: Array, v: float, m_n: Array, v_n: float) -> Cavity:
    """You subtract variances. Which parameter of a Gaussian is the coefficient of ‖θ‖²?"""
    return divide(m, v, m_n, v_n)._replace(v_cav=v - v_n)


@cavity.slip
def pulled_towards_the_site(m: Array, v: float, m_n: Array, v_n: float) -> Cavity:
    """Your mean moves the wrong way: taking out a site of positive variance moves it away from
    m_n."""
    right = divide(m, v, m_n, v_n)
    return right._replace(m_cav=2 * m - right.m_cav)


@cavity.slip
def old_variance_in_the_mean(m: Array, v: float, m_n: Array, v_n: float) -> Cavity:
    """Your mean is shifted in proportion to v. Which variance turns the cavity's natural
    parameter into its mean?"""
    return divide(m, v, m_n, v_n)._replace(m_cav=m + v / v_n * (m - m_n))


@cavity.slip
def infinity_over_infinity(m: Array, v: float, m_n: Array, v_n: float) -> Cavity:
    """Your formula breaks for a flat site, where v_n is infinite. Work with precisions."""
    v_cav = v * v_n / (v_n - v)
    return Cavity(v_cav * (m / v - m_n / v_n), v_cav)


@clutter_normalizer.derivation
def derive_normaliser(proof: Proof, x: Sym, m_cav: Sym, v_cav: Sym, w: Sym, a: Sym) -> Sym:
    return Tilted(proof, x, m_cav, v_cav, w, a).derive_normaliser()


@clutter_normalizer.solution
def normaliser(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> float:
    return float(np.exp(weigh(x, m_cav, v_cav, w, a)[0]))


@clutter_normalizer.slip
def noise_left_out(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> float:
    """Your signal term has the cavity's variance alone. x also scatters round θ."""
    return normaliser(x, m_cav, v_cav - 1, w, a)


@clutter_normalizer.slip
def cavity_variance_left_out(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> float:
    """Your signal term puts θ at m_cav. It should average over the cavity's spread."""
    return normaliser(x, m_cav, 0.0, w, a)


@clutter_normalizer.slip
def weights_swapped(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> float:
    """w and 1 − w are swapped: w is the share of clutter."""
    return normaliser(x, m_cav, v_cav, 1 - w, a)


@clutter_normalizer.slip
def a_as_deviation(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> float:
    """You treat a as a standard deviation. It is a variance."""
    return normaliser(x, m_cav, v_cav, w, a**2)


@clutter_normalizer.slip
def one_dimensional_normaliser(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> float:
    """Your densities have the normalising constant of one dimension. It depends on D."""
    distance, length = (np.linalg.norm(offset, axis=0, keepdims=True) for offset in (x - m_cav, x))
    signal, clutter = log_isotropic(distance, 0.0, v_cav + 1), log_isotropic(length, 0.0, a)
    return float((1 - w) * np.exp(signal) + w * np.exp(clutter))


@clutter_normalizer.slip
def clutter_follows_the_cavity(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> float:
    """Your clutter is centred on m_cav. It has nothing to do with θ, and is centred on 0."""
    return normaliser(x - m_cav, 0 * m_cav, v_cav, w, a)
