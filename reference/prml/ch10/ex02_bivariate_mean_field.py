import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, dot, integral, normal
from exercises.prml.ch10.ex02_bivariate_mean_field import MeanField, meanfield_2d, second_solution


def _updated(i: int, other_mean: Sym, mu: Sym, Lam: Sym) -> Sym:
    """[10.13] or [10.15], as row i of Λm = Λμ."""
    return ((Lam * mu)[i] - Lam[i, 1 - i] * other_mean) / Lam[i, i]


@meanfield_2d.derivation
def derive(proof: Proof, mu: Sym, Lam: Sym) -> tuple[list[Sym], list[Sym], Sym]:
    z = sp.ImmutableMatrix([proof.scalar("z₁"), proof.scalar("z₂")])
    mean, spread = proof.scalar("m_other"), proof.scalar("v_other", positive=True)
    exponent = -dot(z - mu, Lam * (z - mu)) / 2
    variances = [proof.define(f"v{'₁₂'[i]}", 1 / Lam[i, i]) for i in range(2)]
    for i, j in ((0, 1), (1, 0)):
        conditional = Lam[j, j] - Lam[i, j] ** 2 / Lam[i, i]
        rest = -(conditional * (mean - mu[j]) ** 2 + Lam[j, j] * spread) / 2
        factor = rest - (z[i] - _updated(i, mean, mu, Lam)) ** 2 / (2 * variances[i])
        averaged = integral(exponent * normal(z[j], mean, spread), z[j])
        proof.claim(f"the log factor of {z[i]} is Gaussian [10.9]", averaged, factor)
        proof.step(f"average over {z[j]}", exponent.subs(z[j], mean) - Lam[j, j] * spread / 2)
        proof.step(f"complete the square in {z[i]}", factor)

    m = [proof.define(f"m{'₁₂'[i]}", mu[i]) for i in range(2)]
    passed_on = -Lam[0, 1] / Lam[0, 0] * (mean - m[1])
    first = _updated(0, mean, mu, Lam)
    proof.claim("[10.13] passes an error in m₂ on to m₁", first - m[0], passed_on)
    proof.step("μ₁ cancels", passed_on)

    c = proof.define("c", Lam[0, 1] ** 2 / (Lam[0, 0] * Lam[1, 1]))
    error = _updated(1, first, mu, Lam) - m[1]
    proof.claim("[10.15] passes it back, multiplied by c", error, c * (mean - m[1]))
    proof.step("μ₂ cancels", -Lam[1, 0] / Lam[1, 1] * passed_on)
    proof.step("name the factor", c * (mean - m[1]))
    ratio = Lam.det() / (Lam[0, 0] * Lam[1, 1])
    proof.claim("so a fixed point has no error, unless c = 1 and so |Λ| = 0", 1 - c, ratio)
    proof.step("use a common denominator", ratio)
    return m, variances, c


@meanfield_2d.solution
def solve(mu: Array, Lam: Array) -> MeanField:
    return MeanField(mu, 1 / np.diag(Lam), Lam[0, 1] ** 2 / np.diag(Lam).prod())


@meanfield_2d.slip
def marginal_variances(mu: Array, Lam: Array) -> MeanField:
    """Those are the variances of p's marginals. KL(q‖p) makes each factor narrower than that."""
    return solve(mu, Lam)._replace(variances=np.diag(np.linalg.inv(Lam)))


@meanfield_2d.slip
def half_a_sweep(mu: Array, Lam: Array) -> MeanField:
    """Your c is the square root of the right one. A sweep passes the error through both
    equations."""
    right = solve(mu, Lam)
    return right._replace(c=np.sqrt(right.c))


@meanfield_2d.slip
def precision_as_covariance(mu: Array, Lam: Array) -> MeanField:
    """You treat Lam as the covariance. It is the precision."""
    return solve(mu, np.linalg.inv(Lam))


@meanfield_2d.slip
def precisions_for_variances(mu: Array, Lam: Array) -> MeanField:
    """You return the factors' precisions, where their variances are asked for."""
    return solve(mu, Lam)._replace(variances=np.diag(Lam))


@second_solution.derivation
def derive_second(proof: Proof, mu: Sym, Lam: Sym) -> list[Sym]:
    proof.assume("Λ is singular", Lam[0, 0] * Lam[1, 1], Lam[0, 1] ** 2)
    m = [proof.define("m₁", mu[0] - Lam[0, 1]), proof.define("m₂", mu[1] + Lam[0, 0])]
    proof.claim(
        "m, which differs from μ since Λ₁₁ > 0, obeys [10.13]", _updated(0, m[1], mu, Lam), m[0]
    )
    proof.step("Λ₁₁ cancels", m[0])
    proof.claim("it obeys [10.15]", _updated(1, m[0], mu, Lam), m[1])
    proof.step("the terms in μ₁ cancel", mu[1] + Lam[0, 1] ** 2 / Lam[1, 1])
    proof.step("Λ₁₂² = Λ₁₁Λ₂₂", m[1])
    return m


@second_solution.solution
def along_the_null_space(mu: Array, Lam: Array) -> Array:
    return np.array([mu[0] - Lam[0, 1], mu[1] + Lam[0, 0]])


@second_solution.slip
def the_first_solution(mu: Array, Lam: Array) -> Array:
    """mu itself is always a solution. A singular Λ allows others: find one."""
    return mu


@second_solution.slip
def along_a_row(mu: Array, Lam: Array) -> Array:
    """Your m misses the first equation. In which direction can m − μ point, and Λ not see it?"""
    return np.asarray(mu + Lam[0])
