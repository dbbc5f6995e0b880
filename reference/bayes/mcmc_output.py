from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import Any

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, Dim, reals, vectors
from checker.proof import Proof, Sym, dot, integral, normal, ones, square, total
from exercises.bayes.mcmc_output import (
    Interval,
    effective_sample_size,
    equal_tailed_interval,
    highest_density_interval,
    split_rhat,
)

HALVES, LENGTH = Dim("m"), Dim("n")


def split(chains: Array) -> Array:
    n = chains.shape[1] // 2
    return np.concatenate([chains[:, :n], chains[:, -n:]])


def variances(halves: Array) -> tuple[float, float]:
    """W and V."""
    n, within = halves.shape[1], halves.var(axis=1, ddof=1).mean()
    return within, (n - 1) / n * within + halves.mean(axis=1).var(ddof=1)


def _sample_variance(values: Sym) -> Sym:
    return square(values - total(values) / values.rows * ones(values.rows)) / (values.rows - 1)


@split_rhat.derivation
def derive_rhat(proof: Proof, given: Sym) -> Sym:
    h = given("h", vectors(LENGTH), lambda chains: split(chains)[0])
    n, mu = h.rows, proof.scalar("μ")
    parts = (n - 1) / n * _sample_variance(h) + (total(h) / n - mu) ** 2
    proof.claim(
        "why V has two terms: a half's mean square about the true mean μ",
        square(h - mu * ones(n)) / n,
        parts,
    )
    proof.step("measure from the half's own mean, and the cross term vanishes", parts)

    means = given("means", vectors(HALVES), lambda chains: split(chains).mean(axis=1))
    spreads = given("variances", vectors(HALVES), lambda chains: split(chains).var(axis=1, ddof=1))
    W = proof.define("W", total(spreads) / spreads.rows)
    between = proof.define("B", _sample_variance(means))
    rhat = proof.define("R", sp.sqrt(1 - 1 / n + between / W))
    V = (n - 1) / n * W + between
    proof.claim("R² scales W up to V", rhat**2 * W, V)
    proof.step("multiply out", V)
    return rhat


def _rhat_of(halves: Array) -> float:
    within, pooled = variances(halves)
    return float(np.sqrt(pooled / within))


@split_rhat.solution
def rhat(chains: Array) -> float:
    return _rhat_of(split(chains))


@split_rhat.slip
def ratio_of_variances(chains: Array) -> float:
    """That compares variances. R-hat compares standard deviations."""
    return rhat(chains) ** 2


@split_rhat.slip
def halves_interleaved(chains: Array) -> float:
    """You split into even and odd draws, which drift together. Split into early and late ones."""
    n = chains.shape[1] // 2
    return _rhat_of(np.concatenate([chains[:, : 2 * n : 2], chains[:, 1::2]]))


@split_rhat.slip
def divisors_too_large(chains: Array) -> float:
    """Check the divisors of your variances: numpy's default is the number of values."""
    halves = split(chains)
    return float(np.sqrt(1 - 1 / halves.shape[1] + halves.mean(1).var() / halves.var(1).mean()))


@effective_sample_size.derivation
def derive_size(proof: Proof, given: Sym, implements: Sym) -> None:
    n = proof.size("draws")
    x, C = proof.vector("x", n), proof.covariance("C", n)
    all_covariances = dot(ones(n), C * ones(n))
    variance_of_mean = integral((total(x) / n) ** 2 * normal(x, 0, C), x)
    proof.claim(
        "the variance of a mean sums all covariances. In a long stationary chain each row of C "
        "sums to τ times the variance, where τ is the sum of ρ over the lags of both signs",
        variance_of_mean,
        all_covariances / n**2,
    )
    proof.step("the second moment of a linear function", all_covariances / n**2)

    phi, k = given("phi", reals()), proof.integer("k", positive=True)
    pair = (1 + phi) * phi ** (2 * k)
    proof.lemma("an AR(1) chain has ρ(t) = φᵗ, so P(k) is", phi ** (2 * k) + phi ** (2 * k + 1))
    proof.step("factor: the pairs are positive and fall by φ², so Geyer's rule keeps them", pair)
    time = proof.define("τ", (1 + phi) / (1 - phi))
    pairs = (time + 1) / 2
    proof.claim(
        "their sum, (τ + 1)/2, is P(0) and φ² times itself", 1 + phi + phi**2 * pairs, pairs
    )
    proof.step("substitute τ", 1 / (1 - phi))
    proof.step("compare with τ", pairs)
    implements(time, lambda phi: autocorrelation_time(phi ** np.arange(400)))


def autocorrelations(halves: Array) -> Array:
    n, (within, pooled) = halves.shape[1], variances(halves)
    # Padding to 2n keeps the transform from wrapping round.
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * n)
    covariances = np.fft.irfft(np.abs(spectrum) ** 2).mean(axis=0)[1:n] / n
    return np.append(1.0, 1 - (within - covariances) / pooled)


