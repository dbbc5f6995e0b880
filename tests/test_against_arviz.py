"""The summaries of bayes-mcmc-output, held against ArviZ and against AR(1) theory."""

import warnings

import numpy as np
import pytest
from bundled import solution
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal, stats

with warnings.catch_warnings(action="ignore", category=FutureWarning):
    import arviz as az

seeded = settings(max_examples=60, derandomize=True, deadline=None)
masses = st.floats(0.3, 0.99)


def autoregressive(phi, count, length, seed=0):
    noise = np.random.default_rng(seed).normal(size=(count, length + 1_000))
    return signal.lfilter([np.sqrt(1 - phi**2)], [1, -phi], noise)[:, 1_000:]


@st.composite
def runs(draw, fewest=1):
    count, length = draw(st.integers(fewest, 5)), draw(st.integers(20, 600))
    chains = autoregressive(draw(st.floats(-0.95, 0.98)), count, length, draw(st.integers(0, 999)))
    chains += draw(st.sampled_from([0, 0.3, 3])) * np.arange(count)[:, None]
    return np.exp(chains / 2) if draw(st.booleans()) else chains


@seeded
@given(runs())
def test_effective_sample_size(chains):
    expected = az.ess(chains, method="mean")
    assert solution("effective_sample_size")(chains) == pytest.approx(expected, rel=1e-9)


@seeded
@given(runs(fewest=2))
def test_split_rhat(chains):
    assert solution("split_rhat")(chains) == pytest.approx(az.rhat(chains, method="split"))


@seeded
@given(runs(), masses)
def test_highest_density_interval(chains, mass):
    expected = az.hdi(chains.ravel(), prob=mass)
    assert solution("highest_density_interval")(chains.ravel(), mass) == tuple(expected)


@seeded
@given(runs(), masses)
def test_equal_tailed_interval(chains, mass):
    # ArviZ has no function for this interval, but its data sets give quantiles over all chains.
    posterior = az.convert_to_dataset(chains)["x"]
    expected = posterior.quantile([(1 - mass) / 2, (1 + mass) / 2]).to_numpy()
    assert solution("equal_tailed_interval")(chains.ravel(), mass) == pytest.approx(expected)


@pytest.mark.parametrize("phi", [-0.5, 0.0, 0.5, 0.9])
def test_long_chains_have_the_known_summaries(phi):
    chains = autoregressive(phi, count=8, length=100_000)
    known_size = chains.size * (1 - phi) / (1 + phi)
    assert solution("effective_sample_size")(chains) == pytest.approx(known_size, rel=0.08)
    assert solution("split_rhat")(chains) == pytest.approx(1, abs=1e-3)
    for name in ("equal_tailed_interval", "highest_density_interval"):
        interval = solution(name)(chains.ravel(), 0.9)
        assert interval == pytest.approx(stats.norm.interval(0.9), abs=0.06)


def test_chains_that_sit_apart_have_the_known_rhat():
    offsets = np.array([[0.0], [1.0]])
    known = np.sqrt(1 + np.var([0, 0, 1, 1], ddof=1))
    chains = autoregressive(0.5, count=2, length=100_000) + offsets
    assert solution("split_rhat")(chains) == pytest.approx(known, abs=0.01)
