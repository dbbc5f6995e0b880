"""Averages under the variational mixture's q, by quadrature, with no closed-form moment."""

from collections.abc import Callable

import numpy as np

from checker.model import Array
from checker.numeric import under_dirichlet, under_gamma
from exercises.prml.ch10.variational_mixture import GaussWishart, PostTuple, components
from exercises.prml.ch10.variational_mixture_densities import Parameters, log_likelihoods


def under_gauss_wishart(law: GaussWishart) -> tuple[Parameters, Array]:
    """Points and signed weights, which average the model's log densities exactly.

    (μ, Λ) is a function of independent χ² and normal variables, of which the rule moves one at a
    time. In a log density, each product of two of them holds a normal one, and so has mean 0.
    """
    degrees, normals = _variables_of(law)
    grids = [under_gamma(count / 2, 1 / 2) for count in degrees]
    rules = [(grid.points, grid.shares) for grid in grids]
    rules += [(np.array([-1.0, 1.0]), np.array([0.5, 0.5]))] * normals
    moved = np.repeat(np.arange(len(rules)), [len(nodes) for nodes, _ in rules])
    nodes, weights = map(np.concatenate, zip(*rules, strict=True))
    # The last row is the centre, where nothing is moved.
    variables = np.tile(np.append(degrees, np.zeros(normals)), (len(nodes) + 1, 1))
    variables[np.arange(len(nodes)), moved] = nodes
    return _bartlett(variables, law), np.append(weights, 1 - len(rules))


def sample_gauss_wishart(law: GaussWishart, count: int, rng: np.random.Generator) -> Parameters:
    degrees, normals = _variables_of(law)
    squares = rng.chisquare(degrees, (count, len(degrees)))
    return _bartlett(np.hstack([squares, rng.normal(size=(count, normals))]), law)


def average_weights(alpha: Array, of: Callable[[Array], Array] = np.asarray) -> Array:
    """The mean of a function of each π_k under Dir(α). The other components merge into one."""
    if len(alpha) == 1:
        return of(np.ones(1))
    pairs = (under_dirichlet([count, alpha.sum() - count]) for count in alpha)
    return np.array([pair.expect(of)[0] for pair in pairs])


def average_log_weights(alpha: Array) -> Array:
    return average_weights(alpha, np.log)


def average_log_likelihoods(X: Array, law: GaussWishart) -> Array:
    points, weights = under_gauss_wishart(law)
    return np.asarray(weights @ log_likelihoods(X, points))


def average_log_joints(X: Array, post: PostTuple) -> Array:
    """E[ln p(x_n, z_nk = 1 | π, μ, Λ)], with n down and k across."""
    columns = [average_log_likelihoods(X, law) for law in components(post)]
    return np.asarray(np.column_stack(columns) + average_log_weights(post[0]))


def _variables_of(law: GaussWishart) -> tuple[Array, int]:
    """The degrees of freedom of the χ² variables, and the number of normal ones."""
    size = len(law.m)
    return law.nu - np.arange(size), size * (size + 1) // 2


def _bartlett(variables: Array, law: GaussWishart) -> Parameters:
    size = len(law.m)
    factor = np.sqrt(variables[:, None, :size]) * np.eye(size)
    factor[:, *np.tril_indices(size, -1)] = variables[:, size:-size]
    root = np.linalg.cholesky(law.W) @ factor
    offsets = np.linalg.solve(root.swapaxes(1, 2), variables[:, -size:, None])[..., 0]
    return Parameters(law.m + offsets / np.sqrt(law.beta), root)
