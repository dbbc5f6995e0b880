"""Quadrature for densities on (0, 1), which may be unbounded at either end."""

from collections.abc import Callable

import numpy as np

from checker.model import Array
from checker.numeric import WeightedPoints


def on_unit_interval(log_density: Callable[[Array, Array], Array]) -> WeightedPoints:
    """`log_density` takes ln μ and ln(1 − μ), since μ itself rounds to 1 where mass remains."""
    # Even steps in the logit's arcsinh reach far into both ends, and stay fine in the middle.
    t, step = np.linspace(-6, 6, 2_401, retstep=True)
    log_mu, log_rest = -np.logaddexp(0, -np.sinh(t)), -np.logaddexp(0, np.sinh(t))
    log_widths = log_mu + log_rest + np.log(np.cosh(t) * step)
    return WeightedPoints(np.exp(log_mu), log_density(log_mu, log_rest) + log_widths)
