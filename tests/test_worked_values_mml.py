"""MML chapter 6 and the mixtures, against the book's numbers and against plain simulation."""

import numpy as np
import pytest
from bundled import part_named, passes, solve_on_arrays
from scipy import integrate, stats

TABLE = [[0.01, 0.02, 0.03, 0.1, 0.1], [0.05, 0.1, 0.05, 0.07, 0.2], [0.1, 0.05, 0.03, 0.05, 0.04]]
MIXTURE = ([0.4, 0.6], [[10, 2], [0, 0]], [[[1, 0], [0, 1]], [[8.4, 2], [2, 1.7]]])
IN_X, IN_Y = ([0.4, 0.6], [10, 0], [1, 8.4]), ([0.4, 0.6], [2, 0], [1, 1.7])
THREE_FAMILIES = ([0.5, 0.3, 0.2], 1.0, 2.0, 1.5, 3.0, 0.7)


def test_the_table():
    p_x, p_y = solve_on_arrays("marginals", TABLE)
    assert p_x == pytest.approx([0.16, 0.17, 0.11, 0.22, 0.34])
    assert p_y == pytest.approx([0.26, 0.47, 0.27])
    assert solve_on_arrays("conditional_x", TABLE, 0) == pytest.approx(
        np.array([1, 2, 3, 10, 10]) / 26
    )
    assert solve_on_arrays("conditional_y", TABLE, 2) == pytest.approx(np.array([3, 5, 3]) / 11)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("mixture_mean", MIXTURE, [4, 0.8]),
        ("mixture_modes_1d", IN_X, [0, 9.998395]),
        ("mixture_modes_1d", IN_Y, [1.330801]),
        ("mixture_median_1d", IN_X, 2.803854),
        ("mixture_median_1d", IN_Y, 0.868645),
        ("mixture_mode_2d", MIXTURE, [9.998548, 2.000357]),
    ],
)
def test_the_mixture(name, arguments, expected):
    assert solve_on_arrays(name, *arguments) == pytest.approx(expected, abs=1e-6)


def test_the_mixtures_marginal():
    assert solve_on_arrays("mixture_marginal", *MIXTURE, 1)(1) == pytest.approx(0.233594, abs=1e-6)


def test_the_beta_posterior_has_mass_1_and_the_shifted_normaliser_does_not():
    part, flips = part_named("beta_posterior_pdf"), np.array([1, 0, 1, 1, 0])
    slip = next(s for s in part.slips if s.name == "exponents_in_the_normaliser")
    assert solve_on_arrays("beta_posterior", flips, 2, 2) == (5, 4)
    assert integrate.quad(part.solve, 0, 1, (flips, 2, 2))[0] == pytest.approx(1)
    assert integrate.quad(slip.function, 0, 1, (flips, 2, 2))[0] == pytest.approx(3 / 14)


def test_the_mango():
    assert solve_on_arrays("bag_posterior", [0.6, 0.4], [[4, 2], [4, 4]], 0) == pytest.approx(
        [2 / 3, 1 / 3]
    )


def test_another_natural_form_of_the_beta_passes():
    def of_x(x):
        return 1 / (x * (1 - x)), np.log(1 - x), np.log(x)

    def of_shapes(a, b):
        return b, a, np.log(integrate.quad(lambda _: 1, 0, 1, weight="alg", wvar=(a - 1, b - 1))[0])

    assert passes("beta_family", lambda: (of_x, of_shapes))


def test_a_variable_through_its_own_cdf_is_uniform():
    law = stats.gamma(2.5)
    for y in (0.01, 0.4, 0.99):
        assert solve_on_arrays(
            "transformed_density", y, law.pdf, law.ppf, law.pdf
        ) == pytest.approx(1)


def test_inverse_cdf_draws_pass_kolmogorov_smirnov():
    law = stats.gamma(2.5)
    draws = solve_on_arrays("sample_by_inverse_cdf", law.ppf, 20_000, np.random.default_rng(0))
    assert stats.kstest(draws, law.cdf).pvalue > 1e-6


def test_three_families_have_mass_1():
    def density(x):
        return solve_on_arrays("three_family_density", x, *THREE_FAMILIES)

    halves = [integrate.quad(density, *half)[0] for half in ((-np.inf, 0), (0, np.inf))]
    assert sum(halves) == pytest.approx(1)


def test_responsibilities_are_the_shares_of_draws_that_land_nearby():
    rng, n = np.random.default_rng(0), 1_000_000
    z = rng.choice(3, n, p=THREE_FAMILIES[0])
    x = np.choose(z, [rng.normal(1, 2**0.5, n), rng.exponential(1 / 1.5, n), rng.gamma(3, 0.7, n)])
    nearby = z[np.abs(x - 1.2) < 0.05]
    shares = solve_on_arrays("three_family_responsibilities", 1.2, *THREE_FAMILIES)
    assert np.bincount(nearby) / len(nearby) == pytest.approx(shares, abs=3 / len(nearby) ** 0.5)


def test_a_plain_loop_passes_as_a_mixture_sampler():
    def loop(n, alpha, means, covs, rng):
        z = [int(np.searchsorted(np.cumsum(alpha), rng.random())) for _ in range(n)]
        roots = np.linalg.cholesky(covs)
        return z, [means[k] + roots[k] @ rng.normal(size=len(means[k])) for k in z]

    assert passes("sample_gaussian_mixture", loop)


@pytest.mark.parametrize(
    "distort",
    [
        lambda means, covs: (means, np.linalg.inv(covs)),
        lambda means, covs: (means + np.sqrt(np.einsum("kii->ki", covs)) / 5, covs),
        lambda means, covs: (means, covs * np.eye(means.shape[1])),
    ],
    ids=["precision for covariance", "a fifth of a deviation off", "no correlations"],
)
def test_a_distorted_mixture_sampler_fails(distort):
    def sampler(n, alpha, means, covs, rng):
        return solve_on_arrays("sample_gaussian_mixture", n, alpha, *distort(means, covs), rng)

    assert not passes("sample_gaussian_mixture", sampler)


def test_the_error_of_a_kernel_estimate_is_that_of_simulated_data_sets():
    x, N, h = np.array([0.5, -1.0]), 5, 0.6
    estimate = part_named("kde_density").solve
    data_sets = np.random.default_rng(0).normal(size=(10_000, N, 2))
    errors = np.array([estimate(x, X, h) for X in data_sets]) - stats.norm.pdf(x).prod()
    bias, variance = solve_on_arrays("kde_bias_variance", x, N, h)
    assert errors.mean() == pytest.approx(bias, abs=5 * stats.sem(errors))
    assert errors.var() == pytest.approx(variance, abs=5 * stats.sem((errors - bias) ** 2))


def test_each_dimension_more_than_triples_the_data_that_a_kernel_estimate_needs():
    points_needed = part_named("kde_points_needed").solve

    def fewest(D):
        counts = [points_needed(D, h, 0.1) for h in np.arange(0.1, 1.2, 0.005)]
        # Past some bandwidth the bias alone exceeds the goal, and the count turns negative.
        return min(count for count in counts if count > 0)

    assert (np.diff(np.log([fewest(D) for D in range(1, 11)])) > np.log(3)).all()
