from collections.abc import Callable
from dataclasses import replace

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch10.ex09_expected_precision import expected_precision
from exercises.prml.ch10.univariate_gaussian import Hyperparameters
from reference.prml.ch10.univariate_gaussian import Posterior


@expected_precision.derivation
def derive(proof: Proof, given: Callable[..., Sym], x: Sym) -> Sym:
    model = Posterior.of_sample(proof, given, x)
    E_tau = model.derive_fixed_point()

    broad = replace(model, mu0=0, lam0=0, a0=0, b0=0)
    N, s2 = model.N, model.s2
    a_N, b_N = broad.q_tau(*broad.q_mu(1 / s2))
    proof.claim("with the all-zero prior, 1/E[τ] = s2 is fixed [10.33, corrected]", b_N / a_N, s2)
    proof.step("the data give N·s2 and q(μ) one more s2", sp.Mul(N * s2 + s2, 1 / (N + 1)))
    proof.step("a_N counts N + 1 halves too", s2)
    return E_tau


def _with_count(count: int, x: Array, prior: Hyperparameters) -> float:
    mu0, lam0, a0, b0 = prior
    squares = len(x) * (x.var() + lam0 * (x.mean() - mu0) ** 2 / (lam0 + len(x)))
    return float((a0 + count / 2) / (b0 + squares / 2))


@expected_precision.solution
def solve(x: Array, prior: Hyperparameters) -> float:
    return _with_count(len(x), x, prior)


@expected_precision.slip
def printed_shape(x: Array, prior: Hyperparameters) -> float:
    """You follow [10.29] as printed, which leads to the printed [10.33], and the book is wrong at
    both. Count every density whose normalising constant depends on τ."""
    return _with_count(len(x) - 1, x, prior)


@expected_precision.slip
def printed_unbiased_variance(x: Array, prior: Hyperparameters) -> float:
    """You follow [10.33] as printed, and the book is wrong there: its divisor comes from the error
    in [10.29]. That equation also holds only for the all-zero prior."""
    return float((len(x) - 1) / np.sum((x - x.mean()) ** 2))


@expected_precision.slip
def mean_plugged_in(x: Array, prior: Hyperparameters) -> float:
    """You leave the variance of q(μ) out of b_N. It depends on E[τ], which is why there is an
    equation to solve."""
    return _with_count(len(x) + 1, x, prior)


@expected_precision.slip
def variance_for_precision(x: Array, prior: Hyperparameters) -> float:
    """You return 1/E[τ], a variance. Return E[τ] itself."""
    return 1 / solve(x, prior)


@expected_precision.slip
def prior_ignored(x: Array, prior: Hyperparameters) -> float:
    """That is right for the all-zero prior only. Keep the prior's terms as you solve."""
    return float(1 / x.var())
