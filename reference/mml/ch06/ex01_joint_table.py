from collections.abc import Callable

import numpy as np
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, dot, ones, total
from exercises.mml.ch06.ex01_joint_table import (
    Column,
    Marginals,
    Row,
    conditional_x,
    conditional_y,
    marginals,
)
from exercises.mml.ch06.tables import NX, NY, Table


@marginals.derivation
def derive_marginals(proof: Proof, P: Sym) -> tuple[Sym, Sym]:
    f, g = proof.vector("f", P.cols), proof.vector("g", P.rows)
    p_x, p_y = proof.define("p_x", P.T * ones(P.rows)), proof.define("p_y", P * ones(P.cols))

    proof.claim("p_x gives the mean of any f(x)", total(P * f), dot(p_x, f))
    proof.step("f does not depend on y, so add up each column first", dot(P.T * ones(P.rows), f))
    proof.step("those sums are p_x", dot(p_x, f))
    proof.claim("p_y gives the mean of any g(y)", total(P.T * g), dot(p_y, g))
    proof.step("g does not depend on x, so add up each row first", dot(P * ones(P.cols), g))
    proof.step("those sums are p_y", dot(p_y, g))
    return p_x, p_y


@marginals.solution
def sum_out(P: Table) -> Marginals:
    return Marginals(P.sum(axis=0), P.sum(axis=1))


@marginals.slip
def axes_swapped(P: Table) -> Marginals:
    """You sum out the variable that you should keep. P has a row for each y."""
    return sum_out(P.T)


@marginals.slip
def averaged(P: Table) -> Marginals:
    """You average the entries. Does each of your marginals sum to 1?"""
    return Marginals(P.mean(axis=0), P.mean(axis=1))


def _derive_conditional(proof: Proof, table: Sym, seen: Sym) -> Sym:
    """`seen` is the indicator of the row of `table` that was observed."""
    f = proof.vector("f", table.cols)
    joint = proof.define("slice", table.T * seen)
    conditional = proof.define("conditional", joint / total(joint))

    definition = dot(seen, table * f) / dot(seen, table * ones(table.cols))
    proof.claim("E[f | seen] = E[f·seen] / E[seen], for any f", definition, dot(conditional, f))
    proof.step("the indicator keeps one slice of the table", dot(joint, f) / total(joint))
    proof.step("divide each entry by the slice's sum", dot(conditional, f))
    proof.claim("it is a distribution", total(conditional), 1)
    proof.step("the sum of the slice cancels", sp.S.One)
    return conditional


@conditional_x.derivation
def derive_conditional_x(proof: Proof, given: Callable[..., Sym], P: Sym) -> Sym:
    seen = given("seen", vectors(NY), value=lambda P, j: np.eye(len(P))[j])
    return _derive_conditional(proof, P, seen)


@conditional_x.solution
def normalised_row(P: Table, j: Row) -> Array:
    return np.asarray(P[j] / P[j].sum())


@conditional_x.slip
def row_not_normalised(P: Table, j: Row) -> Array:
    """These are joint probabilities. Once y is known, what must they sum to?"""
    return np.asarray(P[j])


@conditional_x.slip
def divided_by_p_x(P: Table, j: Row) -> Array:
    """You divide by p(x), which gives p(y_j | x) for each x. Which variable is known?"""
    return np.asarray(P[j] / P.sum(axis=0))


@conditional_x.slip
def column_for_row(P: Table, j: Row) -> Array:
    """You condition on a value of x. The index j is that of y, which picks a row."""
    return normalised_row(P.T, j)


@conditional_y.derivation
def derive_conditional_y(proof: Proof, given: Callable[..., Sym], P: Sym) -> Sym:
    seen = given("seen", vectors(NX), value=lambda P, i: np.eye(P.shape[1])[i])
    return _derive_conditional(proof, P.T, seen)


@conditional_y.solution
def normalised_column(P: Table, i: Column) -> Array:
    return normalised_row(P.T, i)


@conditional_y.slip
def column_not_normalised(P: Table, i: Column) -> Array:
    """These are joint probabilities. Once x is known, what must they sum to?"""
    return P[:, i]


@conditional_y.slip
def row_for_column(P: Table, i: Column) -> Array:
    """You condition on a value of y. The index i is that of x, which picks a column."""
    return normalised_row(P, i)


@conditional_y.slip
def cut_to_three_decimals(P: Table, i: Column) -> Array:
    """You cut the results off after three decimals. Return them in full."""
    return np.asarray(np.floor(1000 * normalised_column(P, i)) / 1000)
