import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, det, identity, inv, normal
from exercises.prml.ch10.ex20_large_data_limit import (
    LargeDataLimit,
    Spread,
    large_n_limit,
    large_n_spread,
)
from reference.gaussians import log_gaussian
from reference.prml.ch10.variational_mixture_symbols import Statistics


def _limit(proof: Proof, title: str, body: Sym, value: Sym, reason: str) -> None:
    proof.claim(title, sp.Limit(body, proof.scalar("N", positive=True), sp.oo), value)
    proof.step(reason, value)


def _positives(proof: Proof, names: str) -> list[Sym]:
    return [proof.scalar(name, positive=True) for name in names.split()]


def _derive_parameters(proof: Proof, f: Sym, mean: Sym, S: Sym, K: int) -> None:
    """Where one component's parameters go."""
    N, alpha0, beta0, nu0 = _positives(proof, "N α0 β0 ν0")
    m0, W0 = proof.vector("m0", mean.rows), proof.covariance("W0", mean.rows)
    beta, nu, shift = beta0 + N * f, nu0 + N * f, mean - m0
    leading = "the leading powers of N"
    _limit(proof, "E[π_k] tends to f_k", (alpha0 + N * f) / (K * alpha0 + N), f, leading)

    pulled = mean - beta0 / beta * shift
    proof.claim("m_k is x̄_k and a pull to m0", (beta0 * m0 + N * f * mean) / beta, pulled)
    proof.step("add and subtract β0 x̄_k", pulled)
    _limit(proof, "that pull vanishes, and so does D/β_k", 1 / beta, 0, leading)

    between = beta0 * (1 - beta0 / beta) * shift * shift.T
    inverse_scale = inv(W0) + N * f * S + beta0 * N * f / beta * shift * shift.T
    near_s = S + (inv(W0) - nu0 * S + between) / nu
    proof.claim(
        "E[Λ_k]⁻¹ = W_k⁻¹/ν_k is S_k and a bounded term over ν_k", inverse_scale / nu, near_s
    )
    proof.step("write N_k as ν_k − ν0 and as β_k − β0", near_s)
    _limit(proof, "that term vanishes", 1 / nu, 0, leading)

    title = "ψ turns into ln, so E[ln π_k] − ln E[π_k] and E[ln |Λ_k|] − ln |E[Λ_k]| vanish"
    _limit(proof, title, sp.digamma(N) - sp.log(N), 0, "the expansion [10.241]")


@large_n_limit.derivation(K=2)
def derive_limit(proof: Proof, f: Sym, xbar: list[Sym], S: list[Sym], x: Sym) -> tuple[Sym, ...]:
    _derive_parameters(proof, f[0], xbar[0], S[0], len(f))
    precisions = [proof.define(f"P[{k}]", inv(scatter)) for k, scatter in enumerate(S)]
    proof.claim("so E[Λ_k] tends to P_k", precisions[0] * S[0], identity(x.rows))
    proof.step("inversion is continuous at S_k", identity(x.rows))

    logs = [
        proof.define(
            f"lnρ[{k}]", sp.log(f[k]) + Statistics(xbar[k], P, sp.log(det(P))).log_likelihood(x)
        )
        for k, P in enumerate(precisions)
    ]
    shares = [f[k] * normal(x, xbar[k], S[k]) for k in range(len(f))]
    density = proof.define("density", sum(shares))
    r = [proof.define(f"r[{k}]", share / density) for k, share in enumerate(shares)]
    rho = [sp.exp(log) for log in logs]
    proof.claim("at these limits ρ [10.46] gives EM's responsibility", rho[0] / sum(rho), r[0])
    proof.step("each ρ_k is f_k times a Gaussian density", r[0])
    title = "q's variances fall as 1/N, so the predictive density is the mixture at these limits"
    proof.claim(title, sum(rho), density)
    proof.step("each ρ_k is f_k times a Gaussian density", density)
    return precisions, r, density


def _log_shares(f: Array, xbar: Array, S: Array, x: Array) -> Array:
    logs = [log_gaussian(x, mean, scatter) for mean, scatter in zip(xbar, S, strict=True)]
    return np.asarray(np.log(f) + logs)


@large_n_limit.solution
def limit(f: Array, xbar: Array, S: Array, x: Array) -> LargeDataLimit:
    logs = _log_shares(f, xbar, S, x)
    return LargeDataLimit(np.linalg.inv(S), scipy.special.softmax(logs), np.exp(logs).sum())


