import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, dot, integral, inv, normal, quad
from exercises.prml.ch07.ex14_predictive import Prediction, rvm_predict
from reference.prml.ch07.rvm import Regression, posterior


def _derive_gaussian_shape(proof: Proof, phi: Sym, beta: Sym) -> None:
    """For any posterior N(w | μ, S), integrating out w leaves a Gaussian density in t*."""
    w, mu, S = (
        proof.vector("w", phi.rows),
        proof.vector("μ", phi.rows),
        proof.covariance("S", phi.rows),
    )
    target = proof.scalar("t*")
    spread, surprise = 1 / beta + dot(phi, S * phi), target - dot(phi, mu)
    centre = proof.define("μ*", mu + surprise / spread * S * phi)
    precision = inv(S) + beta * phi * phi.T
    exponent = beta * (target - dot(phi, w)) ** 2 + quad(w - mu, S)
    split = dot(w - centre, precision * (w - centre)) + surprise**2 / spread
    proof.claim("integrating over w leaves an exponent quadratic in t*", exponent, split)
    proof.step("complete the square in w, whose curvature is free of t*", split)


@rvm_predict.derivation
def derive(proof: Proof, phi_new: Sym, Phi: Sym, t: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym]:
    _derive_gaussian_shape(proof, phi_new, beta)
    model = Regression(proof, Phi, t, alpha, beta)
    w, m, Sigma = model.w, model.m, model.Sigma
    mean = proof.define("mean", dot(phi_new, m))
    var = proof.define("var", 1 / beta + dot(phi_new, Sigma * phi_new))
    density = normal(w, m, Sigma)

    proof.claim("the mean [7.90]", integral(dot(phi_new, w) * density, w), mean)
    proof.step("t* has the mean φᵀw, which is linear in w", mean)
    scatter = 1 / beta + (dot(phi_new, w) - mean) ** 2
    proof.claim(
        "the variance [7.91]: the noise, and the spread of φᵀw", integral(scatter * density, w), var
    )
    proof.step("measure w from m", integral((1 / beta + dot(phi_new, w - m) ** 2) * density, w))
    proof.step("w has the covariance Σ", var)
    return mean, var


@rvm_predict.solution
def predict(phi_new: Array, Phi: Array, t: Array, alpha: Array, beta: float) -> Prediction:
    m, Sigma = posterior(Phi, t, alpha, beta)
    return Prediction(float(m @ phi_new), float(1 / beta + phi_new @ Sigma @ phi_new))


@rvm_predict.slip
def noise_left_out(phi_new: Array, Phi: Array, t: Array, alpha: Array, beta: float) -> Prediction:
    """Your var is that of wᵀφ. A new target scatters round it even when w is known."""
    mean, var = predict(phi_new, Phi, t, alpha, beta)
    return Prediction(mean, var - 1 / beta)


@rvm_predict.slip
def prior_for_posterior(
    phi_new: Array, Phi: Array, t: Array, alpha: Array, beta: float
) -> Prediction:
    """Your var uses the prior covariance of w. The training data have narrowed it."""
    return predict(phi_new, Phi, t, alpha, beta)._replace(var=1 / beta + phi_new**2 @ (1 / alpha))


@rvm_predict.slip
def correlations_ignored(
    phi_new: Array, Phi: Array, t: Array, alpha: Array, beta: float
) -> Prediction:
    """You use only the weights' variances. They are independent in the prior, but not in the
    posterior."""
    m, Sigma = posterior(Phi, t, alpha, beta)
    return Prediction(float(m @ phi_new), 1 / beta + phi_new**2 @ np.diag(Sigma))
