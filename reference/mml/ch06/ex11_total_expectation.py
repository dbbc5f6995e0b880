from collections.abc import Callable

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, diag, dot, entrywise, inv, ones, total
from exercises.mml.ch06.ex11_total_expectation import VALUES, conditional_means, total_expectation
from exercises.mml.ch06.tables import TABLES


@conditional_means.derivation
def derive_means(proof: Proof, P: Sym, xs: Sym) -> Sym:
    p_y = proof.define("p_y", P * ones(P.cols))
    conditionals = proof.define("p(x|y)", inv(diag(p_y)) * P)
    means = proof.define("means", entrywise(lambda moment, p: moment / p, P * xs, p_y))
    proof.claim("∑ x p(x | y), for each y", conditionals * xs, means)
    proof.step("p(y) does not depend on x, so divide after summing", means)
    return means


@conditional_means.solution
def row_means(P: Array, xs: Array) -> Array:
    return np.asarray(P @ xs / P.sum(axis=1))


@conditional_means.slip
def joint_for_conditional(P: Array, xs: Array) -> Array:
    """You weigh the values by joint probabilities. Do the weights in a row sum to 1?"""
    return np.asarray(P @ xs)


@conditional_means.slip
def columns_normalised(P: Array, xs: Array) -> Array:
    """You weigh the values by p(y | x). Which variable is given?"""
    return np.asarray(P / P.sum(axis=0) @ xs)


@total_expectation.derivation
def derive_total(proof: Proof, given: Callable[..., Sym], p_y: Sym, cond_means: Sym) -> Sym:
    P, xs = given("P", TABLES), given("xs", VALUES)
    conditionals = proof.define("p(x|y)", inv(diag(p_y)) * P)
    proof.assume("the definition of a conditional mean", conditionals * xs, cond_means)
    mean = proof.define("mean", dot(p_y, cond_means))

    proof.claim("∑ x p(x) = ∑ p(y) E[x | y]", dot(P.T * ones(P.rows), xs), mean)
    proof.step("p(x) is a sum over y; exchange the two sums", total(P * xs))
    proof.step("the product rule: p(x, y) = p(y) p(x | y)", dot(p_y, conditionals * xs))
    proof.step("the inner sum is the conditional mean", mean)
    return mean


@total_expectation.solution
def weighted_mean(p_y: Array, cond_means: Array) -> float:
    return float(p_y @ cond_means)


@total_expectation.slip
def unweighted(p_y: Array, cond_means: Array) -> float:
    """You count each value of y equally, but they are not equally likely."""
    return float(cond_means.mean())


@total_expectation.slip
def averaged_twice(p_y: Array, cond_means: Array) -> float:
    """You divide by Ny as well. The probabilities sum to 1 already."""
    return float(np.mean(p_y * cond_means))
