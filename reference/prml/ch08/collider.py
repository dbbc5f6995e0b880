"""Symbolic tables for the graph a → c ← b with c → d."""

from checker.model import Array
from checker.proof import Proof
from reference.prml.ch08.symbolic import conditional


def binary_tables(proof: Proof, nodes: str) -> list[Array]:
    """The four conditionals, named after the letters of `nodes`."""
    axes = zip(nodes, (1, 1, 3, 2), strict=True)
    return [conditional(proof, f"p{node}", *(2,) * count) for node, count in axes]
