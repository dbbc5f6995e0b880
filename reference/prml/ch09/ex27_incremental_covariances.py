import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch09.ex27_incremental_covariances import Revised, incremental_cov_weights


def _derive_covariance(
    proof: Proof, k: int, n: Sym, mean: Sym, cov: Sym, x: Sym, delta: Sym
) -> Sym:
    count, d = proof.define(f"N_new_{k}", n + delta), proof.define(f"d_{k}", x - mean)
    moved = proof.define(f"mu_new_{k}", (n * mean + delta * x) / count)
    new = proof.define(f"Sigma_new_{k}", n / count * (cov + delta / count * d * d.T))
    second = (n * (cov + mean * mean.T) + delta * x * x.T) / count
    title = f"component {k}: ∑γxxᵀ = N(Σ + μμᵀ) gains δxxᵀ, and the new mean's square comes off"
    proof.claim(title, second - moved * moved.T, new)
    about_old = (n * cov + delta * d * d.T) / count
    proof.step("measure from the old mean", about_old - (moved - mean) * (moved - mean).T)
    proof.step("the mean moves by δd/N_new", about_old - (delta / count) ** 2 * d * d.T)
    proof.step("collect ddᵀ, with N_new − δ = N", new)
    return new


@incremental_cov_weights.derivation(K=2)
def derive(
    proof: Proof, Nk: Sym, mu: Sym, Sigma: Sym, x: Sym, g_old: Sym, g_new: Sym
) -> tuple[Sym, Sym]:
    proof.assume("both sets of responsibilities sum to 1", sum(g_new), sum(g_old))
    deltas = [proof.define(f"δ_{k}", change) for k, change in enumerate(g_new - g_old)]
    covs, weights, N = [], [], sum(Nk)
    for k, delta in enumerate(deltas):
        covs.append(_derive_covariance(proof, k, Nk[k], mu[k], Sigma[k], x, delta))
        weights.append(proof.define(f"pi_new_{k}", Nk[k] / N + delta / N))
        proof.claim(
            f"component {k}: its new share", (Nk[k] + delta) / (N + sum(deltas)), weights[k]
        )
        proof.step("the changes sum to 0, so N stays", weights[k])
    return covs, weights


def _outer(rows: Array) -> Array:
    return np.asarray(np.einsum("ki,kj->kij", rows, rows))


def _rates(Nk: Array, g_old: Array, g_new: Array) -> Array:
    """δ_k / N_k,new, in a shape that scales a stack of matrices."""
    return np.asarray(((g_new - g_old) / (Nk + g_new - g_old))[:, None, None])


@incremental_cov_weights.solution
def update(Nk: Array, mu: Array, Sigma: Array, x: Array, g_old: Array, g_new: Array) -> Revised:
    rates = _rates(Nk, g_old, g_new)
    return Revised((1 - rates) * (Sigma + rates * _outer(x - mu)), (Nk + g_new - g_old) / Nk.sum())


@incremental_cov_weights.slip
def mean_held_still(
    Nk: Array, mu: Array, Sigma: Array, x: Array, g_old: Array, g_new: Array
) -> Revised:
    """Your covariances are taken about the old means. The means move too, which changes every
    point's offset."""
    new = Sigma + _rates(Nk, g_old, g_new) * (_outer(x - mu) - Sigma)
    return update(Nk, mu, Sigma, x, g_old, g_new)._replace(Sigma_new=new)


@incremental_cov_weights.slip
def offset_from_new_mean(
    Nk: Array, mu: Array, Sigma: Array, x: Array, g_old: Array, g_new: Array
) -> Revised:
    """Your update has the right form, but measures x from the wrong mean."""
    moved = mu + _rates(Nk, g_old, g_new)[:, 0] * (x - mu)
    return update(Nk, moved, Sigma, x, g_old, g_new)


@incremental_cov_weights.slip
def one_term_exchanged(
    Nk: Array, mu: Array, Sigma: Array, x: Array, g_old: Array, g_new: Array
) -> Revised:
    """You exchange x's old term for its new one, but leave the other points measured from the old
    means. That is only an approximation."""
    counts, d = Nk + g_new - g_old, x - mu
    e = d * (Nk / counts)[:, None]
    gained = (g_new / counts)[:, None, None] * (_outer(e) - Sigma)
    lost = (g_old / counts)[:, None, None] * (_outer(d) - Sigma)
    return update(Nk, mu, Sigma, x, g_old, g_new)._replace(Sigma_new=Sigma + gained - lost)


@incremental_cov_weights.slip
def weights_by_own_count(
    Nk: Array, mu: Array, Sigma: Array, x: Array, g_old: Array, g_new: Array
) -> Revised:
    """You divide each weight's change by its own count, so your weights do not sum to 1."""
    weights = Nk / Nk.sum() + (g_new - g_old) / Nk
    return update(Nk, mu, Sigma, x, g_old, g_new)._replace(pi_new=weights)
