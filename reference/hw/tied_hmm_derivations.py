"""EM for the tied-mixture HMM, on three steps, two states and two components, in any dimension."""

from itertools import product
from typing import Any

import sympy as sp

from checker.proof import Proof, Sym, derivative, dot, inv, normal, trace
from reference.hw.chains import Chain
from reference.hw.proportions import derive_proportions

TIMES, STATES, COMPONENTS = range(3), range(2), range(2)
SIZES = {"T": len(TIMES), "T − 1": len(TIMES) - 1, "M": len(STATES), "K": len(COMPONENTS)}


def derive_count(proof: Proof, M: Sym, K: Sym, D: Sym) -> Sym:
    row = sp.Symbol("row", integer=True)
    count = proof.define("count", M**2 - 1 + M * (K - 1) + K * D * (D + 3) / 2)
    tables = (M + M * M + M * K) - (1 + M + M)
    entries = tables + K * D + K * sp.Sum(row, (row, 1, D))
    title = "the tables less one entry a distribution, the means, and the covariances' triangles"
    proof.claim(title, entries, count)
    proof.step("add up a triangle's rows", tables + K * D + K * D * (D + 1) / 2)
    proof.step("collect", count)
    return count


def derive_e_step(
    proof: Proof, obs: Sym, initial: Sym, A: Sym, w: Sym, mu: Sym, Sigma: Sym
) -> tuple[Any, ...]:
    density = {
        (t, k): proof.define(f"N_{t}{k}", normal(obs[t], mu[k], Sigma[k]))
        for t, k in product(TIMES, COMPONENTS)
    }
    # A component matters at its own time only, so it is summed out there.
    b = {
        (t, j): proof.define(f"b_{t}{j}", sum(w[j, k] * density[t, k] for k in COMPONENTS))
        for t, j in product(TIMES, STATES)
    }
    steps = [[[A[i, j] * b[t, j] for j in STATES] for i in STATES] for t in TIMES[1:]]
    chain = Chain(proof, [initial[j] * b[0, j] for j in STATES], steps)

    loglik = proof.define("loglik", sp.log(chain.Z))
    proof.claim("p(obs) is the sum over all paths", chain.through(0), sp.exp(loglik))
    proof.step("take each factor out of the sums over earlier states", chain.Z)
    proof.step("take the logarithm", sp.exp(loglik))
    gamma, xi = [*map(chain.derive_state, TIMES)], [*map(chain.derive_pair, TIMES[:-1])]
    f = proof.table("f", len(COMPONENTS))

    def derive_components(t: int, j: int) -> list[Sym]:
        terms = [w[j, k] * density[t, k] for k in COMPONENTS]
        mix = chain.define_each(f"γmix_{t}{j}", [gamma[t][j] * term / b[t, j] for term in terms])
        kept = [chain.through(t, j).xreplace({b[t, j]: term}) / chain.Z for term in terms]
        title = f"any f of the component, summed over the paths in state {j} at time {t}"
        proof.claim(title, f @ kept, f @ mix)
        shrunk = chain.through(t, j) / chain.Z * (f @ terms) / b[t, j]
        proof.step(f"fixing the component keeps one term of {b[t, j]}, in every path", shrunk)
        proof.step(f"those paths have the share {gamma[t][j]}", f @ mix)
        return mix

    return gamma, xi, [[derive_components(t, j) for j in STATES] for t in TIMES], loglik


def derive_m_step(proof: Proof, obs: Sym, gamma: Sym, xi: Sym, gamma_mix: Sym) -> tuple[Any, ...]:
    moves, picks = sum(xi[1:], xi[0]), sum(gamma_mix[1:], gamma_mix[0])
    initial = derive_proportions(proof, "initial_", [*gamma[0, :]])
    A = [derive_proportions(proof, f"A_{i}", [*moves[i, :]]) for i in STATES]
    w = [derive_proportions(proof, f"w_{j}", [*picks[j, :]]) for j in STATES]
    mu, Sigma = zip(*(_derive_gaussian(proof, obs, gamma_mix, k) for k in COMPONENTS), strict=True)
    return initial, A, w, mu, Sigma


def _derive_gaussian(proof: Proof, obs: Sym, gamma_mix: Sym, k: int) -> tuple[Sym, Sym]:
    D = obs[0].rows
    m, h = proof.vector("m", D), proof.vector("h", D)
    S, H = proof.covariance("S", D), proof.covariance("H", D)
    rows = [(proof.define(f"r_{t}{k}", sum(gamma_mix[t][:, k])), obs[t]) for t in TIMES]
    count = proof.define(f"N_{k}", sum(r for r, _ in rows))
    mu = proof.define(f"μ_{k}", sp.MatAdd(*(r * o for r, o in rows)) / count)
    scatter = sp.MatAdd(*(r * (o - mu) * (o - mu).T for r, o in rows))
    Sigma = proof.define(f"Σ_{k}", scatter / count)

    terms = [gamma_mix[t][j, k] * sp.log(normal(obs[t], m, S)) for t, j in product(TIMES, STATES)]
    pooled: Sym = sum(r * sp.log(normal(o, m, S)) for r, o in rows)
    slope = count * dot(h, inv(S) * (mu - m))
    title = f"whatever its covariance S, component {k} is best at m = {mu}"
    proof.claim(title, derivative(sum(terms), m, along=h), slope)
    proof.step("all states share the Gaussian, so pool them", derivative(pooled, m, along=h))
    proof.step("differentiate the exponents", sum(r * dot(h, inv(S) * (o - m)) for r, o in rows))
    proof.step("name the weighted mean", slope)

    slope = count * trace(inv(S) * H * inv(S) * (Sigma - S)) / 2
    at_the_mean = pooled.xreplace({m: mu})
    proof.claim(f"there, it is best at S = {Sigma}", derivative(at_the_mean, S, along=H), slope)
    distances = sum(r * dot(o - mu, inv(S) * H * inv(S) * (o - mu)) for r, o in rows)
    proof.step(
        "differentiate the exponents and ln |S|", (distances - count * trace(inv(S) * H)) / 2
    )
    proof.step("write the quadratic forms as a trace", slope)
    return mu, Sigma
