"""The graph algorithms of PRML chapter 8, held against networkx."""

from itertools import combinations

import networkx as nx
from bundled import course_file, solution
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(max_examples=60, derandomize=True, deadline=None)


@st.composite
def dags(draw):
    nodes = draw(st.permutations("abcdefg"))[: draw(st.integers(2, 7))]
    graph = nx.DiGraph()
    graph.add_nodes_from(sorted(nodes))
    graph.add_edges_from(pair for pair in combinations(nodes, 2) if draw(st.booleans()))
    return graph


@st.composite
def digraphs(draw):
    graph = nx.empty_graph(draw(st.integers(2, 7)), nx.DiGraph)
    pairs = st.sampled_from([(u, v) for u in graph for v in graph if u != v])
    graph.add_edges_from(draw(st.lists(pairs, max_size=10)))
    return graph


@st.composite
def trees(draw):
    count = draw(st.integers(2, 9))
    code = draw(st.lists(st.integers(0, count - 1), min_size=count - 2, max_size=count - 2))
    return nx.relabel_nodes(nx.from_prufer_sequence(code), "n{}".format)


def parents_of(graph):
    return {node: tuple(graph.predecessors(node)) for node in graph}


def as_factor_graph(graph):
    colour = nx.bipartite.color(graph)
    return {node: tuple(graph[node]) for node in graph if colour[node]}


@seeded
@given(dags(), st.sets(st.sampled_from("abcdefg")))
def test_path_blocking_is_d_separation(graph, observed):
    observed &= set(graph)
    for a, b in combinations(sorted(set(graph) - observed), 2):
        ours = course_file("exercises/prml/ch08/separation.py").d_separated(
            parents_of(graph), a, b, observed
        )
        assert ours == nx.is_d_separator(graph, a, b, observed)


@seeded
@given(dags())
def test_a_markov_blanket_is_the_moral_neighbourhood_and_separates(graph):
    moral = nx.moral_graph(graph)
    for x in graph:
        blanket = solution("markov_blanket")(parents_of(graph), x)
        assert blanket == set(moral[x])
        assert nx.is_d_separator(graph, {x}, set(graph) - blanket - {x}, blanket)


@seeded
@given(dags())
def test_the_blocker_alone_blocks_its_path(graph):
    moral, x = nx.moral_graph(graph), min(graph)
    outside = set(graph) - set(moral[x]) - {x}
    for path in nx.all_simple_paths(graph.to_undirected(), x, outside):
        blocker = solution("blanket_blocker")(parents_of(graph), path)
        steps = {frozenset(step) for step in nx.utils.pairwise(path)}
        along = nx.DiGraph(edge for edge in graph.edges if frozenset(edge) in steps)
        # With every collider observed, the path is open unless something else blocks it.
        colliders = {node for node in along if along.in_degree(node) == 2}
        assert blocker in moral[x]
        assert nx.is_d_separator(along, x, path[-1], colliders | {blocker})


@seeded
@given(dags())
def test_an_elimination_order_is_a_reversed_topological_order(graph):
    order = solution("elimination_order")(parents_of(graph))
    assert order[::-1] in nx.all_topological_sorts(graph)


@seeded
@given(digraphs())
def test_a_graph_gets_a_numbering_or_else_one_of_its_cycles(graph):
    witness = solution("order_or_cycle")(len(graph), list(graph.edges))
    assert isinstance(witness, dict) == nx.is_directed_acyclic_graph(graph)
    if isinstance(witness, dict):
        assert sorted(witness, key=witness.get) in nx.all_topological_sorts(graph)
    else:
        assert any(
            witness[k:] + witness[:k] in nx.simple_cycles(graph) for k in range(len(witness))
        )


@seeded
@given(trees())
def test_the_directed_trees_are_the_searches_from_each_root(tree):
    expected = {frozenset(nx.bfs_tree(tree, root).edges) for root in tree}
    assert solution("directed_trees")(list(tree.edges)) == expected


@seeded
@given(trees())
def test_a_link_weighs_as_much_as_the_component_that_it_leads_to(tree):
    weights = solution("link_weights")(as_factor_graph(tree))
    assert weights.keys() == set(tree.to_directed().edges)
    for (a, b), weight in weights.items():
        assert weight == len(nx.node_connected_component(nx.restricted_view(tree, [a], []), b))


@seeded
@given(trees(), st.data())
def test_the_never_empty_set_holds_every_cycle(graph, data):
    colour = nx.bipartite.color(graph)
    if chords := sorted(
        (u, v) for u, v in map(sorted, nx.non_edges(graph)) if colour[u] != colour[v]
    ):
        graph.add_edges_from(data.draw(st.lists(st.sampled_from(chords), max_size=2)))
    links = solution("never_empty_set")(as_factor_graph(graph))
    assert (links is None) == nx.is_tree(graph)
    for cycle in nx.simple_cycles(graph):
        assert set(nx.utils.pairwise(cycle, cyclic=True)) <= links


def test_the_enumerated_trees_have_every_shape():
    ours = [
        nx.Graph(links) for links in course_file("exercises/prml/ch08/graphs.py").rooted_trees(7)
    ]
    assert all(map(nx.is_tree, ours))
    shapes = {nx.to_nested_tuple(tree, "n0", canonical_form=True) for tree in ours}
    assert shapes == {
        nx.to_nested_tuple(tree, root, canonical_form=True)
        for count in range(2, 8)
        for tree in nx.nonisomorphic_trees(count)
        for root in tree
    }
