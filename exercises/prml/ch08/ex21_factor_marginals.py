"""The marginal over each factor's variables.

A factor graph defines p(x) = (1/Z) ∏_s f_s(x_s) [8.59], where x_s are the discrete variables of
the factor f_s. `graph` maps each factor's name to (variables, table): a tuple of names, and a
positive array with one axis for each. Linking every factor to its variables gives a tree.

In sum-product, each link carries one vector each way, over the states of the link's variable:
- a variable sends a factor the product of the messages from its other factors, or ones [8.69];
- a factor sends a variable its table times the messages from its other variables, summed over
  those variables [8.66].

Express p(x_s) through these messages [8.72]. There may be about 50 variables, so the whole joint
cannot be built.

Erratum: The book's exercise misprints f_s as f_x.
"""

from typing import Annotated

from checker.model import Array, data, part
from exercises.prml.ch08.factor_graphs import (
    BRANCHING,
    FactorGraph,
    random_scopes,
    tree_scopes,
    with_tables,
)
from exercises.prml.ch08.tables import marginal

GRAPHS = data(
    "dict from each factor to (variables, table)", lambda draw: with_tables(draw, tree_scopes(draw))
)


@part
def factor_marginals(graph: Annotated[FactorGraph, GRAPHS]) -> dict[str, Array]:
    """Return a dict from each factor's name to p(x_s), normalised and indexed like its table."""


factor_marginals.case(
    "a branching tree", graph=GRAPHS.drawn_by(lambda draw: with_tables(draw, BRANCHING))
)
factor_marginals.case(
    "a large tree", graph=GRAPHS.drawn_by(lambda draw: with_tables(draw, random_scopes(draw, 47)))
)


@factor_marginals.verifier
def by_summing_the_joint(graph: FactorGraph) -> dict[str, Array]:
    return {name: marginal(graph.values(), scope) for name, (scope, _) in graph.items()}
