"""The solutions of PRML chapter 8 at values that were worked out independently."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from bundled import course_file, solve
from numpy.testing import assert_allclose

TABLE_8_2 = np.reshape([0.192, 0.144, 0.048, 0.216, 0.192, 0.064, 0.048, 0.096], (2, 2, 2))


def test_there_are_25_dags_on_three_nodes_and_543_on_four():
    all_dags = course_file("exercises/prml/ch08/dags.py").all_dags
    assert (len(all_dags("abc")), len(all_dags("abcd"))) == (25, 543)


def test_table_8_2_is_dependent():
    p_ab, product = solve("marginal_tables", TABLE_8_2)
    assert_allclose(p_ab, [[0.336, 0.264], [0.256, 0.144]])
    assert_allclose(p_ab - product, [[-0.0192, 0.0192], [0.0192, -0.0192]])


def test_table_8_2_is_conditionally_independent():
    p_ab_given_c, product = solve("conditional_tables", TABLE_8_2)
    assert_allclose(p_ab_given_c, product)
    assert_allclose(p_ab_given_c[1].sum(axis=0), [1 / 2, 4 / 13])
    assert_allclose(p_ab_given_c[:, 1].sum(axis=0), [1 / 5, 3 / 5])


def test_table_8_2_is_a_chain():
    p_a, p_c_given_a, p_b_given_c = solve("chain_factors", TABLE_8_2)
    assert_allclose([p_a[1], *p_c_given_a[:, 1], *p_b_given_c[:, 1]], [0.4, 0.6, 0.4, 0.2, 0.6])
    expected = [("ac", "cb"), ("ca", "cb"), ("ca", "bc")]
    assert solve("all_two_link_dags", TABLE_8_2) == {frozenset(map(tuple, g)) for g in expected}


def test_the_relevance_vector_machine_has_m_plus_mn_plus_2n_links():
    edges, kind = solve("rvm_graph", 5, 3)
    assert len(edges) == 3 + 15 + 10
    assert Counter(kind.values()) == {"observed": 5, "latent": 3, "parameter": 9}


def test_the_moments_of_the_gaussian_chain():
    mean, cov = solve("chain_moments", np.array([1.0, 2, 3]), np.array([1.0, 2, 3]), 2, -3)
    assert_allclose(mean, [1, 4, -9])
    assert_allclose(cov, [[1, 2, -6], [2, 6, -18], [-6, -18, 57]])


def test_a_noisy_parity_couples_its_parents():
    tables = solve("dependent_example")
    assert_allclose(solve("joint_ab", *tables, None), np.full((2, 2), 0.25))
    assert_allclose(solve("joint_ab", *tables, 0), [[0.45, 0.05], [0.05, 0.45]])


def test_the_fuel_gauge():
    prior, on = np.array([0.1, 0.9]), np.array([[0.1, 0.2], [0.2, 0.8]])
    car = prior, prior, np.stack([1 - on, on], axis=-1)
    driver = np.array([[0.9, 0.1], [0.1, 0.9]])
    assert_allclose(solve("tank_empty", *car, driver), [17 / 80, 41 / 374])
    # A driver who never errs gives [8.32] and [8.33].
    assert_allclose(solve("tank_empty", *car, np.eye(2)), [0.257, 0.111], atol=5e-4)


def test_the_numbers_of_undirected_graphs():
    assert [solve("count_graphs", M) for M in range(1, 6)] == [1, 2, 8, 64, 1024]
    assert Counter(map(len, solve("all_graphs", 3))) == {0: 1, 1: 3, 2: 3, 3: 1}


def test_the_marginals_whose_modes_are_impossible():
    table = solve("mode_counterexample")
    assert_allclose([table.sum(axis=1), table.sum(axis=0)], [[0.4, 0.3, 0.3], [0.6, 0.2, 0.2]])
    assert table[0, 0] == 0


def test_a_square_with_a_leaf_reaches_900_states_of_two_or_more_links():
    graph = {"f": ("x", "y"), "g": ("x", "y"), "h": ("x",)}
    states = list(course_file("reference/prml/ch08/pending.py").reachable_states(graph))
    assert (len(states), min(map(len, states))) == (900, 2)


@pytest.mark.parametrize(
    "graph",
    [
        {"f": ("x",)},
        {"f": ("x", "y", "z")},
        {"f": ("x", "y"), "g": ("y", "z")},
        {"f": ("x", "y", "z"), "g": ("x",), "h": ("x",)},
        {"fa": ("x1", "x2"), "fb": ("x2", "x3"), "fc": ("x2", "x4")},
    ],
)
def test_a_run_on_a_tree_attains_both_bounds_on_its_length(graph):
    @cache
    def lengths(pending):
        after = (frozenset(solve("send_pending", graph, pending, link)) for link in pending)
        return {1 + length for state in after for length in lengths(state)} or {0}

    weights = solve("link_weights", graph)
    V, found = len({a for a, _ in weights}), lengths(frozenset(weights))
    assert (min(found), max(found)) == (2 * (V - 1), V * (V - 1))
    assert sum(weights.values()) == V * (V - 1)


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_pending_messages_ends_at_the_marginals(seed):
    rng = np.random.default_rng(seed)
    scopes = {"f": "abc", "g": "cd", "h": "ce", "k": "e", "m": "aw"}
    tables = {f: rng.uniform(0.1, 3, (2,) * len(scope)) for f, scope in scopes.items()}
    messages = dict.fromkeys(solve("link_weights", scopes), np.ones(2))
    pending = set(messages)
    while pending:
        a, b = link = sorted(pending)[rng.integers(len(pending))]
        incoming = {u: message for (u, v), message in messages.items() if v == a}
        if a in scopes:
            heard = [np.ones(2) if v == b else incoming[v] for v in scopes[a]]
            belief = solve("factor_belief", tables[a], heard)
            messages[link] = np.einsum(f"{scopes[a]}->{b}", belief)
        else:
            messages[link] = solve("outgoing_message", incoming, b)
        pending = solve("send_pending", scopes, pending, link)
    for f, scope in scopes.items():
        x = scope[0]
        exact = np.einsum(f"{','.join(scopes.values())}->{x}", *tables.values())
        p, _ = solve("marginal_from_link", messages[f, x], messages[x, f])
        assert_allclose(p, exact / exact.sum())
