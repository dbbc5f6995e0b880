"""An HMM with tied mixtures.

A hidden Markov model has M states. It starts in state j with probability initial[j], and moves
from state i to state j with probability A[i, j]. At each time t = 0, …, T − 1 it emits obs[t], a
vector of D numbers. To do so in state j, it picks component k with probability w[j, k], and draws
from that component's Gaussian:

    p(obs[t] | state j) = ∑ₖ w[j, k] N(obs[t] | mu[k], Sigma[k]).

The K Gaussians are shared: states differ only in how they mix them. Derive EM for this model.

Shapes: obs (T, D), initial (M,), A (M, M), w (M, K), mu (K, D) and Sigma (K, D, D), also where a
size is 1. T is at least 2. The E step finds these probabilities, given all of obs:

    gamma[t, j]          state j at time t                              shape (T, M)
    xi[t, i, j]          state i at time t and state j at time t + 1    shape (T − 1, M, M)
    gamma_mix[t, j, k]   state j and component k at time t              shape (T, M, K)
"""

from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import (
    Array,
    Dim,
    Draw,
    Scale,
    covariances,
    distributions,
    matrices,
    part,
    rounded,
    sizes,
    stacked,
)
from checker.numeric import anywhere, log_normal, maximiser, on_simplex, positive_definite
from exercises.hw.paths import all_paths

M, K, D = Dim("M", max=3), Dim("K", max=3), Dim("D", max=3)
T, UNIT = Dim("T", min=2, max=4), Scale()


@part
def tied_hmm_parameter_count(
    M: Annotated[int, sizes(Dim("M", max=5))],
    K: Annotated[int, sizes(Dim("K", max=5))],
    D: Annotated[int, sizes(Dim("D", max=4))],
) -> int:
    """Return the number of free parameters in initial, A, w, mu and Sigma together.

    An entry that a constraint fixes from the others is not free. Covariances are full.
    """


@tied_hmm_parameter_count.verifier
def by_the_span_of_random_models(M: int, K: int, D: int, rng: np.random.Generator) -> int:
    count = 200  # more than the entries of the largest model
    roots = rng.normal(size=(count, K, D, D))
    tables = [
        rng.dirichlet(np.ones(M), count),
        rng.dirichlet(np.ones(M), (count, M)),
        rng.dirichlet(np.ones(K), (count, M)),
        rng.normal(size=(count, K, D)),
        roots @ roots.swapaxes(2, 3),
    ]
    models = np.hstack([table.reshape(count, -1) for table in tables])
    return int(np.linalg.matrix_rank(models - models[0]))


class Posteriors(NamedTuple):
    gamma: Array
    xi: Array
    gamma_mix: Array
    loglik: float


@part
def tied_hmm_e_step(
    obs: Annotated[Array, matrices(T, D, scale=UNIT)],
    initial: Annotated[Array, distributions(M)],
    A: Annotated[Array, distributions(M, M)],
    w: Annotated[Array, distributions(M, K)],
    mu: Annotated[Array, matrices(K, D, scale=UNIT)],
    Sigma: Annotated[Array, stacked(K, covariances(D, scale=UNIT))],
) -> Posteriors:
    """Return (gamma, xi, gamma_mix, loglik), where loglik is the natural logarithm of p(obs).

    T may be 2,000. initial, A and w may hold zeros. An observation may lie so far out that all
    its densities underflow to 0.
    """


tied_hmm_e_step.case("a sequence of 2,000 steps", T=2000, M=3, K=2, D=2)
tied_hmm_e_step.case("one with a very distant observation", obs=[[0.5], [90], [-1]], M=2, K=3)
tied_hmm_e_step.case(
    "a left-to-right model",
    initial=[1, 0, 0],
    A=[[0.6, 0.4, 0], [0, 0.7, 0.3], [0, 0, 1]],
    w=[[1, 0], [0.5, 0.5], [0.2, 0.8]],
    T=4,
)


