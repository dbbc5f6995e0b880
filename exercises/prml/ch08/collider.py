"""The graph a → c ← b with c → d, whose tables have the parents' axes first."""

from checker.model import Array
from exercises.prml.ch08.tables import summed


def collider_joint(pa: Array, pb: Array, pc: Array, pd: Array) -> Array:
    """p[a, b, c, d]."""
    return summed([(("a",), pa), (("b",), pb), (tuple("abc"), pc), (tuple("cd"), pd)], "abcd")
