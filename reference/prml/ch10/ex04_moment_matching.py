import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, det, dot, integral, inv, normal, trace
from exercises.prml.ch10.ex04_moment_matching import (
    Closest,
    Gradients,
    closest_gaussian,
    kl_gradients,
)


def _gradients(mu: Sym, Sigma: Sym, mean_p: Sym, cov_p: Sym) -> tuple[Sym, Sym]:
    scatter = cov_p + (mean_p - mu) * (mean_p - mu).T
    return inv(Sigma) * (mu - mean_p), (inv(Sigma) - inv(Sigma) * scatter * inv(Sigma)) / 2


@kl_gradients.derivation
def derive_gradients(proof: Proof, mu: Sym, Sigma: Sym, mean_p: Sym, cov_p: Sym) -> tuple[Sym, Sym]:
    D = mu.rows
    x, h, H = proof.vector("x", D), proof.vector("h", D), proof.covariance("H", D)
    volume = (sp.log(det(Sigma)) + D * sp.log(2 * sp.pi)) / 2

    def affine(first: Sym, second: Sym) -> Sym:
        return volume + trace(inv(Sigma) * (second - first * mu.T - mu * first.T + mu * mu.T)) / 2

    proof.lemma("−ln q is affine in x and xxᵀ", -normal(x, mu, Sigma).logarithm())
    proof.step("write the quadratic form as a trace", affine(x, x * x.T))
    C = proof.define("C", cov_p + (mean_p - mu) * (mean_p - mu).T)
    kl = volume + trace(inv(Sigma) * C) / 2
    proof.lemma(
        "so under any p its mean, which is KL + const, needs only two moments",
        affine(mean_p, cov_p + mean_p * mean_p.T),
    )
    proof.step("gather the outer products", kl)

    g_mu, g_Sigma = map(proof.define, ("g_mu", "g_Sigma"), _gradients(mu, Sigma, mean_p, cov_p))
    proof.claim("the slope in μ along any h", derivative(kl, mu, along=h), dot(h, g_mu))
    change = h * (mu - mean_p).T + (mu - mean_p) * h.T
    proof.step("only C depends on μ", trace(inv(Sigma) * change) / 2)
    proof.step("the two traces are equal", dot(h, g_mu))

    proof.claim(
        "the slope in Σ along a symmetric H", derivative(kl, Sigma, along=H), trace(g_Sigma * H)
    )
    proof.step(
        "d ln|Σ| = Tr(Σ⁻¹dΣ), and dΣ⁻¹ = −Σ⁻¹ dΣ Σ⁻¹",
        (trace(inv(Sigma) * H) - trace(inv(Sigma) * H * inv(Sigma) * C)) / 2,
    )
    proof.step("rotate H to the end of each trace", trace(g_Sigma * H))
    return g_mu, g_Sigma


@kl_gradients.solution
def gradients(mu: Array, Sigma: Array, mean_p: Array, cov_p: Array) -> Gradients:
    precision = np.linalg.inv(Sigma)
    g_mu = precision @ (mu - mean_p)
    return Gradients(g_mu, (precision - precision @ cov_p @ precision - np.outer(g_mu, g_mu)) / 2)


@kl_gradients.slip
def offset_left_out(mu: Array, Sigma: Array, mean_p: Array, cov_p: Array) -> Gradients:
    """Your g_Sigma holds only where mu is mean_p. Elsewhere p scatters more widely round mu than
    round its own mean."""
    g_Sigma = gradients(mean_p, Sigma, mean_p, cov_p).g_Sigma
    return gradients(mu, Sigma, mean_p, cov_p)._replace(g_Sigma=g_Sigma)


@kl_gradients.slip
def gradients_of_log_q(mu: Array, Sigma: Array, mean_p: Array, cov_p: Array) -> Gradients:
    """The sign is reversed: you differentiate the mean of ln q, which the KL subtracts."""
    g_mu, g_Sigma = gradients(mu, Sigma, mean_p, cov_p)
    return Gradients(-g_mu, -g_Sigma)


@kl_gradients.slip
def off_diagonal_doubled(mu: Array, Sigma: Array, mean_p: Array, cov_p: Array) -> Gradients:
    """Your off-diagonal entries are doubled. Tr(g_Sigma dΣ) already counts each pair twice."""
    g_mu, g_Sigma = gradients(mu, Sigma, mean_p, cov_p)
    return Gradients(g_mu, 2 * g_Sigma - np.diag(np.diag(g_Sigma)))


@closest_gaussian.derivation(K=2)
def derive_closest(
    proof: Proof, weights: Sym, means: list[Sym], covs: list[Sym]
) -> tuple[Sym, Sym]:
    D = means[0].rows
    mean_p, cov_p = proof.vector("mean_p", D), proof.covariance("cov_p", D)
    g_mu, g_Sigma = _gradients(mean_p, cov_p, mean_p, cov_p)
    x, h = proof.vector("x", D), proof.vector("h", D)
    slope = dot(h, g_mu) + trace(g_Sigma * proof.covariance("H", D))
    proof.claim("both gradients vanish where q has the mean and covariance of p", slope, 0)
    proof.step("μ − mean_p = 0, and Σ⁻¹ cov_p = I", 0)

    components = [*zip(weights, means, covs, strict=True)]
    p = sum(weight * normal(x, mean, cov) for weight, mean, cov in components)
    mu = proof.define("mu", sp.MatAdd(*(weight * mean for weight, mean, _ in components)))
    proof.claim("the mixture's mean along any h", integral(dot(h, x) * p, x), dot(h, mu))
    proof.step("take each component's mean", sum(w * dot(h, mean) for w, mean, _ in components))
    proof.step("collect", dot(h, mu))

    scatters = (w * (cov + (mean - mu) * (mean - mu).T) for w, mean, cov in components)
    Sigma = proof.define("Sigma", sp.MatAdd(*scatters))
    proof.claim("its variance along any h", integral(dot(h, x - mu) ** 2 * p, x), dot(h, Sigma * h))
    proof.step(
        "each component adds its own variance and its distance from mu",
        sum(w * (dot(h, cov * h) + dot(h, mean - mu) ** 2) for w, mean, cov in components),
    )
    proof.step("collect", dot(h, Sigma * h))
    return mu, Sigma


@closest_gaussian.solution
def closest(weights: Array, means: Array, covs: Array) -> Closest:
    mu = weights @ means
    between = (weights * (means - mu).T) @ (means - mu)
    return Closest(mu, np.tensordot(weights, covs, axes=1) + between)


@closest_gaussian.slip
def second_moment(weights: Array, means: Array, covs: Array) -> Closest:
    """Your Sigma is E[xxᵀ], a moment about the origin. A covariance is taken about the mean."""
    mu, Sigma = closest(weights, means, covs)
    return Closest(mu, Sigma + np.outer(mu, mu))


@closest_gaussian.slip
def heaviest_mode(weights: Array, means: Array, covs: Array) -> Closest:
    """You fit the heaviest component, as KL(q‖p) tends to. KL(p‖q) makes q cover all of p."""
    return Closest(means[weights.argmax()], covs[weights.argmax()])


@closest_gaussian.slip
def spread_of_means_left_out(weights: Array, means: Array, covs: Array) -> Closest:
    """You average the components' covariances. A mixture also varies because their means differ."""
    return Closest(weights @ means, np.tensordot(weights, covs, axes=1))
