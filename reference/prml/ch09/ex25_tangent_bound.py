import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, diag, dot, inv, normal, total
from exercises.prml.ch09.ex25_tangent_bound import gmm_loglik_grad_mu, loglik_gradient
from reference.prml.ch09.gaussian_mixture import log_responsibilities, mean_gradients, pulls
from reference.prml.ch09.mixture_proofs import log_ratios


@loglik_gradient.derivation
def derive_tangency(proof: Proof, posterior: Sym, grad_log_joint: Sym) -> Sym:
    proof.assume("the posterior sums to 1", total(posterior), 1)
    evidence, h = proof.scalar("p_X", positive=True), proof.vector("h", grad_log_joint.cols)
    joint = proof.define("joint", evidence * posterior)
    # As θ moves along h, each joint probability changes by itself times its logarithm's slope.
    change = proof.define("d_joint", diag(joint) * grad_log_joint * h)
    gradient = proof.define("gradient", grad_log_joint.T * posterior)

    slope = derivative(sp.log(total(joint)), joint, along=change)
    proof.claim("the slope of ln p(X | θ) as θ moves along h", slope, dot(h, gradient))
    proof.step("the chain rule", dot(joint, grad_log_joint * h) / total(joint))
    proof.step("the joint over its sum is the posterior", dot(h, gradient))
    slope = derivative(dot(posterior, log_ratios(joint, posterior)), joint, along=change)
    proof.claim(
        "the slope of L, with q held at the posterior, is the same", slope, dot(h, gradient)
    )
    proof.step("only ln p(X, Z | θ) moves", dot(posterior, grad_log_joint * h))
    proof.step("read off the coefficient of h", dot(h, gradient))
    return gradient


@loglik_gradient.solution
def expected_gradient(posterior: Array, grad_log_joint: Array) -> Array:
    return np.asarray(posterior @ grad_log_joint)


@loglik_gradient.slip
def summed(posterior: Array, grad_log_joint: Array) -> Array:
    """You add the states' gradients, as if the logarithm of a sum were a sum of logarithms."""
    return np.asarray(grad_log_joint.sum(axis=0))


@loglik_gradient.slip
def plain_mean(posterior: Array, grad_log_joint: Array) -> Array:
    """You give every state an equal say. How are they weighted in L?"""
    return np.asarray(grad_log_joint.mean(axis=0))


@loglik_gradient.slip
def zero(posterior: Array, grad_log_joint: Array) -> Array:
    """You return 0. It is the gap between L and ln p(X | θ) that is flat at θ_old."""
    return np.zeros(grad_log_joint.shape[1])


@gmm_loglik_grad_mu.derivation(N=2, K=2)
def derive_mixture(proof: Proof, X: Sym, pi: Sym, mu: Sym, Sigma: Sym) -> list[Sym]:
    h, gradients = proof.vector("h", mu[0].rows), []
    p = [
        [proof.define(f"p_{n}{k}", pi[k] * normal(x, mu[k], Sigma[k])) for k in range(2)]
        for n, x in enumerate(X)
    ]
    log_likelihood = sum(sp.log(sum(row)) for row in p)
    for k, mean in enumerate(mu):
        gamma = [proof.define(f"γ_{n}{k}", row[k] / sum(row)) for n, row in enumerate(p)]
        pull = sp.MatAdd(*(g * (x - mean) for g, x in zip(gamma, X, strict=True)))
        gradients.append(proof.define(f"gradient_{k}", inv(Sigma[k]) * pull))
        slope = derivative(log_likelihood, mean, along=h)
        proof.claim(f"the slope along h in mu[{k}]", slope, dot(h, gradients[k]))
        slopes = (derivative(sp.log(row[k]), mean, along=h) for row in p)
        proof.step(
            "it is the bound's slope", sum(g * s for g, s in zip(gamma, slopes, strict=True))
        )
        proof.step("differentiate each Gaussian's exponent", dot(h, gradients[k]))
    return gradients


@gmm_loglik_grad_mu.solution
def through_the_bound(X: Array, pi: Array, mu: Array, Sigma: Array) -> Array:
    return mean_gradients(X, np.exp(log_responsibilities(X, pi, mu, Sigma)), mu, Sigma)


@gmm_loglik_grad_mu.slip
def prior_weights(X: Array, pi: Array, mu: Array, Sigma: Array) -> Array:
    """You weight every point by π. The bound touches the log likelihood for one q only."""
    return mean_gradients(X, np.tile(pi, (len(X), 1)), mu, Sigma)


@gmm_loglik_grad_mu.slip
def printed_covariance(X: Array, pi: Array, mu: Array, Sigma: Array) -> Array:
    """You follow [9.16] as printed, and the book is wrong there. Which matrix stands in a
    Gaussian's exponent?"""
    gamma = np.exp(log_responsibilities(X, pi, mu, Sigma))
    return np.asarray(np.einsum("kij,kj->ki", Sigma, pulls(X, gamma, mu)))
