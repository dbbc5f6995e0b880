from itertools import product

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, normal
from exercises.hw.em import Mixture, gmm1d_e_step, gmm1d_expected_loglik, gmm1d_m_step
from reference.gaussians import log_univariate
from reference.hw.proportions import derive_proportions


def _log_joint(x: Array, pi: Array, mu: Array, sigma: Array) -> Array:
    return np.asarray(np.log(pi) + log_univariate(x[:, None], mu, sigma**2))


@gmm1d_expected_loglik.derivation(N=2, K=2)
def derive_q(proof: Proof, x: Sym, R: Sym, pi: Sym, mu: Sym, sigma: Sym) -> Sym:
    pairs = [*product(range(2), range(2))]
    joint = {(i, c): pi[c] * normal(x[i], mu[c], sigma[c] ** 2) for i, c in pairs}
    term = {(i, c): proof.define(f"ℓ_{i}{c}", sp.log(joint[i, c])) for i, c in pairs}
    Q = proof.define("Q", sum(R[pair] * term[pair] for pair in pairs))
    rows = [sum(R[i, :]) for i in range(2)]
    for i, row in enumerate(rows):
        proof.assume(f"row {i} of R sums to 1", row, 1)

    over_z = sum(R[0, a] * R[1, b] * sp.log(joint[0, a] * joint[1, b]) for a, b in pairs)
    proof.claim("the expectation over every assignment z", over_z, Q)
    split = sum(R[0, a] * R[1, b] * (term[0, a] + term[1, b]) for a, b in pairs)
    proof.step("the points are independent, so the logarithm is a sum", split)
    grouped = sum(rows[1 - i] * R[i, c] * term[i, c] for i, c in pairs)
    proof.step("each term involves the component of one point only", grouped)
    proof.step("the other point's responsibilities sum to 1", Q)
    return Q


@gmm1d_expected_loglik.solution
def expected_loglik(x: Array, R: Array, pi: Array, mu: Array, sigma: Array) -> float:
    return float(np.sum(R * _log_joint(x, pi, mu, sigma)))


@gmm1d_expected_loglik.slip
def likelihood_of_x_alone(x: Array, R: Array, pi: Array, mu: Array, sigma: Array) -> float:
    """That is ln p(x), with z summed out inside the logarithm. Q averages over z outside it."""
    return float(scipy.special.logsumexp(_log_joint(x, pi, mu, sigma), axis=1).sum())


@gmm1d_expected_loglik.slip
def weights_left_out(x: Array, R: Array, pi: Array, mu: Array, sigma: Array) -> float:
    """You average ln p(x | z). The choice of z has a probability of its own."""
    return expected_loglik(x, R, np.ones_like(pi), mu, sigma)


@gmm1d_expected_loglik.slip
def sigma_as_variance(x: Array, R: Array, pi: Array, mu: Array, sigma: Array) -> float:
    """You take sigma for a variance. It is a standard deviation."""
    return expected_loglik(x, R, pi, mu, np.sqrt(sigma))


@gmm1d_expected_loglik.slip
def log_of_zero(x: Array, R: Array, pi: Array, mu: Array, sigma: Array) -> float:
    """Far out, a density underflows to 0. Write down its logarithm directly."""
    return float(np.sum(R * np.log(np.exp(_log_joint(x, pi, mu, sigma)))))


@gmm1d_m_step.derivation(N=3, K=2)
def derive_m_step(proof: Proof, x: Sym, R: Sym) -> tuple[list[Sym], ...]:
    counts = [proof.define(f"N_{c}", sum(R[:, c])) for c in range(2)]
    m, s = proof.scalar("m"), proof.scalar("s", positive=True)
    mu, sigma = [], []
    for c, count in enumerate(counts):
        rows = [*zip(R[:, c], x, strict=True)]
        own_terms: Sym = sum(r * sp.log(normal(point, m, s**2)) for r, point in rows)
        mu.append(proof.define(f"μ_{c}", sum(r * point for r, point in rows) / count))
        scatter = sum(r * (point - mu[c]) ** 2 for r, point in rows)
        sigma.append(proof.define(f"σ_{c}", sp.sqrt(scatter / count)))

        slope = count * (mu[c] - m) / s**2
        proof.claim(f"whatever the width s, Q peaks at m = μ_{c}", derivative(own_terms, m), slope)
        proof.step("differentiate the exponents", sum(r * (point - m) for r, point in rows) / s**2)
        proof.step("name the weighted mean", slope)

        at_the_mean, slope = own_terms.xreplace({m: mu[c]}), count * (sigma[c] ** 2 - s**2) / s**3
        proof.claim(f"there, Q peaks at s = σ_{c}", derivative(at_the_mean, s), slope)
        proof.step("differentiate the exponents and the factors 1/s", scatter / s**3 - count / s)
        proof.step("name the weighted variance", slope)
    return derive_proportions(proof, "π_", counts), mu, sigma


