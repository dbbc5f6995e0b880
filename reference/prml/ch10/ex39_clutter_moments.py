import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, dot, integral, normal, square
from exercises.prml.ch10.ex39_clutter_moments import (
    Moments,
    Site,
    clutter_moments,
    clutter_site,
    ep_log_evidence,
)
from reference.gaussians import log_isotropic
from reference.prml.ch10.clutter import Tilted, bump, matched, weigh


@clutter_moments.derivation
def derive_moments(proof: Proof, x: Sym, m_cav: Sym, v_cav: Sym, w: Sym, a: Sym) -> tuple[Sym, Sym]:
    tilted = Tilted(proof, x, m_cav, v_cav, w, a)
    tilted.derive_normaliser()
    m, v = tilted.derive_moments()
    D, h, rho, log_z = x.rows, proof.vector("h", x.rows), tilted.rho, sp.log(tilted.Z)

    by_gradient = dot(h, m_cav) + v_cav * derivative(log_z, m_cav, along=h)
    proof.claim("the mean from the gradient of ln Z [10.244]", by_gradient, dot(h, m))
    slope = rho * dot(h, x - m_cav) / (v_cav + 1)
    proof.step("only the signal term depends on m_cav", dot(h, m_cav) + v_cav * slope)
    proof.step("collect", dot(h, m))

    rest = 2 * dot(m, m_cav) - square(m_cav) + D * v_cav
    by_derivative = 2 * v_cav**2 * derivative(log_z, v_cav) + rest
    proof.claim(
        "E[θᵀθ] from ln Z [10.245, with its missing D·v_cav]", by_derivative, D * v + square(m)
    )
    slope = rho * (square(x - m_cav) / (v_cav + 1) ** 2 - D / (v_cav + 1)) / 2
    proof.step("only the signal term depends on v_cav", 2 * v_cav**2 * slope + rest)
    proof.step("collect", D * v + square(m))
    return m, v


