import numpy as np
import scipy
import sympy as sp

from checker.proof import Proof, Sym, derivative
from exercises.mml.ch06.ex08_bernoulli_family import BernoulliFamily, bernoulli_family
from reference.expressions import sigmoid


@bernoulli_family.derivation
def derive(proof: Proof) -> tuple[Sym, Sym, Sym]:
    x, t = proof.scalar("x"), proof.scalar("t")
    odds = proof.scalar("odds", positive=True)
    mu = proof.define("μ", odds / (1 + odds))
    theta = proof.define_function("theta", lambda mu: sp.log(mu / (1 - mu)))
    mu_of_theta = proof.define_function("mu_of_theta", sigmoid)
    A = proof.define_function("A", lambda t: sp.log(1 + sp.exp(t)))

    natural_form = theta(mu) * x - A(theta(mu))
    proof.claim("the natural form", sp.log(mu**x * (1 - mu) ** (1 - x)), natural_form)
    proof.step("the logarithm of a product", x * sp.log(mu) + (1 - x) * sp.log(1 - mu))
    proof.step("collect the terms in x", theta(mu) * x + sp.log(1 - mu))
    proof.step("1 + exp θ = 1/(1 − μ)", natural_form)

    proof.claim("mu_of_theta undoes theta", mu_of_theta(theta(mu)), mu)
    proof.step("exp(−θ) = (1 − μ)/μ", mu)
    proof.claim("the slope of A is the mean", derivative(A(t), t), mu_of_theta(t))
    proof.step("the chain rule", sp.exp(t) / (1 + sp.exp(t)))
    proof.step("divide through by exp t", mu_of_theta(t))
    return theta, mu_of_theta, A


@bernoulli_family.solution
def solve() -> BernoulliFamily:
    return BernoulliFamily(scipy.special.logit, scipy.special.expit, lambda t: np.logaddexp(0, t))


@bernoulli_family.slip
def partition_negated() -> BernoulliFamily:
    """Your A has the wrong sign: it is subtracted in the exponent."""
    return solve()._replace(A=lambda t: -np.logaddexp(0, t))


@bernoulli_family.slip
def log_of_the_mean() -> BernoulliFamily:
    """Your θ is ln μ. The factor (1 − μ)^(1−x) holds an x too."""
    return solve()._replace(theta=np.log, mu_of_theta=np.exp)


@bernoulli_family.slip
def partition_of_the_other_outcome() -> BernoulliFamily:
    """Your A is −ln μ. At which x does the exponent reduce to −A?"""
    return solve()._replace(A=lambda t: np.logaddexp(0, -t))