@large_n_limit.slip
def covariance_for_precision(f: Array, xbar: Array, S: Array, x: Array) -> LargeDataLimit:
    """Your E_Lambda is a covariance, but Λ_k is a precision."""
    return limit(f, xbar, S, x)._replace(E_Lambda=S)


@large_n_limit.slip
def weights_left_out(f: Array, xbar: Array, S: Array, x: Array) -> LargeDataLimit:
    """Your r treats the components as equally likely. E[ln π_k] does not vanish as N grows."""
    return limit(f, xbar, S, x)._replace(r=limit(np.ones_like(f), xbar, S, x).r)


@large_n_limit.slip
def share_left_in(f: Array, xbar: Array, S: Array, x: Array) -> LargeDataLimit:
    """Your E_Lambda depends on f_k. Both ν_k and W_k⁻¹ grow with N_k, not with N."""
    return limit(f, xbar, S, x)._replace(E_Lambda=np.linalg.inv(f[:, None, None] * S))


@large_n_spread.derivation(K=2, D=2)
def derive_spread(proof: Proof, f: Sym, S: list[Sym]) -> tuple[Sym, ...]:
    N, alpha0, beta0, nu0 = _positives(proof, "N α0 β0 ν0")
    D, leading = S[0].rows, "the leading powers of N"

    def table(name: str, entry: Sym) -> list[list[Sym]]:
        return [
            [proof.define(f"{name}[{i}][{j}]", entry(i, j)) for j in range(D)] for i in range(D)
        ]

    def of_component(k: int) -> tuple[Sym, ...]:
        P = inv(S[k])
        return (
            proof.define(f"var_π[{k}]", f[k] * (1 - f[k])),
            table(f"cov_μ[{k}]", lambda i, j: S[k][i, j] / f[k]),
            table(f"var_Λ[{k}]", lambda i, j: (P[i, j] ** 2 + P[i, i] * P[j, j]) / f[k]),
        )

    var_pi, cov_mu, var_Lambda = zip(*map(of_component, range(len(f))), strict=True)
    alpha, A, beta, nu = alpha0 + N * f[0], len(f) * alpha0 + N, beta0 + N * f[0], nu0 + N * f[0]
    _limit(proof, "N·var[π_k]", N * alpha * (A - alpha) / (A**2 * (A + 1)), var_pi[0], leading)

    entry = N * f[0] * S[0][0, 1] + proof.scalar("b")
    title = "an entry of N·cov[μ_k] = N·E[Λ_k⁻¹]/β_k, where W_k⁻¹ is N_k S_k and a bounded b"
    _limit(proof, title, N * entry / (beta * (nu - D - 1)), cov_mu[0][0][1], leading)

    E_ij, E_ii, E_jj = proof.scalar("E_ij"), *_positives(proof, "E_ii E_jj")
    variance = nu * ((E_ij / nu) ** 2 + (E_ii / nu) * (E_jj / nu))
    in_mean = N / nu * (E_ij**2 + E_ii * E_jj)
    proof.claim("N·var[Λ_ij], in terms of E = E[Λ_k] = ν_k W_k", N * variance, in_mean)
    proof.step("take out the factors ν_k", in_mean)
    P = inv(S[0])
    at_limit = N / nu * (P[0, 1] ** 2 + P[0, 0] * P[1, 1])
    _limit(proof, "E tends to S_k⁻¹, and N/ν_k to 1/f_k", at_limit, var_Lambda[0][0][1], leading)
    return var_pi, cov_mu, var_Lambda


@large_n_spread.solution
def spread(f: Array, S: Array) -> Spread:
    P, shares = np.linalg.inv(S), f[:, None, None]
    return Spread(f * (1 - f), S / shares, (P**2 + np.einsum("kii,kjj->kij", P, P)) / shares)


@large_n_spread.slip
def every_point_counted(f: Array, S: Array) -> Spread:
    """Your cov_mu and var_Lambda shrink as if component k had seen all N points. How many does
    it see?"""
    return spread(np.ones_like(f), S)._replace(var_pi=f * (1 - f))


@large_n_spread.slip
def diagonal_rule_everywhere(f: Array, S: Array) -> Spread:
    """Your var_Lambda is right only on the diagonal. An entry whose mean is 0 still varies."""
    return spread(f, S)._replace(var_Lambda=2 * np.linalg.inv(S) ** 2 / f[:, None, None])


@large_n_spread.slip
def not_scaled(f: Array, S: Array) -> Spread:
    """The variances themselves do tend to 0. The question is about N times them."""
    return Spread(0 * f, 0 * S, 0 * S)
