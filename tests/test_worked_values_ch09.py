"""PRML chapter 9: small cases with exact answers, and claims that span more than one call."""

from itertools import product

import numpy as np
import pytest
from bundled import passes, solve_on_arrays
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from checker.numeric import expect_rising_bound, gradient, quadrature

generators = st.integers(0, 2**32).map(np.random.default_rng)


def test_k_means_breaks_a_tie_low_and_may_stop_at_a_poor_optimum():
    [(labels, mu)] = solve_on_arrays("kmeans_trace", [[0], [2], [4]], [[1], [3]])
    assert (labels.tolist(), mu.tolist()) == ([0, 0, 1], [[1], [4]])
    [(_, mu)] = solve_on_arrays("kmeans_trace", [[0, 0], [0, 2], [8, 0], [8, 2]], [[4, 0], [4, 2]])
    assert mu.tolist() == [[4, 0], [4, 2]]


def test_the_rate_one_over_the_count_keeps_a_running_mean():
    mu = np.array([[0.0], [100.0]])
    for count, x in enumerate([3, 8, 1], start=1):
        mu = solve_on_arrays("online_step", mu, [x], 1 / count)
    assert mu.ravel() == pytest.approx([4, 100])


def test_both_mixtures_have_mass_one():
    pi, mu, Sigma = [0.3, 0.7], [[-1], [2]], [[[0.5]], [[2]]]

    def log_density(points):
        return np.log([solve_on_arrays("gmm_marginal", x, pi, mu, Sigma) for x in points])

    assert quadrature(log_density, near=0, within=15).mass == pytest.approx(1)
    biases = [[1, 0.2, 0.6], [0.3, 0, 0.9]]
    masses = [
        solve_on_arrays("bernoulli_marginal", [*x], pi, biases) for x in product([0, 1], repeat=3)
    ]
    assert sum(masses) == pytest.approx(1)


def test_map_em_climbs_to_a_peak_of_the_posterior():
    x, pi, mu = np.array([-2, -1.5, 0.2, 2, 3]), np.array([0.4, 0.6]), np.array([0.0, 1.0])

    def log_posterior(mu):
        fit = np.log(stats.norm.pdf(x[:, None], mu, np.sqrt(0.5)) @ pi).sum()
        return fit + stats.norm.logpdf(mu, 4, np.sqrt(3)).sum()

    heights = []
    for _ in range(100):
        heights.append(log_posterior(mu))
        _, mu = solve_on_arrays("map_em_step", x, pi, mu, 0.5, 4, 3)
    expect_rising_bound("The log posterior", heights)
    assert gradient(log_posterior, mu) == pytest.approx([0, 0], abs=1e-8)


@settings(max_examples=20)
@given(generators)
def test_two_states_are_bernoulli_em_which_stays_under_the_supremum(rng):
    X = np.vstack([np.eye(3), rng.integers(2, size=(6, 3))])
    pi, mu, flat = rng.dirichlet(np.full(4, 3)), rng.uniform(0.1, 0.9, (4, 3)), np.ones(4)
    coded = solve_on_arrays(
        "categorical_em_step", np.dstack([X, 1 - X]), pi, np.dstack([mu, 1 - mu])
    )
    states = [(pi, mu)]
    for _ in range(4):
        states.append(solve_on_arrays("bernoulli_map_step", X, *states[-1], flat, flat, flat)[1:])
    assert coded.pi == pytest.approx(states[1][0])
    assert coded.mu[..., 0] == pytest.approx(states[1][1])
    heights = [sum(np.log(solve_on_arrays("bernoulli_marginal", x, *s)) for x in X) for s in states]
    expect_rising_bound("The log likelihood", heights, solve_on_arrays("loglik_supremum", X).B)


def test_the_supremum_of_three_rows():
    assert (
        pytest.approx(np.log(4 / 27))
        == solve_on_arrays("loglik_supremum", [[1, 1], [0, 0], [1, 1]]).B
    )


def test_any_mixture_that_attains_the_supremum_passes_and_a_near_miss_fails():
    def one_component_a_row(blur):
        def witness(X):
            mu = np.clip(X, blur, 1 - blur)
            p = np.where(X[:, None] == 1, mu, 1 - mu).prod(axis=2).mean(axis=1)
            return np.log(p).sum(), np.full(len(X), 1 / len(X)), mu

        return witness

    assert passes("loglik_supremum", one_component_a_row(0))
    assert not passes("loglik_supremum", one_component_a_row(1e-4))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda rounds: [],
        lambda rounds: rounds[-1:],
        lambda rounds: rounds[:1],
        lambda rounds: rounds[::-1],
        lambda rounds: [(labels - 1, mu) for labels, mu in rounds],
        lambda rounds: [(labels[1:], mu) for labels, mu in rounds],
        lambda rounds: [(labels, mu * 1.001) for labels, mu in rounds],
    ],
)
def test_a_spoiled_k_means_trace_fails(spoil):
    assert not passes("kmeans_trace", lambda X, mu0: spoil(solve_on_arrays("kmeans_trace", X, mu0)))


def test_any_parameter_on_the_path_blocks_it():
    assert passes("mixture_blocking_node", lambda path: [n for n in path if n.isalpha()][-1])
    assert not passes("mixture_blocking_node", lambda path: path[1])
