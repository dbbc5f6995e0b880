"""Factorising a table.

The book's Table 8.2 gives p(a, b, c) for three binary variables. For abc = 000, 001, …, 111:

    0.192, 0.144, 0.048, 0.216, 0.192, 0.064, 0.048, 0.096.

Show that it equals p(a) p(c | a) p(b | c), and draw that factorisation's directed graph.

A directed acyclic graph fits a table if the table equals the product, over the nodes, of
p(node | its parents), each computed from the table. The nodes are "a", "b" and "c", and a link
is a pair (parent, child). Tables p[a, b, c] are positive, of any shape (A, B, C).
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, distributions, part
from checker.numeric.pictures import Picture
from exercises.prml.ch08.dags import Parents, all_dags, arrows_of
from exercises.prml.ch08.drawings import links_compared, one_graph_amiss
from exercises.prml.ch08.graphs import Link
from exercises.prml.ch08.tables import summed
from exercises.prml.ch08.three_variables import BOOK_TABLE

SIZES = {name: Dim(name.upper(), min=2) for name in "abc"}
JOINTS = distributions(*SIZES.values(), joint=True)
CHAIN: Parents = {"a": (), "b": ("c",), "c": ("a",)}
_FITS_WITHIN, _MISSES_BY = 1e-12, 1e-4


def two_link_dags() -> list[Parents]:
    return [dag for dag in all_dags("abc") if len(arrows_of(dag)) == 2]


def _conditional(p: Array, scope: tuple[str, ...]) -> Array:
    table = summed([(tuple("abc"), p)], scope)
    return np.asarray(table / table.sum(axis=-1, keepdims=True))


def misfit(p: Array, dag: Parents) -> float:
    scopes = [(*above, node) for node, above in dag.items()]
    return float(np.abs(summed([(s, _conditional(p, s)) for s in scopes], "abc") - p).max())


def _generated(draw: Draw, dag: Parents) -> Array:
    scopes = [(*above, node) for node, above in dag.items()]
    factors = [(scope, draw(distributions(*(SIZES[v] for v in scope)))) for scope in scopes]
    return summed(factors, "abc").round(9)


def _clear_cut_table(draw: Draw) -> Array:
    """Each two-link graph generates one case, and any DAG each of the others."""
    dags = two_link_dags()
    dag = dags[draw.number] if draw.number < len(dags) else all_dags("abc")[draw.rng.integers(25)]
    while True:
        p = _generated(draw, dag)
        if not any(_FITS_WITHIN < misfit(p, other) < _MISSES_BY for other in dags):
            return p


ChainTable = Annotated[Array, JOINTS.drawn_by(lambda draw: _generated(draw, CHAIN))]
AnyTable = Annotated[Array, JOINTS.drawn_by(_clear_cut_table)]


class ChainFactors(NamedTuple):
    p_a: Array
    p_c_given_a: Array
    p_b_given_c: Array


@part
def chain_factors(p: ChainTable) -> ChainFactors:
    """Return (p_a, p_c_given_a, p_b_given_c), indexed [a], [a, c] and [c, b].

    p is the book's table, or another that factorises in the same way.
    """


chain_factors.case("the book's table", p=BOOK_TABLE)


@chain_factors.verifier
def by_conditioning_the_whole_table(p: Array) -> ChainFactors:
    # With b ⊥ a | c, any one value of a shows how b depends on c.
    p_b_given_c = _conditional(p, ("a", "c", "b"))[0]
    return ChainFactors(_conditional(p, ("a",)), _conditional(p, ("a", "c")), p_b_given_c)


@part
def factorisation_graph() -> set[Link]:
    """Return the set of links of the graph that stands for p(a) p(c | a) p(b | c)."""


@factorisation_graph.verifier
def sparsest_fit_that_starts_at_a() -> set[Link]:
    fitting = (dag for dag in all_dags("abc") if misfit(BOOK_TABLE, dag) < _FITS_WITHIN)
    sparsest = min((arrows_of(dag) for dag in fitting if not dag["a"]), key=len)
    return set(sparsest)


@factorisation_graph.picture
def beside_the_right_graph(answer: set[Link], expected: set[Link]) -> Picture | None:
    return links_compared("Your graph", answer, expected, nodes="abc")


@part
def all_two_link_dags(p: AnyTable) -> set[frozenset[Link]]:
    """Return all the DAGs with exactly two links that fit p, each as a collection of links.

    Use sets or lists, in any order. There may be none. A graph either fits to within rounding,
    or misses some entry of p by at least 1e-4.
    """


all_two_link_dags.case("the book's table", p=BOOK_TABLE)
all_two_link_dags.case(
    "a table that no such graph fits", p=np.reshape([6, 1, 2, 3, 1, 4, 2, 1], (2, 2, 2)) / 20
)


@all_two_link_dags.verifier
def by_restoring_the_table(p: Array) -> set[frozenset[Link]]:
    return {frozenset(arrows_of(dag)) for dag in two_link_dags() if misfit(p, dag) < _FITS_WITHIN}


@all_two_link_dags.picture
def a_graph_amiss(answer: set[frozenset[Link]], expected: set[frozenset[Link]]) -> Picture | None:
    return one_graph_amiss(answer, expected, "abc")
