"""Numerical tools with which a verifier works from the definitions alone."""

from checker.numeric.comparison import (
    Estimate,
    Mismatch,
    Tolerance,
    expect,
    expect_at_least,
    expect_close,
)
from checker.numeric.densities import log_normal
from checker.numeric.differences import gradient, hessian
from checker.numeric.domains import (
    anywhere,
    in_unit_interval,
    on_simplex,
    positive,
    positive_definite,
)
from checker.numeric.inference import (
    expect_constant,
    expect_maximiser,
    expect_mean_field,
    expect_rising_bound,
    expect_same_up_to_relabelling,
    expect_unit_mass,
)
from checker.numeric.integration import integrate
from checker.numeric.laws import under_dirichlet, under_gamma, under_gaussian, under_wishart
from checker.numeric.matrices import expect_psd, expect_same_gram, gram
from checker.numeric.monte_carlo import WeightedSample, importance_sample, sample_mean
from checker.numeric.optimisation import maximise, maximiser, minimise
from checker.numeric.quadrature import quadrature
from checker.numeric.sampling import Deviation, Target
from checker.numeric.weighted import WeightedPoints

__all__ = [
    "Deviation",
    "Estimate",
    "Mismatch",
    "Target",
    "Tolerance",
    "WeightedPoints",
    "WeightedSample",
    "anywhere",
    "expect",
    "expect_at_least",
    "expect_close",
    "expect_constant",
    "expect_maximiser",
    "expect_mean_field",
    "expect_psd",
    "expect_rising_bound",
    "expect_same_gram",
    "expect_same_up_to_relabelling",
    "expect_unit_mass",
    "gradient",
    "gram",
    "hessian",
    "importance_sample",
    "in_unit_interval",
    "integrate",
    "log_normal",
    "maximise",
    "maximiser",
    "minimise",
    "on_simplex",
    "positive",
    "positive_definite",
    "quadrature",
    "sample_mean",
    "under_dirichlet",
    "under_gamma",
    "under_gaussian",
    "under_wishart",
]
