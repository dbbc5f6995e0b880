import numpy as np
import sympy as sp

from checker.model import Array, covariances, matrices, stacked
from checker.proof import Proof, Sym, diag, dot, identity, inv, normal, ones, quad, stack, total
from exercises.prml.ch09.ex10_conditional_mixture import (
    VALUES_B,
    A,
    B,
    ConditionalGaussians,
    ConditionalTables,
    condition_gmm,
    condition_mixture,
)
from exercises.prml.ch09.mixtures import K
from reference.prml.ch09.gaussian_mixture import log_responsibilities
from reference.probabilities import normalised


@condition_mixture.derivation
def derive_tables(proof: Proof, given: Sym, pi: Sym) -> tuple[Sym, Sym]:
    T = given("slice_at_a", matrices(K, VALUES_B), lambda tables, a: tables[:, a])
    fits = proof.define("p_a_given_k", T * ones(T.cols))
    lam = proof.define("lam", diag(fits) * pi / dot(pi, fits))
    comps = proof.define("comps", inv(diag(fits)) * T)
    proof.claim("p(x_a, x_b) / p(x_a) is a mixture", T.T * pi / total(T.T * pi), comps.T * lam)
    proof.step("sum over x_b inside each component", T.T * pi / dot(pi, fits))
    proof.step("p(x_a, x_b | k) = p(x_b | x_a, k) p(x_a | k)", comps.T * lam)
    proof.claim("the weights sum to 1", total(lam), 1)
    proof.step("their numerators add up to their denominator", 1)
    proof.claim("each component sums to 1", comps * ones(T.cols), ones(T.rows))
    proof.step("each row is divided by its own sum", ones(T.rows))
    return lam, comps


@condition_mixture.solution
def reweighted(pi: Array, tables: Array, a: int) -> ConditionalTables:
    return ConditionalTables(
        normalised(pi * tables[:, a].sum(axis=1), axis=-1), normalised(tables[:, a], axis=-1)
    )


@condition_mixture.slip
def weights_unchanged(pi: Array, tables: Array, a: int) -> ConditionalTables:
    """You keep the weights π, but x_a is evidence about the component."""
    return reweighted(pi, tables, a)._replace(lam=pi)


@condition_mixture.slip
def marginal_components(pi: Array, tables: Array, a: int) -> ConditionalTables:
    """Your components are p(x_b | k). Within a component, x_b may still depend on x_a."""
    return reweighted(pi, tables, a)._replace(comps=tables.sum(axis=1))


@condition_mixture.slip
def weights_not_normalised(pi: Array, tables: Array, a: int) -> ConditionalTables:
    """Your weights sum to p(x_a), and a mixture's weights sum to 1."""
    return reweighted(pi, tables, a)._replace(lam=pi * tables[:, a].sum(axis=1))


@condition_mixture.slip
def nothing_normalised(pi: Array, tables: Array, a: int) -> ConditionalTables:
    """Your sum has the right value, but its weights do not sum to 1, and its components are not
    distributions over x_b."""
    return ConditionalTables(pi / (pi @ tables[:, a].sum(axis=1)), tables[:, a])


def _blocks(mu: Array, Sigma: Array, x_a: Array) -> tuple[Array, ...]:
    """μ_a, μ_b, Σ_aa, Σ_ab and Σ_bb, each for all the components."""
    a, b = slice(len(x_a)), slice(len(x_a), None)
    return mu[:, a], mu[:, b], Sigma[:, a, a], Sigma[:, a, b], Sigma[:, b, b]


