"""A generic solver, with which verifiers solve support vector machines from their definitions."""

from typing import NamedTuple

import numpy as np
import scipy

from checker.model import Array

_ACTIVE = 1e-5
_ROUNDING = 1e-9


class Optimum(NamedTuple):
    x: Array
    multipliers: Array
    value: float


def minimise_quadratic(H: Array, g: Array, A: Array, low: Array, equalities: int = 0) -> Optimum:
    """Minimise ½xᵀHx + gᵀx subject to Ax ≥ low, with equality in the first rows."""

    def objective(x: Array) -> tuple[float, Array]:
        return float(x @ H @ x / 2 + g @ x), H @ x + g

    is_equality = np.arange(len(A)) < equalities
    constraints = [
        scipy.optimize.LinearConstraint(A[rows], low[rows], high)
        for rows, high in ((is_equality, low[is_equality]), (~is_equality, np.inf))
        if rows.any()
    ]
    options = {"ftol": 1e-13, "maxiter": 500}
    rough = scipy.optimize.minimize(
        objective, 0 * g, jac=True, method="SLSQP", constraints=constraints, options=options
    ).x

    # SLSQP finds the active constraints. Solving on those gives full precision and multipliers.
    is_active = is_equality | (A @ rough - low < _ACTIVE)
    active = A[is_active]
    system = np.block([[H, -active.T], [active, np.zeros((len(active), len(active)))]])
    solution = np.linalg.solve(system, np.r_[-g, low[is_active]])
    x, multipliers = solution[: len(g)], np.zeros(len(A))
    multipliers[is_active] = solution[len(g) :]
    if min((A @ x - low).min(), multipliers[~is_equality].min()) < -_ROUNDING:
        raise ValueError("the optimiser missed the active constraints")
    return Optimum(x, multipliers, objective(x)[0])
