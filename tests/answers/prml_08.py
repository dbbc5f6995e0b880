"""Model-written answers to PRML chapter 8, from the statements alone."""

import functools
import graphlib
import itertools
from collections import defaultdict

import numpy as np


def normalised(table):
    return table / table.sum()


def adjacency(links):
    neighbours = defaultdict(list)
    for u, v in links:
        neighbours[u].append(v)
        neighbours[v].append(u)
    return neighbours


def factor_adjacency(graph):
    return adjacency((f, x) for f, variables in graph.items() for x in variables)


def links_away(neighbours, node, came_from=None):
    """List a tree's links as (parent, child), each before those below it."""
    links = []
    for child in neighbours[node]:
        if child != came_from:
            links += [(node, child), *links_away(neighbours, child, node)]
    return links


def elimination_order(parents):
    return list(graphlib.TopologicalSorter(parents).static_order())[::-1]


def descending_link(cycle, number):
    return next((u, v) for u, v in itertools.pairwise([*cycle, cycle[0]]) if number[v] < number[u])


def order_or_cycle(n, edges):
    parents = {node: [u for u, v in edges if v == node] for node in range(n)}
    try:
        order = list(graphlib.TopologicalSorter(parents).static_order())
    except graphlib.CycleError as error:
        return error.args[1][:-1]
    return {node: rank for rank, node in enumerate(order)}


def marginal_tables(p):
    p_ab = p.sum(axis=2)
    return p_ab, np.outer(p_ab.sum(axis=1), p_ab.sum(axis=0))


def conditional_tables(p):
    given_c = p / p.sum(axis=(0, 1))
    return given_c, given_c.sum(axis=1, keepdims=True) * given_c.sum(axis=0, keepdims=True)


def chain_factors(p):
    p_ac, p_cb = p.sum(axis=1), p.sum(axis=0).T
    p_a = p_ac.sum(axis=1)
    return p_a, p_ac / p_a[:, None], p_cb / p_cb.sum(axis=1)[:, None]


def factorisation_graph():
    return {("a", "c"), ("c", "b")}


def fits(p, links):
    product = np.ones_like(p)
    for axis, node in enumerate("abc"):
        others = tuple(i for i, u in enumerate("abc") if u != node and (u, node) not in links)
        family = p.sum(axis=others, keepdims=True)
        product *= family / family.sum(axis=axis, keepdims=True)
    return np.abs(product - p).max() < 1e-6


def all_two_link_dags(p):
    pairs = itertools.combinations(itertools.permutations("abc", 2), 2)
    return [[one, two] for one, two in pairs if one != two[::-1] and fits(p, [one, two])]


def rvm_graph(N, M):
    edges, kind = set(), {"beta": "parameter"}
    for i in range(M):
        kind["alpha", i], kind["w", i] = "parameter", "latent"
        edges.add((("alpha", i), ("w", i)))
    for n in range(N):
        kind["x", n], kind["t", n] = "parameter", "observed"
        for parent in [("x", n), "beta", *(("w", i) for i in range(M))]:
            edges.add((parent, ("t", n)))
    return edges, kind


def hard_or_parameters(M):
    return 0, np.ones(M)


def parameters_from_table(table):
    mu0 = table.flat[0]
    one_input_on = np.array([table[tuple(row)] for row in np.eye(table.ndim, dtype=int)])
    return mu0, 1 - (1 - one_input_on) / (1 - mu0)


def chain_moments(b, v, w21, w32):
    return dag_moments(np.diag([w21, w32], k=-1), b, v)


def dag_moments(W, b, v):
    mixing = np.linalg.inv(np.eye(len(b)) - W)
    return mixing @ b, mixing @ np.diag(v) @ mixing.T


def reduced_factors(p_a_given_d, p_bc_given_d):
    return p_a_given_d, p_bc_given_d.sum(axis=2)


def converse_counterexample():
    p = np.zeros((2, 2, 2, 1))
    for b, c in itertools.product((0, 1), repeat=2):
        p[b ^ c, b, c, 0] = 0.25
    return p


