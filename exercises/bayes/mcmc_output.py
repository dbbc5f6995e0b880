"""Reading MCMC output.

chains has shape (C, L): C ≥ 1 chains of L ≥ 20 successive draws of one quantity, none constant.
Both diagnostics first split each chain into its first n and its last n draws, with n = ⌊L / 2⌋, so
an odd L loses its middle draw. That exposes a chain that drifts. Of these m = 2C halves, let

    W = the mean of their m sample variances, each with the divisor n − 1,
    V = (n − 1) / n · W + the sample variance of their m means, with the divisor m − 1.

W and V both estimate the posterior's variance, but they part when the halves disagree. No ranks
are taken. There may be 80,000 draws in all.

For the intervals, draws has shape (S,) and is not sorted, and 0 < mass < 1.
"""

from itertools import combinations
from statistics import NormalDist
from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Draw, Scale, data, part, probabilities, reals
from checker.numeric import Estimate
from checker.numeric.pictures import Picture, plot, series

UNIT = Scale()
_MEMORY = 300  # steps, after which no correlation that is used here leaves a trace
_LONG = 10_000


def autoregressive(rng: np.random.Generator, phi: float, count: int, length: int) -> Array:
    """Stationary AR(1) chains of standard Gaussians, whose autocorrelation at lag t is φᵗ."""
    noise = rng.normal(size=(count, length + _MEMORY - 1)) * np.sqrt(1 - phi**2)
    return np.array([np.convolve(row, phi ** np.arange(_MEMORY), "valid") for row in noise])


def _true_time(phi: float) -> float:
    """The autocorrelations summed over all lags, of both signs."""
    return float(np.sum(phi ** np.abs(np.arange(-_MEMORY, _MEMORY))))


def short_run(draw: Draw) -> dict[str, Any]:
    """In turn: chains that mix, that sit apart, that drift, and that overshoot at every step."""
    kind, count, length = draw.number % 4, 1 + draw.number % 3, int(draw.rng.integers(20, 120))
    phi = draw(reals(-0.9, -0.3) if kind == 3 else reals(0.1, 0.9))
    chains = autoregressive(draw.rng, phi, count, length) + draw(reals(-5, 5))
    chains += (kind == 1) * 2 * np.arange(count)[:, None] + (kind == 2) * np.linspace(0, 3, length)
    return {"chains": np.round(chains, 4) * draw(UNIT), "phi": phi}


def _long_run(phi: float) -> Any:
    return lambda draw: {"chains": autoregressive(draw.rng, phi, 20, 4_000), "phi": phi}


Chains = Annotated[Array, data("array of shape (C, L)").taken_from(short_run, "chains")]


def _halves(chains: Array) -> list[Array]:
    n = chains.shape[1] // 2
    return [half for chain in chains for half in (chain[:n], chain[::-1][:n][::-1])]


@part
def split_rhat(chains: Chains) -> float:
    """Return split R-hat: the factor by which the standard deviation from V exceeds that from W."""


@split_rhat.verifier
def by_analysis_of_variance(chains: Array) -> float:
    halves = _halves(chains)
    return float(np.sqrt(1 + (scipy.stats.f_oneway(*halves).statistic - 1) / len(halves[0])))


@split_rhat.verifier(when=lambda chains: chains.size > _LONG)
def by_known_spread_of_the_means(chains: Array, phi: float) -> Estimate:
    # The mean of a half has the variance τ/n, which the halves estimate with a χ² error.
    m, n, time = 2 * len(chains), chains.shape[1] // 2, _true_time(phi)
    return Estimate(np.sqrt(1 + (time - 1) / n), time / (2 * n) * np.sqrt(2 / (m - 1)))


@part
def effective_sample_size(chains: Chains) -> float:
    """Return m·n / τ, the number of independent draws that would estimate the mean as well.

    A half h with the mean h̄ has the autocovariance ∑ (h[i] − h̄)(h[i + t] − h̄) / n at lag t, summed
    over i = 0, …, n − 1 − t. Let c(t) be its average over the halves. The autocorrelations are
    ρ(0) = 1 and, for t ≥ 1, ρ(t) = 1 − (W − c(t)) / V.

    Far lags are mostly noise, so Geyer's rule sums pairs P(k) = ρ(2k) + ρ(2k + 1), k = 0, 1, ….
    Let J be the first k with P(k) ≤ 0, or ⌊(n − 3) / 2⌋ if no earlier k has that. Then

        τ = −1 + 2 ∑ min(P(0), …, P(k)) + max(ρ(2J), 0),      summed over k = 0, …, J − 1.

    Finally, raise τ to 1 / log₁₀(m·n) if it is below that. The result may exceed m·n.
    """


for _part in (split_rhat, effective_sample_size):
    _part.case("a long run with correlation 0.3", short_run=_long_run(0.3))
    _part.case("a long run with correlation 0.5", short_run=_long_run(0.5))