@clutter_moments.solution
def moments(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> Moments:
    return Moments(*matched(x, m_cav, v_cav, weigh(x, m_cav, v_cav, w, a)[1]))


def _with_spread_times(factor: float, x: Array, m_cav: Array, v_cav: float, rho: float) -> Moments:
    m, v = matched(x, m_cav, v_cav, rho)
    within = v_cav - rho * v_cav**2 / (v_cav + 1)
    return Moments(m, within + factor * (v - within))


@clutter_moments.slip
def spread_not_shared(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> Moments:
    """Your v is right only in one dimension. The spread between the two components lies along
    one direction, and v averages over all D."""
    return _with_spread_times(len(x), x, m_cav, v_cav, weigh(x, m_cav, v_cav, w, a)[1])


@clutter_moments.slip
def spread_left_out(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> Moments:
    """Your v averages the two components' variances. A mixture also varies because their means
    differ."""
    return _with_spread_times(0, x, m_cav, v_cav, weigh(x, m_cav, v_cav, w, a)[1])


@clutter_moments.slip
def rho_reversed(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> Moments:
    """You weight the update by the probability that x is clutter. Clutter should move nothing."""
    return Moments(*matched(x, m_cav, v_cav, 1 - weigh(x, m_cav, v_cav, w, a)[1]))


@clutter_moments.slip
def prior_rho(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> Moments:
    """You weight the update by 1 − w, the chance of signal before x is seen. Use what x says."""
    return Moments(*matched(x, m_cav, v_cav, 1 - w))


@clutter_moments.slip
def printed_second_moment(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> Moments:
    """Your v follows [10.245] as printed, and the book is wrong there. Test that formula with
    w = 1, when the tilted distribution is the cavity."""
    m, v = moments(x, m_cav, v_cav, w, a)
    return Moments(m, v - v_cav)


@clutter_moments.slip
def variance_clipped(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> Moments:
    """You cap v at v_cav, but an ambiguous point can leave θ less certain than before."""
    m, v = moments(x, m_cav, v_cav, w, a)
    return Moments(m, min(v, v_cav))


@clutter_moments.slip
def densities_underflow(x: Array, m_cav: Array, v_cav: float, w: float, a: float) -> Moments:
    """Far out, both densities underflow and their ratio is 0/0. Compare their logarithms."""
    signal = (1 - w) * np.exp(log_isotropic(x, m_cav, v_cav + 1))
    rho = signal / (signal + w * np.exp(log_isotropic(x, 0.0, a)))
    return Moments(*matched(x, m_cav, v_cav, rho))


@clutter_moments.slip
def underflow_taken_for_clutter(
    x: Array, m_cav: Array, v_cav: float, w: float, a: float
) -> Moments:
    """Where both densities are tiny you treat x as clutter, but a broad cavity can explain it
    better. Compare their logarithms, and add no small constant."""
    log_z, rho = weigh(x, m_cav, v_cav, w, a)
    return Moments(*matched(x, m_cav, v_cav, rho if np.exp(log_z) else 0.0))


@clutter_site.derivation
def derive_site(proof: Proof, m: Sym, v: Sym, m_cav: Sym, v_cav: Sym, Z: Sym) -> tuple[Sym, ...]:
    theta = proof.vector("θ", m.rows)
    v_n = proof.define("v_n", 1 / (1 / v - 1 / v_cav))
    m_n = proof.define("m_n", m_cav + (v_n + v_cav) / v_cav * (m - m_cav))
    scale = sp.log(Z) + m.rows * sp.log(v_cav / v) / 2
    leftover = square(m_n - m_cav) / (2 * (v_n + v_cav))
    log_s_hat = proof.define("log_s_hat", scale + leftover)

    log_bump = -square(theta - m_n) / (2 * v_n)
    quotient = Z * normal(theta, m, v) / normal(theta, m_cav, v_cav)
    proof.claim("the new site [10.220–10.222]", sp.log(quotient), log_s_hat + log_bump)
    exponents = square(theta - m_cav) / (2 * v_cav) - square(theta - m) / (2 * v)
    proof.step("write out both densities", scale + exponents)
    proof.step("complete the square in θ", scale + leftover + log_bump)
    proof.step("name the constant", log_s_hat + log_bump)
    return m_n, v_n, log_s_hat


@clutter_site.solution
def site(m: Array, v: float, m_cav: Array, v_cav: float, Z: float) -> Site:
    shift, narrowing = m - m_cav, v_cav - v
    log_s_hat = np.log(Z) + (len(m) * np.log(v_cav / v) + shift @ shift / narrowing) / 2
    return Site(m_cav + v_cav / narrowing * shift, v * v_cav / narrowing, log_s_hat)


@clutter_site.slip
def site_precisions_added(m: Array, v: float, m_cav: Array, v_cav: float, Z: float) -> Site:
    """Adding the precisions multiplies by the cavity. The site is what is left when it is
    divided out."""
    return site(m, v, m_cav, v_cav, Z)._replace(v_n=1 / (1 / v + 1 / v_cav))


@clutter_site.slip
def mass_left_out(m: Array, v: float, m_cav: Array, v_cav: float, Z: float) -> Site:
    """Your site has the right shape, but its product with the cavity has mass 1, not Z."""
    return site(m, v, m_cav, v_cav, 1.0)


@clutter_site.slip
def scale_of_a_density(m: Array, v: float, m_cav: Array, v_cav: float, Z: float) -> Site:
    """You return the scale of a normalised Gaussian, s_n. ŝ_n multiplies the bare exponential,
    and exists for negative v_n too."""
    right = site(m, v, m_cav, v_cav, Z)
    return right._replace(log_s_hat=right.log_s_hat + len(m) * np.log(2 * np.pi * right.v_n) / 2)


@clutter_site.slip
def one_dimensional_scale(m: Array, v: float, m_cav: Array, v_cav: float, Z: float) -> Site:
    """Your log_s_hat is right only in one dimension. Each density's constant depends on D."""
    return site(m, v, m_cav, v_cav, Z * (v / v_cav) ** ((len(m) - 1) / 2))


@clutter_site.slip
def root_of_a_negative_variance(m: Array, v: float, m_cav: Array, v_cav: float, Z: float) -> Site:
    """Your log_s_hat breaks when v_n is negative. Cancel the factors in v_n before you take a
    root or a logarithm."""
    m_n, v_n, _ = site(m, v, m_cav, v_cav, Z)
    log_s = np.log(Z) - log_isotropic(m_n, m_cav, v_n + v_cav)
    return Site(m_n, v_n, log_s - len(m) * np.log(2 * np.pi * v_n) / 2)


@ep_log_evidence.derivation(N=3)
def derive_evidence(proof: Proof, m_sites: list[Sym], v_sites: Sym, log_s_hat: Sym, b: Sym) -> Sym:
    theta = proof.vector("θ", m_sites[0].rows)
    sites = list(zip(m_sites, v_sites, strict=True))
    v = proof.define("v", 1 / (1 / b + sum(1 / v_n for _, v_n in sites)))
    m = proof.define("m", v * sp.MatAdd(*(m_n / v_n for m_n, v_n in sites)))
    B = proof.define("B", square(m) / v - sum(square(m_n) / v_n for m_n, v_n in sites))
    total = proof.define("log_evidence", theta.rows * sp.log(v / b) / 2 + B / 2 + sum(log_s_hat))

    scales = sp.exp(sum(log_s_hat))
    joint = normal(theta, 0, b) * scales * sp.Mul(*(bump(theta, *site) for site in sites))
    proof.claim(
        "the evidence [10.223, with the prior's constant]", sp.log(integral(joint, theta)), total
    )
    mass = scales * sp.exp(theta.rows * sp.log(v / b) / 2 + B / 2)
    proof.step("complete the square in θ", sp.log(integral(mass * normal(theta, m, v), theta)))
    proof.step("the density has mass 1", total)
    return total


def _variance(v_sites: Array, b: float) -> float:
    return float(1 / (1 / b + np.sum(1 / v_sites)))


@ep_log_evidence.solution
def evidence(m_sites: Array, v_sites: Array, log_s_hat: Array, b: float) -> float:
    v, pull = _variance(v_sites, b), (1 / v_sites) @ m_sites
    B = v * pull @ pull - np.sum(m_sites**2 / v_sites[:, None])
    return float((len(pull) * np.log(v / b) + B) / 2 + log_s_hat.sum())


@ep_log_evidence.slip
def printed_evidence(m_sites: Array, v_sites: Array, log_s_hat: Array, b: float) -> float:
    """You follow [10.223] as printed, and the book is wrong there: the prior has a normalising
    constant too."""
    prior_constant = m_sites.shape[1] * np.log(2 * np.pi * b) / 2
    return float(evidence(m_sites, v_sites, log_s_hat, b) + prior_constant)


@ep_log_evidence.slip
def one_dimensional_volume(m_sites: Array, v_sites: Array, log_s_hat: Array, b: float) -> float:
    """Your result is right only in one dimension. A Gaussian's volume depends on D."""
    excess = (m_sites.shape[1] - 1) * np.log(_variance(v_sites, b) / b) / 2
    return float(evidence(m_sites, v_sites, log_s_hat, b) - excess)


@ep_log_evidence.slip
def scales_left_out(m_sites: Array, v_sites: Array, log_s_hat: Array, b: float) -> float:
    """You integrate the sites' shapes, but leave out their scales ŝ_n."""
    return evidence(m_sites, v_sites, 0 * log_s_hat, b)


@ep_log_evidence.slip
def evidence_underflows(m_sites: Array, v_sites: Array, log_s_hat: Array, b: float) -> float:
    """With hundreds of sites the evidence itself underflows to 0. Stay in logarithms."""
    return float(np.log(np.exp(evidence(m_sites, v_sites, log_s_hat, b))))
