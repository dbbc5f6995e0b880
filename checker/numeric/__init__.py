"""Numerical tools with which a verifier works from the definitions alone."""

from checker.numeric.comparison import Estimate, Mismatch, Tolerance, expect, expect_close
from checker.numeric.densities import log_normal
from checker.numeric.differences import gradient, hessian
from checker.numeric.integration import integrate
from checker.numeric.matrices import expect_psd, gram
from checker.numeric.monte_carlo import importance_sample, sample_mean
from checker.numeric.optimisation import maximise, minimise
from checker.numeric.quadrature import quadrature

__all__ = [
    "Estimate",
    "Mismatch",
    "Tolerance",
    "expect",
    "expect_close",
    "expect_psd",
    "gradient",
    "gram",
    "hessian",
    "importance_sample",
    "integrate",
    "log_normal",
    "maximise",
    "minimise",
    "quadrature",
    "sample_mean",
]
