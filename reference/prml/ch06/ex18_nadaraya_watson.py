import numpy as np
import scipy

from checker.model import Array, reals
from checker.proof import Proof, Sym, integral, normal
from exercises.prml.ch06.ex18_nadaraya_watson import Moments, nw_density, nw_moments
from reference.gaussians import log_univariate


def _derive_conditional(proof: Proof, at: Sym, x: Sym, X: Sym, t: Sym, sigma: Sym) -> list[Sym]:
    """Shows that p(τ | x) at τ = `at` is a mixture, and gives its weights."""
    tau, count = proof.scalar("τ"), len(X)
    heights = [proof.define(f"h{n}", normal(x, X[n], sigma**2)) for n in range(count)]
    weights = [proof.define(f"k{n}", heights[n] / sum(heights)) for n in range(count)]
    joint = _mixture(at, heights, t, sigma) / count
    marginal = integral(_mixture(tau, heights, t, sigma) / count, tau)
    goal = _density(proof, weights, t, sigma)(at)
    proof.claim("the joint density over its integral is a mixture", joint / marginal, goal)
    proof.step("each Gaussian in τ has mass 1", joint / (sum(heights) / count))
    proof.step("cancel N, and share the denominator among the terms", goal)
    return weights


def _density(proof: Proof, weights: list[Sym], t: Sym, sigma: Sym) -> Sym:
    return proof.define_function("p", lambda at: _mixture(at, weights, t, sigma))


def _mixture(tau: Sym, weights: list[Sym], t: Sym, sigma: Sym) -> Sym:
    return sum(k * normal(tau, centre, sigma**2) for k, centre in zip(weights, t, strict=True))


@nw_density.derivation(N=3)
def derive_density(proof: Proof, given: Sym, x: Sym, X: Sym, t: Sym, sigma: Sym) -> Sym:
    t_new = given("t_new", reals(), value=lambda t, sigma: t[0] + sigma / 2)
    weights = _derive_conditional(proof, t_new, x, X, t, sigma)
    return _density(proof, weights, t, sigma)


def _weights(x: float, X: Array, sigma: float) -> Array:
    return np.asarray(scipy.special.softmax(-(((x - X) / sigma) ** 2) / 2))


def _bumps(at: float, centres: Array, sigma: float) -> Array:
    return np.asarray(np.exp(log_univariate(at, centres, sigma**2)))


@nw_density.solution
def density(t_new: float, x: float, X: Array, t: Array, sigma: float) -> float:
    return float(_weights(x, X, sigma) @ _bumps(t_new, t, sigma))


@nw_density.slip
def joint_for_conditional(t_new: float, x: float, X: Array, t: Array, sigma: float) -> float:
    """That is the joint density. A conditional density integrates to 1 over τ."""
    return float(np.mean(_bumps(x, X, sigma) * _bumps(t_new, t, sigma)))


@nw_density.slip
def one_gaussian(t_new: float, x: float, X: Array, t: Array, sigma: float) -> float:
    """You put one Gaussian at the conditional mean. The conditional can have several peaks."""
    return float(_bumps(t_new, np.array(moments(x, X, t, sigma).mean), sigma))


@nw_density.slip
def sigma_as_variance(t_new: float, x: float, X: Array, t: Array, sigma: float) -> float:
    """You treat sigma as a variance. It is a standard deviation."""
    return density(t_new, x, X, t, np.sqrt(sigma))


@nw_moments.derivation(N=3)
def derive_moments(proof: Proof, x: Sym, X: Sym, t: Sym, sigma: Sym) -> tuple[Sym, Sym]:
    tau = proof.scalar("τ")
    weights = _derive_conditional(proof, tau, x, X, t, sigma)
    pairs, mixture = [*zip(weights, t, strict=True)], _mixture(tau, weights, t, sigma)
    mean = proof.define("mean", sum(k * target for k, target in pairs))
    var = proof.define("var", sigma**2 + sum(k * target**2 for k, target in pairs) - mean**2)

    proof.claim("the conditional mean", integral(tau * mixture, tau), mean)
    proof.step("each component has the mean t_n", mean)

    proof.claim("the conditional variance", integral((tau - mean) ** 2 * mixture, tau), var)
    proof.step(
        "each component adds its own variance and its distance from the mean",
        sum(k * (sigma**2 + (target - mean) ** 2) for k, target in pairs),
    )
    proof.step("expand; the weights add up to 1", var)
    return mean, var


@nw_moments.solution
def moments(x: float, X: Array, t: Array, sigma: float) -> Moments:
    weights = _weights(x, X, sigma)
    mean = float(weights @ t)
    return Moments(mean, float(sigma**2 + weights @ (t - mean) ** 2))


@nw_moments.slip
def component_width_left_out(x: float, X: Array, t: Array, sigma: float) -> Moments:
    """Your variance is the spread of the targets alone. With one training point, would it be 0?"""
    mean, var = moments(x, X, t, sigma)
    return Moments(mean, var - sigma**2)


@nw_moments.slip
def component_width_alone(x: float, X: Array, t: Array, sigma: float) -> Moments:
    """Your variance is that of one component. The components also disagree with each other."""
    return moments(x, X, t, sigma)._replace(var=sigma**2)


@nw_moments.slip
def second_moment(x: float, X: Array, t: Array, sigma: float) -> Moments:
    """Your var is the second moment about 0, not about the mean."""
    mean, var = moments(x, X, t, sigma)
    return Moments(mean, var + mean**2)