def markov_blanket(parents, x):
    children = [node for node in parents if x in parents[node]]
    return set(parents[x]).union(children, *(parents[child] for child in children)) - {x}


def blanket_blocker(parents, path):
    first, second, third = path[:3]
    is_collider = first in parents[second] and third in parents[second]
    return third if is_collider else second


def joint_ab(pa, pb, pc, pd, d):
    p_abd = np.einsum("a,b,abc,cd->abd", pa, pb, pc, pd)
    return p_abd.sum(axis=2) if d is None else normalised(p_abd[:, :, d])


def dependent_example():
    exclusive_or = np.array([[[1, 0], [0, 1]], [[0, 1], [1, 0]]])
    return np.full(2, 0.5), np.full(2, 0.5), exclusive_or, np.eye(2)


def tank_empty(pB, pF, pG, pD):
    posterior = joint_ab(pB, pF, pG, pD, 0)
    return posterior[:, 0].sum(), posterior[0, 0] / posterior[0].sum()


def count_graphs(M):
    return 2 ** (M * (M - 1) // 2)


def all_graphs(M):
    links = list(itertools.combinations(range(M), 2))
    masks = itertools.product((False, True), repeat=len(links))
    return [list(itertools.compress(links, mask)) for mask in masks]


def energy_gap(neighbour_values, y_j, h, beta, eta):
    return 2 * (h - beta * sum(neighbour_values) - eta * y_j)


def map_image(y, eta):
    return y


def excess_energy(d, eta):
    return 2 * eta * d


def map_probability(D, eta):
    return (1 + np.exp(-2 * eta)) ** -D


def forward_messages(psis):
    alphas = [np.ones(len(psis[0]))]
    for psi in psis:
        alphas.append(alphas[-1] @ psi)
    return alphas


def backward_messages(psis):
    return forward_messages([psi.T for psi in reversed(psis)])[::-1]


def pair_marginal(psis, n):
    alpha, beta = forward_messages(psis)[n - 1], backward_messages(psis)[n]
    return normalised(np.outer(alpha, beta) * psis[n - 1])


def condition_on_last(psis, v):
    clamped = [*psis[:-1], psis[-1][:, [v]]]
    alphas, betas = forward_messages(clamped)[:-1], backward_messages(clamped)[:-1]
    return alphas, betas, [normalised(a * b) for a, b in zip(alphas, betas, strict=True)]


def posterior_x2(psi1, psi2, x3):
    return normalised(psi1.sum(axis=0) * psi2[:, x3])


def cancelling_factor(psi3, psi4, x3, x5):
    return psi3[x3] @ psi4[:, x5]


def to_undirected(parents, tables):
    potentials = {(parents[node][0], node): tables[node] for node in parents if parents[node]}
    root, child = next(link for link in potentials if not parents[link[0]])
    potentials[root, child] = tables[root][:, None] * tables[child]
    return potentials


def to_directed(potentials, root):
    either_way = potentials | {(v, u): psi.T for (u, v), psi in potentials.items()}
    from_below = defaultdict(lambda: 1.0)
    parents, tables = {root: ()}, {}
    for parent, child in reversed(links_away(adjacency(potentials), root)):
        weighted = either_way[parent, child] * from_below[child]
        message = weighted.sum(axis=1)
        parents[child], tables[child] = (parent,), weighted / message[:, None]
        from_below[parent] = from_below[parent] * message
    tables[root] = normalised(from_below[root])
    return parents, tables


def directed_trees(edges):
    neighbours = adjacency(edges)
    return {frozenset(links_away(neighbours, root)) for root in neighbours}


def chain_messages(psis):
    alphas, betas = forward_messages(psis), backward_messages(psis)
    messages = {}
    for k in range(len(psis)):
        left, factor, right = f"x{k}", f"f{k}", f"x{k + 1}"
        messages[left, factor], messages[factor, right] = alphas[k], alphas[k + 1]
        messages[right, factor], messages[factor, left] = betas[k + 1], betas[k]
    return messages


def links_carrying(n, N):
    before, node, after = f"f{n - 1}", f"x{n}", f"f{n}"
    return {(before, node), (node, after)}, {(after, node), (node, before)}


def two_pass_schedule(graph, root):
    outward = links_away(factor_adjacency(graph), root)
    return [(child, parent) for parent, child in reversed(outward)] + outward


def extend_schedule(old, leaf, attached_to):
    return [(leaf, attached_to), *old, (attached_to, leaf)]


def sum_product(graph):
    scopes = {f: variables for f, (variables, _) in graph.items()}
    neighbours = factor_adjacency(scopes)
    messages = {}
    for sender, receiver in two_pass_schedule(scopes, next(iter(graph))):
        heard = {u: messages[u, sender] for u in neighbours[sender] if u != receiver}
        if sender in graph:
            variables, table = graph[sender]
            operands = [table, list(range(table.ndim))]
            for x, message in heard.items():
                operands += [message, [variables.index(x)]]
            messages[sender, receiver] = np.einsum(*operands, [variables.index(receiver)])
        else:
            variables, table = graph[receiver]
            ones = np.ones(table.shape[variables.index(sender)])
            messages[sender, receiver] = functools.reduce(np.multiply, heard.values(), ones)
    return messages


def factor_marginals(graph):
    messages = sum_product(graph)
    return {
        f: factor_belief(table, [messages[x, f] for x in variables])
        for f, (variables, table) in graph.items()
    }


def subset_marginal(local_factors, messages, A):
    labels = defaultdict(itertools.count().__next__)
    operands = []
    for f, (variables, table) in local_factors.items():
        operands += [table, [labels[x] for x in variables]]
        for x in variables:
            if x not in A:
                operands += [messages[x, f], [labels[x]]]
    return normalised(np.einsum(*operands, [labels[x] for x in A], optimize=True))


def outgoing_message(incoming, f):
    message = np.ones(len(incoming[f]))
    for other in incoming.keys() - {f}:
        message *= incoming[other]
    return message


def marginal_from_link(m_in, m_out):
    return normalised(m_in * m_out), m_in @ m_out


def factor_branches(graph, s):
    neighbours = factor_adjacency(graph)
    return {x: {v for _, v in links_away(neighbours, x, s) if v in graph} for x in graph[s]}


def factor_belief(table, incoming):
    return normalised(table * functools.reduce(np.multiply.outer, incoming))


def example_messages(fa, fb, fc):
    return sum_product(
        {"fa": (("x1", "x2"), fa), "fb": (("x2", "x3"), fb), "fc": (("x2", "x4"), fc)}
    )


def example_marginals(fa, fb, fc):
    messages = example_messages(fa, fb, fc)
    p12 = normalised(fa * messages["x2", "fa"])
    return normalised(messages["fa", "x1"]), normalised(messages["fb", "x3"]), p12


def pair_joint(run, a, b):
    prior = run({})
    joint = np.zeros((len(prior[a]), len(prior[b])))
    for state, probability in enumerate(prior[a]):
        if probability > 0:
            joint[state] = probability * run({a: state})[b]
    return joint


def mode_counterexample():
    return [[0, 0.25, 0.25], [0.25, 0, 0], [0.25, 0, 0]]


def counterexample_at(i, j):
    return np.roll(mode_counterexample(), (i, j), axis=(0, 1))


def send_pending(graph, pending, link):
    a, b = link
    return (pending - {link}) | {(b, c) for c in factor_adjacency(graph)[b] if c != a}


def never_empty_set(graph):
    neighbours = factor_adjacency(graph)
    links = {(a, b) for a in neighbours for b in neighbours[a]}
    while dead_ends := {
        (a, b) for a, b in links if not any((b, c) in links for c in neighbours[b] if c != a)
    }:
        links -= dead_ends
    return links or None


def link_weights(graph):
    neighbours = factor_adjacency(graph)
    return {
        (a, b): 1 + len(links_away(neighbours, b, a)) for a in neighbours for b in neighbours[a]
    }