def autocorrelation_time(rho: Array, monotone: Callable[..., Any] = np.minimum.accumulate) -> float:
    pairs = rho[: (len(rho) - 3) // 2 * 2].reshape(-1, 2).sum(axis=1)
    kept = pairs[np.logical_and.accumulate(pairs > 0)]
    return float(2 * monotone(kept).sum() - 1 + max(rho[2 * len(kept)], 0))


def _size_for(time: float, halves: Array) -> float:
    return float(halves.size / max(time, 1 / np.log10(halves.size)))


@effective_sample_size.solution
def effective_size(chains: Array) -> float:
    halves = split(chains)
    return _size_for(autocorrelation_time(autocorrelations(halves)), halves)


@effective_sample_size.slip
def lags_of_one_sign(chains: Array) -> float:
    """Your τ counts each lag once. A draw is correlated with those before it and those after."""
    halves = split(chains)
    return _size_for((autocorrelation_time(autocorrelations(halves)) + 1) / 2, halves)


@effective_sample_size.slip
def pairs_may_rise(chains: Array) -> float:
    """You sum the pairs as they are. One that rises above an earlier one is noise: cap it."""
    halves = split(chains)
    return _size_for(autocorrelation_time(autocorrelations(halves), np.asarray), halves)


@effective_sample_size.slip
def capped_at_the_count(chains: Array) -> float:
    """You cap the result at the number of draws, but negative correlation can beat independence."""
    return min(effective_size(chains), split(chains).size)


def _small_samples() -> Iterator[tuple[Array, float]]:
    """Five or seven of eight unevenly spaced values, out of order, with each of three masses."""
    values = [17.0, 1.0, 44.0, 9.0, 0.0, 34.0, 4.0, 22.0]
    for count, mass in product((5, 7), (0.3, 0.5, 0.9)):
        for sample in combinations(values, count):
            yield np.array(sample), mass


@equal_tailed_interval.derivation
def derive_tails(proof: Proof, solution: Callable[..., Interval]) -> None:
    def leaves_equal_tails(instance: tuple[Array, float]) -> bool:
        draws, mass = instance
        low, high = np.interp(solution(draws, mass), np.sort(draws), np.linspace(0, 1, len(draws)))
        return bool(np.isclose(high - low, mass) and np.isclose(low, 1 - high))

    proof.exhaust(
        "on each small sample, the quantiles (1 − mass)/2 and (1 + mass)/2 of the interpolated "
        "distribution have that mass between them, and equal tails outside",
        _small_samples(),
        leaves_equal_tails,
    )


@equal_tailed_interval.solution
def central(draws: Array, mass: float) -> Interval:
    return Interval(*np.quantile(draws, [(1 - mass) / 2, (1 + mass) / 2]))


@equal_tailed_interval.slip
def whole_remainder_in_each_tail(draws: Array, mass: float) -> Interval:
    """Each of your tails holds 1 − mass. The two must share that."""
    return Interval(*np.quantile(draws, [1 - mass, mass]))


@equal_tailed_interval.slip
def gaussian_interval(draws: Array, mass: float) -> Interval:
    """Your interval is symmetric about the mean, which suits only a symmetric posterior."""
    reach = scipy.special.ndtri((1 + mass) / 2) * draws.std()
    return Interval(draws.mean() - reach, draws.mean() + reach)


@highest_density_interval.derivation
def derive_shortest(proof: Proof, solution: Callable[..., Interval]) -> None:
    def holds_enough(instance: tuple[Array, float], low: float, high: float) -> bool:
        draws, mass = instance
        return bool(np.sum((low <= draws) & (draws <= high)) > mass * len(draws))

    def is_shortest(instance: tuple[Array, float]) -> bool:
        low, high = solution(*instance)
        rivals = combinations(np.sort(instance[0]), 2)
        return all(b - a >= high - low for a, b in rivals if holds_enough(instance, a, b))

    proof.exhaust(
        "on each small sample, a run of ⌊mass·S⌋ + 1 sorted draws holds enough",
        _small_samples(),
        lambda instance: holds_enough(instance, *solution(*instance)),
    )
    proof.exhaust(
        "any interval shrinks until its ends are draws, and none of those beats the shortest run",
        _small_samples(),
        is_shortest,
    )


def _shortest_run(draws: Array, steps: int) -> Interval:
    ordered = np.sort(draws)
    first = np.argmin(ordered[steps:] - ordered[:-steps])
    return Interval(ordered[first], ordered[first + steps])


@highest_density_interval.solution
def shortest(draws: Array, mass: float) -> Interval:
    return _shortest_run(draws, int(mass * len(draws)))


@highest_density_interval.slip
def equal_tails(draws: Array, mass: float) -> Interval:
    """That interval has equal tails. For a skewed posterior another one is shorter."""
    return central(draws, mass)


@highest_density_interval.slip
def one_draw_short(draws: Array, mass: float) -> Interval:
    """Count the draws in your interval: it holds one too few."""
    return _shortest_run(draws, int(mass * len(draws)) - 1)
