"""The joint marginal of two neighbours in a chain.

A chain of N ≥ 2 discrete nodes x_0, …, x_{N−1} has

    p(x) = (1/Z) ∏_k psis[k][x_k, x_{k+1}],    k = 0, …, N − 2        [8.49],

where the tables are non-negative and Z makes p sum to 1. Nodes and states count from 0, and the
nodes may have different numbers of states. Express the marginal of two neighbours through
messages passed along the chain [8.58]. N may be 60, so the whole joint cannot be built.
"""

from typing import Annotated

import numpy as np

from checker.model import Array, Draw, data, part
from exercises.prml.ch08.chains import Chain, chain_sum, long_chains


def _second_node(draw: Draw) -> int:
    return int(draw.rng.integers(len(draw["psis"]))) + 1


@part
def pair_marginal(
    psis: Chain, n: Annotated[int, data("node from 1 to N − 1", _second_node)]
) -> Array:
    """Return the normalised table p(x_{n−1}, x_n), which has the shape of psis[n − 1]."""


pair_marginal.case("the first pair", N=5, n=1)
pair_marginal.case("the last pair", N=5, n=4)
pair_marginal.case("a long chain", psis=long_chains(60))
pair_marginal.case(
    "a chain with zeros",
    psis=[np.array(psi, float) for psi in ([[1, 0], [2, 0]], [[1, 3], [2, 5]], [[4, 1], [0, 2]])],
    n=2,
)


@pair_marginal.verifier
def by_summing_the_joint(psis: Chain, n: int) -> Array:
    return np.asarray(chain_sum(psis, (n - 1, n)) / chain_sum(psis, ()))
