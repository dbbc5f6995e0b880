"""Conditioning on the last node of a chain.

A chain of N ≥ 2 discrete nodes x_0, …, x_{N−1} has p(x) ∝ ∏_k psis[k][x_k, x_{k+1}] [8.49],
with positive tables. Nodes and states count from 0, and the numbers of states may differ.

With nothing observed, p(x_n) ∝ α_n(x_n) β_n(x_n). The forward message α_n is the product of the
potentials before node n, summed over the nodes before it, so α_0 is all ones. The backward
message β_n is the same for the potentials and nodes after node n.

Now the last node is observed in state v. Find which messages change, and how, so that their
product gives every p(x_n | x_{N−1} = v) at a cost linear in N. N may be 40.
"""

from typing import Annotated, NamedTuple

from checker.model import Draw, Vector, data, part
from checker.numeric import expect, expect_close
from exercises.prml.ch08.chains import Chain, chain_sum, left_sum, long_chains
from exercises.prml.ch08.tables import expect_proportional


def _last_state(draw: Draw) -> int:
    return int(draw.rng.integers(draw["psis"][-1].shape[1]))


class Conditioned(NamedTuple):
    alphas: list[Vector]
    betas: list[Vector]
    posteriors: list[Vector]


@part
def condition_on_last(
    psis: Chain, v: Annotated[int, data("state of the last node", _last_state)]
) -> Conditioned:
    """Return (alphas, betas, posteriors): three lists of vectors, for n = 0, …, N − 2.

    The messages are those with x_{N−1} fixed at v, and each may be scaled by any positive
    number. posteriors[n] is p(x_n | x_{N−1} = v), and sums to 1.
    """


condition_on_last.case("a long chain", psis=long_chains(40))


@condition_on_last.verifier
def by_slicing_the_joint(answer: Conditioned, psis: Chain, v: int) -> None:
    last = len(psis)
    for name, vectors in answer._asdict().items():
        expect(len(vectors) == last, f"{name} should hold N − 1 = {last} vectors")
    for n in reversed(range(last)):
        expect_proportional(f"alphas[{n}]", answer.alphas[n], left_sum(psis, n))
        after = chain_sum(psis[n:], (0, last - n))[:, v]
        expect_proportional(f"betas[{n}]", answer.betas[n], after)
        joint = chain_sum(psis, (n, last))[:, v]
        expect_close(f"posteriors[{n}]", answer.posteriors[n], joint / joint.sum())