def _derive_component(proof: Proof, k: int, x_a: Sym, blocks: list[Sym]) -> tuple[Sym, Sym]:
    mu_a, mu_b, aa, ab, bb = blocks
    x_b, gain = proof.vector("x_b", bb.rows), ab.T * inv(aa)
    mean = proof.define(f"mu_b_{k}", mu_b + gain * (x_a - mu_a))
    cov = proof.define(f"Sigma_b_{k}", bb - gain * ab)
    whole, zero = sp.BlockMatrix([[aa, ab], [ab.T, bb]]), sp.ZeroMatrix(*ab.shape)
    shear = sp.BlockMatrix([[identity(aa.rows), zero], [gain, identity(bb.rows)]])
    sheared = shear * sp.BlockMatrix([[aa, zero], [zero.T, cov]]) * shear.T
    proof.claim(f"component {k}: a shear of determinant 1 splits Σ, and so |Σ|", sheared, whole)
    proof.step("multiply the blocks", whole)
    u, v = x_a - mu_a, x_b - mu_b
    split = quad(u, aa) + quad(x_b - mean, cov)
    title = "the exponent splits too, into those of p(x_a | k) and p(x_b | x_a, k)"
    proof.claim(title, quad(stack(u, v), whole), split)
    proof.step("invert by blocks, and complete the square", quad(u, aa) + quad(v - gain * u, cov))
    proof.step("name the mean", split)
    return mean, cov


@condition_gmm.derivation(K=2)
def derive_gaussians(proof: Proof, given: Sym, pi: Sym, x_a: Sym) -> tuple[Sym, ...]:
    kinds = {
        "μ_a": matrices(K, A),
        "μ_b": matrices(K, B),
        "Σ_aa": stacked(K, covariances(A)),
        "Σ_ab": stacked(K, matrices(A, B)),
        "Σ_bb": stacked(K, covariances(B)),
    }

    def piece(number: int) -> Sym:
        return lambda mu, Sigma, x_a: _blocks(mu, Sigma, x_a)[number]

    pieces = [given(*kind, piece(number)) for number, kind in enumerate(kinds.items())]
    means, covs, fits, given_a = [], [], [], []
    for k, blocks in enumerate(map(list, zip(*pieces, strict=True))):
        mean, cov = _derive_component(proof, k, x_a, blocks)
        means.append(mean)
        covs.append(cov)
        fits.append(proof.define(f"p_a_{k}", normal(x_a, blocks[0], blocks[2])))
        given_a.append(proof.define(f"p_b_{k}", normal(proof.vector("x_b", cov.rows), mean, cov)))
    p_a = pi.dot(fits)
    lam = [proof.define(f"lam_{k}", pi[k] * fits[k] / p_a) for k in range(2)]
    joint = sum(pi[k] * fits[k] * given_a[k] for k in range(2))
    mixture = sum(lam[k] * given_a[k] for k in range(2))
    proof.claim("p(x_a, x_b) / p(x_a) is a mixture", joint / p_a, mixture)
    proof.step("divide term by term", mixture)
    return lam, means, covs


@condition_gmm.solution
def conditioned(pi: Array, mu: Array, Sigma: Array, x_a: Array) -> ConditionalGaussians:
    mu_a, mu_b, aa, ab, bb = _blocks(mu, Sigma, x_a)
    lam = np.exp(log_responsibilities(x_a[None], pi, mu_a, aa)[0])
    gains = np.linalg.solve(aa, ab).swapaxes(1, 2)
    return ConditionalGaussians(
        lam, mu_b + np.einsum("kba,ka->kb", gains, x_a - mu_a), bb - gains @ ab
    )


@condition_gmm.slip
def prior_weights(pi: Array, mu: Array, Sigma: Array, x_a: Array) -> ConditionalGaussians:
    """You keep the weights π, but x_a is likelier under some components than under others."""
    return conditioned(pi, mu, Sigma, x_a)._replace(lam=pi)


@condition_gmm.slip
def blocks_read_off(pi: Array, mu: Array, Sigma: Array, x_a: Array) -> ConditionalGaussians:
    """You return each component's marginal over x_b. Knowing x_a moves it and narrows it."""
    _, mu_b, _, _, bb = _blocks(mu, Sigma, x_a)
    return conditioned(pi, mu, Sigma, x_a)._replace(mu_b=mu_b, Sigma_b=bb)
