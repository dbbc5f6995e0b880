"""Dependent, yet conditionally independent.

The book's Table 8.2 gives p(a, b, c) for three binary variables. For abc = 000, 001, …, 111:

    0.192, 0.144, 0.048, 0.216, 0.192, 0.064, 0.048, 0.096.

Show by direct evaluation that a and b are dependent, but independent given c. Your functions
compute both sides of each test, for that table and for any other positive joint table
p[a, b, c] of shape (A, B, C). In other tables, a and b may be dependent given c as well.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, distributions, part
from exercises.prml.ch08.three_variables import BOOK_TABLE

Joint = Annotated[Array, distributions(*(Dim(name, min=2) for name in "ABC"), joint=True)]


class MarginalTables(NamedTuple):
    p_ab: Array
    p_a_times_p_b: Array


class ConditionalTables(NamedTuple):
    p_ab_given_c: Array
    p_a_given_c_times_p_b_given_c: Array


def _probability(p: Array, **event: int) -> float:
    states = (dict(zip("abc", index, strict=True)) for index in np.ndindex(p.shape))
    return float(sum(p[*state.values()] for state in states if event.items() <= state.items()))


@part
def marginal_tables(p: Joint) -> MarginalTables:
    """Return (p_ab, p_a_times_p_b): p(a, b) and p(a) p(b), both indexed [a, b]."""


marginal_tables.case("the book's table", p=BOOK_TABLE)


@marginal_tables.verifier
def by_adding_up_events(p: Joint) -> MarginalTables:
    p_a = [_probability(p, a=a) for a in range(p.shape[0])]
    p_b = [_probability(p, b=b) for b in range(p.shape[1])]
    together, apart = np.empty((2, *p.shape[:2]))
    for a, b in np.ndindex(p.shape[:2]):
        together[a, b], apart[a, b] = _probability(p, a=a, b=b), p_a[a] * p_b[b]
    return MarginalTables(together, apart)


@part
def conditional_tables(p: Joint) -> ConditionalTables:
    """Return (p_ab_given_c, p_a_given_c_times_p_b_given_c), both indexed [a, b, c].

    They hold p(a, b | c) and p(a | c) p(b | c).
    """


conditional_tables.case("the book's table", p=BOOK_TABLE)


@conditional_tables.verifier
def by_restricting_to_each_c(p: Joint) -> ConditionalTables:
    worlds = [p[:, :, [c]] / _probability(p, c=c) for c in range(p.shape[2])]
    together, apart = zip(*map(by_adding_up_events, worlds), strict=True)
    return ConditionalTables(np.dstack(together), np.dstack(apart))