@effective_sample_size.verifier
def lag_by_lag(chains: Array) -> float:
    halves = np.array(_halves(chains))
    (m, n), centred = halves.shape, halves - halves.mean(axis=1, keepdims=True)
    within = np.sum(centred**2) / (m * (n - 1))
    pooled = np.mean(centred**2) + np.cov(halves.mean(axis=1))

    def rho(t: int) -> Any:
        return (
            1 - (within - np.sum(centred[:, t:] * centred[:, :-t]) / (m * n)) / pooled if t else 1
        )

    time, lowest, t = -1.0, np.inf, 0
    while t + 4 < n and (pair := rho(t) + rho(t + 1)) > 0:
        lowest = min(lowest, pair)
        time, t = time + 2 * lowest, t + 2
    return float(m * n / max(time + max(rho(t), 0), 1 / np.log10(m * n)))


@effective_sample_size.verifier(when=lambda chains: chains.size > _LONG)
def by_known_autocorrelation(chains: Array, phi: float) -> Estimate:
    # Madras and Sokal's error for a sum over a window of lags, which ends where φᵗ meets the noise.
    size, window = chains.size / _true_time(phi), np.log(chains.size**-0.5) / np.log(phi) + 2
    return Estimate(size, size * np.sqrt(2 * (2 * window + 1) / chains.size))


def _skewed_draws(draw: Draw) -> Any:
    # With these counts, mass·S is never near a whole number, where rounding would move its floor.
    count = 10 * (draw.number % 5) + int(draw.rng.choice([7, 9, 11, 13]))
    return (draw.rng.gamma(2.0, size=count) * (-1) ** draw.number + draw(reals())) * draw(UNIT)


Sample = Annotated[Array, data("array of shape (S,)", _skewed_draws)]
Mass = Annotated[float, probabilities().drawn_by(lambda d: d.rng.choice([0.5, 0.8, 0.9, 0.95]))]


class Interval(NamedTuple):
    low: float
    high: float


@part
def equal_tailed_interval(draws: Sample, mass: Mass) -> Interval:
    """Return (low, high), the credible interval of that mass which leaves equal tails outside.

    The j-th smallest draw, counting from 0, is the quantile j / (S − 1). Between two draws,
    interpolate linearly.
    """


equal_tailed_interval.case(
    "a long run with correlation 0.5",
    draws=data("", lambda draw: autoregressive(draw.rng, 0.5, 1, 20_001)[0]),
    mass=0.9,
)


@equal_tailed_interval.verifier
def by_inverting_the_distribution(draws: Array, mass: float) -> Interval:
    knots, levels = np.sort(draws), np.linspace(0, 1, len(draws))

    def where(excess: Any) -> float:
        return float(
            scipy.optimize.brentq(
                lambda x: excess(np.interp(x, knots, levels)), knots[0], knots[-1], xtol=1e-20
            )
        )

    return Interval(where(lambda p: 2 * p + mass - 1), where(lambda p: 2 * (1 - p) + mass - 1))


@equal_tailed_interval.verifier(when=lambda draws: draws.size > _LONG)
def by_known_quantiles(draws: Array, mass: float) -> tuple[Estimate, Estimate]:
    # No function of a Gaussian AR(1) chain is more correlated than the chain itself.
    end = NormalDist().inv_cdf(below := (1 + mass) / 2)
    error = np.sqrt(below * (1 - below) * _true_time(0.5) / len(draws)) / NormalDist().pdf(end)
    return Estimate(-end, error), Estimate(end, error)


@part
def highest_density_interval(draws: Sample, mass: Mass) -> Interval:
    """Return (low, high), the shortest interval that holds more than mass·S of the draws.

    Its ends count as inside. No two intervals tie, and mass·S is not a whole number.
    """


@highest_density_interval.verifier
def by_trying_all_intervals(draws: Array, mass: float) -> Interval:
    ends = np.sort([*combinations(draws, 2)])
    held = ((ends[:, :1] <= draws) & (draws <= ends[:, 1:])).sum(axis=1)
    return Interval(*min(ends[held > mass * len(draws)].tolist(), key=lambda e: e[1] - e[0]))


@equal_tailed_interval.picture
@highest_density_interval.picture
def over_the_draws(draws: Array, answer: Interval, expected: Interval) -> Picture | None:
    """Each end of an interval is an upright line through the draws' distribution function."""
    shown = np.unique(np.linspace(0, len(draws) - 1, 100).astype(int))
    drawn = [
        series("the draws", "given", "points", np.sort(draws)[shown], (shown + 1) / len(draws))
    ]
    drawn += [series("expected", "expected", "curve", [end, end], [0, 1]) for end in expected]
    drawn += [series("yours", "yours", "curve", [end, end], [0, 1]) for end in answer]
    return plot(
        "The ends of your interval, among the draws", ("value", "share of draws up to it"), drawn
    )