def _scatter(x: Array, R: Array, mu: Array) -> Array:
    return np.asarray(np.sum(R * (x[:, None] - mu) ** 2, axis=0))


@gmm1d_m_step.solution
def m_step(x: Array, R: Array) -> Mixture:
    counts = R.sum(axis=0)
    mu = x @ R / counts
    return Mixture(counts / len(x), mu, np.sqrt(_scatter(x, R, mu) / counts))


@gmm1d_m_step.slip
def variance_for_deviation(x: Array, R: Array) -> Mixture:
    """Your sigma holds variances. Standard deviations are asked for."""
    pi, mu, sigma = m_step(x, R)
    return Mixture(pi, mu, sigma**2)


@gmm1d_m_step.slip
def divided_by_all_points(x: Array, R: Array) -> Mixture:
    """You divide a component's sums by N. How many points is that component responsible for?"""
    mu = x @ R / len(x)
    return Mixture(R.mean(axis=0), mu, np.sqrt(_scatter(x, R, mu) / len(x)))


@gmm1d_m_step.slip
def one_point_fewer(x: Array, R: Array) -> Mixture:
    """You take 1 off the count, as for an unbiased variance. Maximum likelihood does not."""
    pi, mu, _ = m_step(x, R)
    return Mixture(pi, mu, np.sqrt(_scatter(x, R, mu) / (R.sum(axis=0) - 1)))


@gmm1d_m_step.slip
def counts_for_weights(x: Array, R: Array) -> Mixture:
    """Your pi counts points. Mixing weights are probabilities."""
    return m_step(x, R)._replace(pi=R.sum(axis=0))


@gmm1d_e_step.derivation(N=2, K=2)
def derive_e_step(proof: Proof, x: Sym, pi: Sym, mu: Sym, sigma: Sym) -> list[list[Sym]]:
    pairs = [*product(range(2), range(2))]
    joint = {
        (i, c): proof.define(f"p_{i}{c}", pi[c] * normal(x[i], mu[c], sigma[c] ** 2))
        for i, c in pairs
    }
    evidence = [joint[i, 0] + joint[i, 1] for i in range(2)]
    R = [[proof.define(f"R_{i}{c}", joint[i, c] / evidence[i]) for c in range(2)] for i in range(2)]
    complete = {z: joint[0, z[0]] * joint[1, z[1]] for z in pairs}
    for i, c in pairs:
        by_bayes = sum(p for z, p in complete.items() if z[i] == c) / sum(complete.values())
        proof.claim(f"P(z_{i} = {c} | x), by Bayes' rule", by_bayes, R[i][c])
        proof.step("the other point's terms factor out and cancel", R[i][c])
    return R


@gmm1d_e_step.solution
def e_step(x: Array, pi: Array, mu: Array, sigma: Array) -> Array:
    return np.asarray(scipy.special.softmax(_log_joint(x, pi, mu, sigma), axis=1))


@gmm1d_e_step.slip
def prior_left_out(x: Array, pi: Array, mu: Array, sigma: Array) -> Array:
    """You compare densities alone, as if all components were equally likely beforehand."""
    return e_step(x, np.ones_like(pi), mu, sigma)


@gmm1d_e_step.slip
def heights_left_out(x: Array, pi: Array, mu: Array, sigma: Array) -> Array:
    """You drop the factor in front of each Gaussian. It cancels only if the widths are equal."""
    return e_step(x, pi * sigma, mu, sigma)


@gmm1d_e_step.slip
def deviation_as_variance(x: Array, pi: Array, mu: Array, sigma: Array) -> Array:
    """You take sigma for a variance. It is a standard deviation."""
    return e_step(x, pi, mu, np.sqrt(sigma))


@gmm1d_e_step.slip
def densities_underflow(x: Array, pi: Array, mu: Array, sigma: Array) -> Array:
    """Far from every mean, all the densities underflow and you get 0/0. Compare logarithms."""
    joint = np.exp(_log_joint(x, pi, mu, sigma))
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))
