import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import (
    MultiPolygamma,
    Proof,
    Sym,
    det,
    dot,
    expectation,
    identity,
    inv,
    stack,
    total,
)
from exercises.prml.ch10.ex19_predictive_density import vb_predictive
from exercises.prml.ch10.variational_mixture import GaussWishart, PostTuple, components
from reference.gaussians import log_gaussian
from reference.prml.ch10.variational_mixture import mean_log_weights
from reference.prml.ch10.variational_mixture_symbols import (
    LOG_2PI,
    Law,
    log_b,
    log_density,
    post_laws,
    unaveraged,
    whole_vector,
)


def _define_student(proof: Proof, x: Sym, law: Law) -> Sym:
    D = x.rows
    d = proof.define(f"d{law.tag}", law.nu + 1 - D)
    L = proof.define(f"L{law.tag}", d * law.beta / (1 + law.beta) * law.W)
    gammas = sp.loggamma((d + D) / 2) - sp.loggamma(d / 2)
    height = gammas + (sp.log(det(L)) - D * sp.log(sp.pi * d)) / 2
    fall = (d + D) * sp.log(1 + dot(x - law.m, L * (x - law.m)) / d) / 2
    return proof.define(f"lnSt{law.tag}", height - fall)


def _derive_student(proof: Proof, x: Sym, law: Law) -> None:
    D, at, offset = x.rows, unaveraged(proof, x.rows), proof.define("δ", x - law.m)
    share = proof.define("s", law.beta / (1 + law.beta))
    W = proof.define("W′", inv(inv(law.W) + share * offset * offset.T))
    m = proof.define("m′", (law.beta * law.m + x) / (1 + law.beta))
    after = Law(law.beta + 1, m, W, law.nu + 1, "′")
    constants = log_b(proof, law) - log_b(proof, after) + D * (sp.log(share) - LOG_2PI) / 2

    title = "N(x | μ, Λ⁻¹) q(μ, Λ) is a constant times a Gaussian–Wishart, whose mass is 1"
    joint = at.log_likelihood(x) + log_density(proof, law, at)
    proof.claim(title, joint, constants + log_density(proof, after, at))
    reason = "complete the square in μ: what is left over joins W⁻¹"
    proof.step(reason, constants + log_density(proof, after, at))

    ratio = MultiPolygamma(-1, after.nu / 2, D) - MultiPolygamma(-1, law.nu / 2, D)
    gammas = sp.loggamma(after.nu / 2) - sp.loggamma((after.nu - D) / 2)
    proof.claim("the ratio of the two products of Γ", ratio, gammas)
    proof.step("all but the two end factors cancel", gammas)

    stretch = sp.log(1 + share * dot(offset, law.W * offset))
    rest = (D * sp.log(share / sp.pi) + sp.log(det(law.W)) - after.nu * stretch) / 2
    proof.claim("the constant, for one component and so for each", constants, ratio + rest)
    volumes = after.nu * sp.log(det(W)) - law.nu * sp.log(det(law.W))
    proof.step("write out both B", ratio + (D * sp.log(share / sp.pi) + volumes) / 2)
    proof.step("the determinant of a rank-one update", ratio + rest)
    student = _define_student(proof, x, law)
    proof.claim("that is a Student's t with precision L [10.82]", gammas + rest, student)
    proof.step("the factors d in L and in the constant cancel", student)


@vb_predictive.derivation(K=2)
def derive(proof: Proof, given: Sym, x: Sym) -> Sym:
    laws, alpha = post_laws(given), whole_vector(proof, given, "α", lambda post: post[0])
    _derive_student(proof, x, laws[0])
    students = stack(*(sp.exp(_define_student(proof, x, law)) * identity(1) for law in laws))
    pi = proof.vector("π", alpha.rows)
    density = proof.define("density", dot(students, alpha) / total(alpha))
    over_pi = expectation(dot(students, pi), pi, "Dirichlet", alpha)
    proof.claim("the mean over π mixes the components [10.81]", over_pi, density)
    proof.step("a Dirichlet's mean is α over its sum", density)
    return density


def _student(x: Array, m: Array, precision: Array, degrees: float) -> float:
    half = (degrees + len(x)) / 2
    gammas = scipy.special.gammaln(half) - scipy.special.gammaln(degrees / 2)
    log_height = gammas + np.linalg.slogdet(precision / (np.pi * degrees))[1] / 2
    return float(np.exp(log_height - half * np.log1p((x - m) @ precision @ (x - m) / degrees)))


def _component(x: Array, law: GaussWishart, degrees: float) -> float:
    return _student(x, law.m, degrees * law.W / (1 + 1 / law.beta), degrees)


def _mixed(post: PostTuple, densities: list[float]) -> float:
    return float(np.average(densities, weights=post[0]))


@vb_predictive.solution
def solve(x: Array, post: PostTuple) -> float:
    return _mixed(post, [_component(x, law, law.nu + 1 - len(x)) for law in components(post)])


@vb_predictive.slip
def wishart_degrees_kept(x: Array, post: PostTuple) -> float:
    """Your result is right only in one dimension. Compare the power of your bracket with a
    Student's t in D dimensions to find its degrees of freedom."""
    return _mixed(post, [_component(x, law, law.nu) for law in components(post)])


@vb_predictive.slip
def mean_taken_as_known(x: Array, post: PostTuple) -> float:
    """Your density does not depend on β_k, but the uncertainty in μ_k widens it."""
    return solve(x, (post[0], np.inf * post[1], *post[2:]))


@vb_predictive.slip
def means_plugged_in(x: Array, post: PostTuple) -> float:
    """You put the mean parameters into the mixture. Averaging the density over them instead gives
    heavier tails than any Gaussian's."""
    logs = [log_gaussian(x, law.m, np.linalg.inv(law.nu * law.W)) for law in components(post)]
    return _mixed(post, [*np.exp(logs)])


@vb_predictive.slip
def geometric_weights(x: Array, post: PostTuple) -> float:
    """You weight the components by exp E[ln π_k], so your density has a mass below 1. Here π_k
    itself is averaged."""
    densities = [_component(x, law, law.nu + 1 - len(x)) for law in components(post)]
    return float(np.exp(mean_log_weights(post[0])) @ densities)


@vb_predictive.slip
def gamma_overflows(x: Array, post: PostTuple) -> float:
    """For ν_k in the hundreds, Γ overflows. Take the ratio in logarithms."""
    largest = scipy.special.gamma((post[4].max() + 1) / 2)
    return float(solve(x, post) * (largest / largest))
