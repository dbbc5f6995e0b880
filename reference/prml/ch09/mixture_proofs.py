"""The steps of EM that mixtures of any kind share, derived for any number of points."""

from collections.abc import Sequence

import sympy as sp

from checker.proof import Proof, Sym, derivative, diag, dot, entrywise, inv, ones, total
from reference.expressions import logs, sigmoid


def trial(proof: Proof, name: str, length: Sym) -> Sym:
    """A vector that may lie anywhere in the open unit cube, so that its logarithms are real."""
    logits = proof.vector(f"logit_{name}", length)
    return proof.define(name, entrywise(sigmoid, logits))


def log_ratios(top: Sym, bottom: Sym) -> Sym:
    return entrywise(lambda p, q: sp.log(p / q), top, bottom)


def columns(proof: Proof, gamma: Sym) -> list[Sym]:
    """Each component's responsibilities, for a fixed K."""
    units = [sp.ImmutableMatrix(sp.eye(gamma.cols)[:, k]) for k in range(gamma.cols)]
    names = [proof.define(f"e_{k}", unit) for k, unit in enumerate(units)]
    return [proof.define(f"γ_{k}", gamma * name) for k, name in enumerate(names)]


def derive_joint(proof: Proof, z: Sym, pi: Sym, densities: Sequence[Sym]) -> Sym:
    """p(x, z), from each component's density at x."""
    factors = [*zip(z, pi, densities, strict=True)]
    joint = proof.define("joint", sp.Mul(*((pi_k * p) ** z_k for z_k, pi_k, p in factors)))
    prior = sp.Mul(*(pi_k**z_k for z_k, pi_k, _ in factors))
    likelihood = sp.Mul(*(p**z_k for z_k, _, p in factors))
    proof.claim("p(z) p(x | z), of which a one-hot z keeps one factor", prior * likelihood, joint)
    proof.step("pair the factors that have the same exponent", joint)
    return joint


def derive_marginal(proof: Proof, pi: Sym, densities: Sequence[Sym]) -> Sym:
    def product_at(chosen: int) -> Sym:
        # Left unevaluated, or sympy would take the step before the reader has seen it.
        bases = [*enumerate(pi), *enumerate(densities)]
        powers = (sp.Pow(base, int(k == chosen), evaluate=False) for k, base in bases)
        return sp.Mul(*powers, evaluate=False)

    mixture = sum(pi_k * p for pi_k, p in zip(pi, densities, strict=True))
    marginal = proof.define("marginal", mixture)
    over_z = sp.Add(*map(product_at, range(len(pi))), evaluate=False)
    proof.claim("p(z) p(x | z), summed over the K one-hot values of z", over_z, marginal)
    proof.step("a factor with the exponent 0 is 1, so each z leaves one component", mixture)
    proof.step("this is the mixture", marginal)
    return marginal


def derive_e_step(proof: Proof, joint: Sym, meaning: str) -> Sym:
    """γ, from the table of p(x_n, z_n = k). `meaning` spells out its entries."""
    evidence = diag(joint * ones(joint.cols))
    gamma = proof.define("gamma", inv(evidence) * joint)
    title = f"E step, with {joint.name}_nk = {meaning}: p(x_n) γ_nk = p(x_n, z_n = k)"
    proof.claim(title, evidence * gamma, joint)
    proof.step("γ divides each row by its sum, which is p(x_n)", joint)
    proof.claim("each row of γ sums to 1", gamma * ones(joint.cols), ones(joint.rows))
    proof.step("each row sum is divided by itself", ones(joint.rows))
    return gamma


def derive_prior_free_e_step(proof: Proof) -> None:
    states = proof.size("states")
    q, joint = trial(proof, "q", states), trial(proof, "p_XZ", states)
    along, log_prior = proof.vector("dq", states), proof.scalar("log_prior")
    bound = dot(q, log_ratios(joint, q))
    slope = dot(along, log_ratios(joint, q) - ones(states))
    title = "the bound on ln p(X, θ) is flat on the simplex where q ∝ p(X, Z | θ), for any prior"
    proof.claim(title, derivative(bound + log_prior, q, along=along), slope)
    proof.step("ln p(θ) does not hold q", derivative(bound, q, along=along))
    proof.step("differentiate each term", slope)


def derive_shares(
    proof: Proof, name: str, counts: Sym, count: Sym, suffix: str = ""
) -> tuple[Sym, Sym]:
    """The peak of ∑ counts·ln p on the simplex, and its multiplier. `count` is ∑ counts."""
    p, h = trial(proof, f"p{suffix}", counts.rows), proof.vector(f"dp{suffix}", counts.rows)
    lam, shares = proof.define(f"λ{suffix}", -count), proof.define(name, counts / count)
    lagrangian = dot(counts, logs(p)) + lam * (total(p) - 1)
    slope = count * dot(h, entrywise(lambda best, p: (best - p) / p, shares, p))
    title = f"with this multiplier, the Lagrangian is stationary only at {name}"
    proof.claim(title, derivative(lagrangian, p, along=h), slope)
    proof.step("differentiate each term", dot(h, entrywise(lambda c, p: c / p + lam, counts, p)))
    proof.step("take out the total count", slope)
    proof.claim(f"with this multiplier, {name} meets the constraint", total(shares), 1)
    proof.step("take the divisor out of the sum", total(counts) / count)
    proof.step("the divisor is the sum of the counts", 1)
    return shares, lam


def derive_weights(proof: Proof, gamma: Sym) -> tuple[Sym, Sym]:
    """The M step for π, and its multiplier. The rows of γ are known to sum to 1."""
    counts = proof.define("counts", gamma.T * ones(gamma.rows))
    return derive_shares(proof, "pi_new", counts, gamma.rows)


def assume_rows_sum_to_one(proof: Proof, table: Sym) -> None:
    proof.assume(f"each row of {table.name} sums to 1", table * ones(table.cols), ones(table.rows))
