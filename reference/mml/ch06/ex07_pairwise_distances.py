from collections.abc import Callable

from checker.model import vectors
from checker.proof import Proof, Sym, ones, square, total, trace
from exercises.mml.ch06.ex07_pairwise_distances import COUNT, mean_pairwise_square


@mean_pairwise_square.derivation
def derive(proof: Proof, given: Callable[..., Sym], n: Sym, sum_x: Sym, sum_x2: Sym) -> Sym:
    x = given("x", vectors(COUNT))
    proof.assume("the first running sum", total(x), sum_x)
    proof.assume("the second running sum", square(x), sum_x2)
    gaps = proof.define("gaps", x * ones(n).T - ones(n) * x.T)
    mean = proof.define("mean", 2 * (sum_x2 / n - (sum_x / n) ** 2))

    proof.claim("the mean square of the table of x_i − x_j", trace(gaps.T * gaps) / n**2, mean)
    expanded = (2 * n * square(x) - 2 * total(x) ** 2) / n**2
    proof.step("expand: x_i² and x_j² each come n times, and ∑∑ x_i x_j factorises", expanded)
    proof.step("this is twice the variance of the numbers", mean)
    return mean


@mean_pairwise_square.solution
def solve(n: int, sum_x: float, sum_x2: float) -> float:
    return 2 * (sum_x2 / n - (sum_x / n) ** 2)


@mean_pairwise_square.slip
def plain_variance(n: int, sum_x: float, sum_x2: float) -> float:
    """That is the mean squared distance from the centre. In a pair, both ends vary."""
    return solve(n, sum_x, sum_x2) / 2


@mean_pairwise_square.slip
def distinct_pairs_only(n: int, sum_x: float, sum_x2: float) -> float:
    """You divide by n − 1, as if the pairs with i = j did not count."""
    return solve(n, sum_x, sum_x2) * n / max(n - 1, 1)


@mean_pairwise_square.slip
def one_index_for_two(n: int, sum_x: float, sum_x2: float) -> float:
    """Your result does not depend on sum_x. In the cross term, i and j run separately."""
    return 2 * (sum_x2 / n - sum_x2 / n**2)
