from collections.abc import Callable, Sequence

import numpy as np
import sympy as sp

from checker.model import Array, positives, vectors
from checker.proof import Proof, Sym, square
from exercises.mix.kmeans import HardStep, N, SoftStep, hard_em_step, soft_kmeans_step
from reference.prml.ch09.mixtures import hardened, weighted_means
from reference.prml.ch09.prototypes import (
    derive_soft_assignments,
    soft_assignments,
    squared_distances,
)
from reference.probabilities import normalised


def _derive_mean(proof: Proof, X: Sym, shares: Sequence[Sym], k: int) -> Sym:
    m, pairs = proof.vector("m", X[0].rows), [*zip(shares, X, strict=True)]
    mean = proof.define(
        f"new_mean_{k}", sp.MatAdd(*(share * x for share, x in pairs)) / sum(shares)
    )

    def cost(centre: Sym) -> Sym:
        return sum(share * square(x - centre) for share, x in pairs)

    least = cost(mean) + sum(shares) * square(m - mean)
    proof.claim(f"M step: the cost of a mean m is least at new_mean_{k}", cost(m), least)
    proof.step("expand about the weighted mean, where the cross terms cancel", least)
    return mean


@soft_kmeans_step.derivation(N=3, K=2)
def derive_soft(proof: Proof, X: Sym, alpha: Sym, means: Sym, variance: Sym) -> tuple[Sym, Sym]:
    gamma = derive_soft_assignments(proof, X, alpha, means, variance)
    return gamma, [_derive_mean(proof, X, [row[k] for row in gamma], k) for k in range(2)]


@soft_kmeans_step.solution
def soft_step(X: Array, alpha: Array, means: Array, variance: float) -> SoftStep:
    gamma = soft_assignments(X, alpha, means, variance)
    return SoftStep(gamma, weighted_means(X, gamma))


@soft_kmeans_step.slip
def exponentials_underflow(X: Array, alpha: Array, means: Array, variance: float) -> SoftStep:
    """At a tiny variance every exponential rounds to 0. Compare the exponents first."""
    gamma = normalised(alpha * np.exp(-squared_distances(X, means) / (2 * variance)), axis=-1)
    return SoftStep(gamma, weighted_means(X, gamma))


@soft_kmeans_step.slip
def weights_left_out(X: Array, alpha: Array, means: Array, variance: float) -> SoftStep:
    """You leave out alpha. At a positive variance it still counts."""
    return soft_step(X, np.ones_like(alpha), means, variance)


@soft_kmeans_step.slip
def divided_by_all_points(X: Array, alpha: Array, means: Array, variance: float) -> SoftStep:
    """You divide each weighted sum by N. How many points does a component account for?"""
    gamma = soft_step(X, alpha, means, variance).gamma
    return SoftStep(gamma, gamma.T @ X / len(X))


@hard_em_step.derivation(N=3, K=2)
def derive_hard(
    proof: Proof, given: Callable[..., Sym], X: Sym, alpha: Sym, means: Sym
) -> tuple[Sym, Sym]:
    v, labels = proof.scalar("v", positive=True), []
    gaps = given("gap", vectors(N), value=lambda X, means: squared_distances(X, means) @ [1, -1])
    for n, (x, gap) in enumerate(zip(X, gaps, strict=True)):
        proof.assume("how much closer mean 1 is", gap, square(x - means[0]) - square(x - means[1]))
        lead = given(f"lead_{n}", positives(), value=_size_of_gap(n))
        labels.append(proof.define(f"label_{n}", sp.Piecewise((1, gap > 0), (0, True))))
        for side, signed in ((gap > 0, lead), (gap <= 0, -lead)):
            with proof.case(side):
                share = alpha[1] / (alpha[1] + alpha[0] * sp.exp(-signed / (2 * v)))
                title = f"the limit of γ_{n}1, where lead_{n} is the size of the gap"
                proof.claim(title, sp.Limit(share, v, 0), labels[n])
                proof.step("the exponential overwhelms the weights", labels[n])
    memberships = ([1 - label for label in labels], labels)
    return labels, [_derive_mean(proof, X, memberships[k], k) for k in range(2)]


def _size_of_gap(n: int) -> Callable[[Array, Array], float]:
    return lambda X, means: float(np.ptp(squared_distances(X, means)[n]))


def _step_by(scores: Array, X: Array) -> HardStep:
    return HardStep(scores.argmax(axis=1), weighted_means(X, hardened(scores)))


@hard_em_step.solution
def hard_step(X: Array, alpha: Array, means: Array) -> HardStep:
    return _step_by(-squared_distances(X, means), X)


@hard_em_step.slip
def weights_still_count(X: Array, alpha: Array, means: Array) -> HardStep:
    """Your labels depend on alpha. Which term of ln gamma grows as the variance shrinks?"""
    return _step_by(np.log(alpha) - squared_distances(X, means) / 2, X)


@hard_em_step.slip
def means_not_moved(X: Array, alpha: Array, means: Array) -> HardStep:
    """You return the old means. The M step has a limit too."""
    return hard_step(X, alpha, means)._replace(new_means=means)
