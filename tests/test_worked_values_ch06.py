"""Worked values for PRML chapter 6, written down apart from the solutions."""

import numpy as np
import pytest
from bundled import part_named


def six_decimals(value):
    return pytest.approx(value, abs=5e-7)


def test_a_bernoulli_has_the_familiar_score_and_information_in_its_logit():
    mean = 0.2
    information = np.array([[1 / (mean * (1 - mean))]])
    g, F = part_named("reparametrise").solve(np.array([1 / mean]), information, information)
    assert (g.item(), F.item()) == pytest.approx((1 - mean, mean * (1 - mean)))


@pytest.mark.parametrize(
    ("name", "value"), [("input_noise_regression", -19 / 30), ("input_error_regression", -25 / 26)]
)
def test_skewed_noise_tells_added_noise_from_measurement_error(name, value):
    def density(xi):
        return np.array([0.05, 0.1, 0.4, 0.3, 0.15])[xi + 2]

    X, t = np.array([0, 1, 3]), np.array([1, -2, 0.5])
    assert part_named(name).solve(1, X, t, density) == pytest.approx(value)


@pytest.fixture(scope="module")
def classifier():
    """(a_hat, t, C, dC) for four points, where θ is the kernel's inverse squared width."""
    x, t = np.array([-1, 0, 0.5, 2]), np.array([1, 1, 0, 1])
    exponents = -(np.subtract.outer(x, x) ** 2) / 2
    C, a_hat = 4 * np.exp(exponents) + 0.1 * np.eye(4), np.zeros(4)
    for _ in range(20):
        a_hat = part_named("newton_step").solve(a_hat, t, C)
    return a_hat, t, C, 4 * exponents * np.exp(exponents)


def test_the_mode(classifier):
    assert classifier[0] == six_decimals([1.217143, 0.508083, -0.015145, 0.821468])


def test_the_evidence(classifier):
    assert part_named("laplace_log_evidence").solve(*classifier[:3]) == six_decimals(-3.266903)


@pytest.mark.parametrize(("name", "value"), [("explicit_grad", 0.128366), ("total_grad", 0.171484)])
def test_the_gradient(classifier, name, value):
    assert part_named(name).solve(*classifier) == six_decimals(value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("printed_trace_in_total", 0.169119),
        ("printed_movement_in_total", 0.166844),
        ("printed_trace_and_movement", 0.164479),
    ],
)
def test_the_gradient_by_the_misprinted_formulas(classifier, name, value):
    slip = next(slip for slip in part_named("total_grad").slips if slip.name == name)
    assert slip.function(*classifier) == six_decimals(value)