@tied_hmm_e_step.verifier(when=lambda obs: len(obs) <= T.max)
def over_all_paths(
    obs: Array, initial: Array, A: Array, w: Array, mu: Array, Sigma: Array
) -> Posteriors:
    paths = all_paths(w.size, len(obs))
    states, components = np.unravel_index(paths, w.shape)
    log_densities = np.array([log_normal(obs, *pair) for pair in zip(mu, Sigma, strict=True)])
    chances = initial[states[:, 0]] * A[states[:, :-1], states[:, 1:]].prod(axis=1)
    with np.errstate(divide="ignore"):
        log_joints = np.log(chances * w[states, components].prod(axis=1))
    log_joints += log_densities[components, np.arange(len(obs))].sum(axis=1)
    posterior = scipy.special.softmax(log_joints)
    in_state, in_component = np.eye(len(w))[states], np.eye(len(mu))[components]
    return Posteriors(
        np.einsum("p,ptj->tj", posterior, in_state),
        np.einsum("p,pti,ptj->tij", posterior, in_state[:, :-1], in_state[:, 1:]),
        np.einsum("p,ptj,ptk->tjk", posterior, in_state, in_component),
        scipy.special.logsumexp(log_joints),
    )


# More steps than dimensions, so that no covariance is singular.
LONGER_T, MOVES = Dim("T", min=4, max=6), Dim("T − 1")


def _spread_observations(draw: Draw) -> Any:
    """They vary about as much in every direction."""
    points = draw.rng.normal(size=(draw(LONGER_T), draw(D)))
    left, _, right = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return rounded((left @ right @ draw(covariances(D)) + draw(matrices(1, D))) * draw(UNIT))


def posterior_chain(draw: Draw) -> dict[str, Array]:
    """The marginals of a Markov chain whose tables change with time, as a posterior's do."""
    gamma, xi = [draw(distributions(M))], []
    for move in draw(distributions(draw(LONGER_T) - 1, M, M)):
        xi.append(gamma[-1][:, None] * move)
        gamma.append(xi[-1].sum(axis=0))
    gamma_mix = np.array(gamma)[..., None] * draw(distributions(LONGER_T, M, K))
    return {"gamma": np.array(gamma), "xi": np.array(xi), "gamma_mix": gamma_mix}


def _marginals(name: str, *shape: Dim) -> Any:
    words = f"array of shape ({', '.join(map(str, shape))})"
    return distributions(*shape).described(words).taken_from(posterior_chain, name)


class Parameters(NamedTuple):
    initial: Array
    A: Array
    w: Array
    mu: Array
    Sigma: Array


@part
def tied_hmm_m_step(
    obs: Annotated[Array, matrices(LONGER_T, D).drawn_by(_spread_observations)],
    gamma: Annotated[Array, _marginals("gamma", LONGER_T, M)],
    xi: Annotated[Array, _marginals("xi", MOVES, M, M)],
    gamma_mix: Annotated[Array, _marginals("gamma_mix", LONGER_T, M, K)],
) -> Parameters:
    """Return the (initial, A, w, mu, Sigma) that maximise Q.

    Q is the expectation of ln p(obs, states, components), under a distribution of states and
    components that has the marginals gamma, xi and gamma_mix. These are all positive, and the
    maximum is unique. Add no prior and no regularisation. T may be 2,000.
    """


tied_hmm_m_step.case("a sequence of 2,000 steps", T=2000, M=2, K=2, D=2)


@tied_hmm_m_step.verifier(when=lambda obs, gamma_mix: obs.shape[1] * gamma_mix.shape[2] <= 6)
def by_an_optimiser(obs: Array, gamma: Array, xi: Array, gamma_mix: Array) -> Parameters:
    """Q is a sum of terms with no parameter in common, so each is maximised alone."""
    unit = obs.std(axis=0).max()

    def best_table(marginals: Array) -> Any:
        start = on_simplex(np.ones(marginals.shape[1:]))
        return maximiser(lambda table: np.sum(marginals * np.log(table)) / len(obs), start)[0]

    def gaussian_terms(shares: Array, mean: Array, cov: Array) -> Any:
        offsets = obs / unit - mean
        distances = np.sum(offsets @ np.linalg.inv(cov) * offsets, axis=1)
        return -np.sum(shares.T @ (distances + np.log(np.linalg.det(cov)))) / len(obs)

    starts = anywhere(obs.mean(axis=0) / unit), positive_definite(np.eye(obs.shape[1]))
    fits = [maximiser(partial(gaussian_terms, s), *starts) for s in np.moveaxis(gamma_mix, 2, 0)]
    mu, Sigma = map(np.array, zip(*fits, strict=True))
    initial, A, w = map(best_table, (gamma[:1], xi, gamma_mix))
    return Parameters(initial, A, w, mu * unit, Sigma * unit**2)
