"""One step of the Kalman filter.

A hidden state in D dimensions moves, and is measured in E dimensions:

    x_(t+1) = A x_t + w,    w ~ N(0, Q),
    y_t = C x_t + v,        v ~ N(0, R).

N(m, S) is the Gaussian with mean m and covariance S. Each step has noises of its own, which are
independent of each other and of the first state. A and Q have shape (D, D), C has shape (E, D)
and R shape (E, E). A need not be symmetric or invertible.

In the first three parts, what is known so far is p(x_t | y_1, …, y_t) = N(mu, Sigma). Each part
asks for a Gaussian: return (mean, cov), a vector and a matrix. Any units may be used.
"""

from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Scale, covariances, matrices, part, sizes, vectors
from checker.numeric.pictures import gaussians
from exercises.mml.ch06.linear_gaussians import Gaussian, by_bayes_rule, moments, regressed, sources

D, E, STEPS = Dim("D", max=3), Dim("E", max=3), Dim("T", max=3)
UNIT = Scale()
State = Annotated[Array, vectors(D, scale=UNIT)]
StateCov = Annotated[Array, covariances(D, scale=UNIT)]
Dynamics = Annotated[Array, matrices(D, D, -1.2, 1.2)]
Sensor = Annotated[Array, matrices(E, D)]
SensorCov = Annotated[Array, covariances(E, scale=UNIT)]
Reading = Annotated[Array, vectors(E, scale=UNIT)]
Steps = Annotated[int, sizes(STEPS)]


@part
def kalman_predict(mu: State, Sigma: StateCov, A: Dynamics, Q: StateCov) -> Gaussian:
    """Return p(x_(t+1) | y_1, …, y_t)."""


@kalman_predict.verifier
def by_moving_the_state(mu: Array, Sigma: Array, A: Array, Q: Array) -> Gaussian:
    x, w = sources(mu, Sigma, Q)
    return moments(x @ A.T + w)


kalman_predict.picture(gaussians("x", "mean", "cov"))


@part
def kalman_joint(
    mu: State, Sigma: StateCov, A: Dynamics, Q: StateCov, C: Sensor, R: SensorCov
) -> Gaussian:
    """Return p(x_(t+1), y_(t+1) | y_1, …, y_t), over a vector of length D + E with x first."""


def _one_step(mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array) -> list[Array]:
    x, w, v = sources(mu, Sigma, Q, R)
    moved = x @ A.T + w
    return [moved, moved @ C.T + v]


@kalman_joint.verifier
def by_simulating_a_step(
    mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array
) -> Gaussian:
    return moments(*_one_step(mu, Sigma, A, Q, C, R))


kalman_joint.picture(gaussians("(x, y)", "mean", "cov"))


@part
def kalman_update(
    mu: State, Sigma: StateCov, A: Dynamics, Q: StateCov, C: Sensor, R: SensorCov, y: Reading
) -> Gaussian:
    """Return p(x_(t+1) | y_1, …, y_(t+1)), where y is the measured value of y_(t+1).

    mu and Sigma still describe x_t.
    """


@kalman_update.verifier
def by_regression(
    mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array, y: Array
) -> Gaussian:
    states, readings = _one_step(mu, Sigma, A, Q, C, R)
    return regressed(states, readings, y)


@kalman_update.verifier(when=lambda mu: len(mu) <= 2)
def by_quadrature(
    mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array, y: Array
) -> Gaussian:
    return by_bayes_rule(by_moving_the_state(mu, Sigma, A, Q), C, R, y)


kalman_update.picture(gaussians("x", "mean", "cov"))


@part
def trajectory_joint(mu0: State, Sigma0: StateCov, A: Dynamics, Q: StateCov, T: Steps) -> Gaussian:
    """Return p(x_0, x_1, …, x_T) if x_0 ~ N(mu0, Sigma0) and nothing is measured.

    The states stand one after another in a vector of length (T + 1)·D, with x_0 first. T ≥ 1.
    """


@trajectory_joint.verifier
def by_simulating_paths(mu0: Array, Sigma0: Array, A: Array, Q: Array, T: int) -> Gaussian:
    start, *noises = sources(mu0, Sigma0, *[Q] * T)
    path = [start]
    for w in noises:
        path.append(path[-1] @ A.T + w)
    return moments(*path)


trajectory_joint.picture(gaussians("x", "mean", "cov"))


for each in (kalman_predict, kalman_joint, kalman_update, trajectory_joint):
    each.case("a singular A", A=np.array([[0.5, 1.0], [0.0, 0.0]]))
