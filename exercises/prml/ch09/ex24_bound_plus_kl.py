"""The log likelihood, the bound and the divergence.

For data X, a discrete latent variable Z and any distribution q(Z), define

    L = ∑_Z q(Z) ln[p(X, Z) / q(Z)] [9.71],    KL = −∑_Z q(Z) ln[p(Z | X) / q(Z)] [9.72],

where a state with q(Z) = 0 adds nothing. Find how L and KL are tied to ln p(X) [9.70].

Arrays have one entry for each state of Z, and logarithms are natural. q may hold zeros. Where
q is 0, p(X, Z) may be 0 too; elsewhere it is positive, though perhaps very small.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import (
    Array,
    Dim,
    Draw,
    Tolerance,
    distributions,
    part,
    positives,
    reals,
    vectors,
)

STATES = Dim("S", min=2, max=6)
Distribution = Annotated[Array, distributions(STATES)]
Joint = Annotated[Array, vectors(STATES, 1e-3, 0.15).described("non-negative array of shape (S,)")]


class BoundAndGap(NamedTuple):
    L: float
    # At q = posterior it is 0 but for rounding, and so has no scale of its own.
    KL: Annotated[float, Tolerance(absolute=1e-10)]


@part
def bound_and_kl(q: Distribution, joint: Joint) -> BoundAndGap:
    """Return (L, KL), where joint[s] = p(X, Z = s)."""


bound_and_kl.case("one where q is the posterior", q=[0.2, 0.3, 0.5], joint=[0.02, 0.03, 0.05])
bound_and_kl.case("one with zeros", q=[0.4, 0, 0.6, 0], joint=[0.02, 0.07, 0.01, 0])
bound_and_kl.case("a very small likelihood", joint=[1e-200, 3e-201, 5e-200])


@bound_and_kl.verifier
def by_entropies(q: Array, joint: Array) -> BoundAndGap:
    L = scipy.special.xlogy(q, joint).sum() + scipy.stats.entropy(q)
    return BoundAndGap(L, scipy.stats.entropy(q, joint / joint.sum()))


def hidden_joint(draw: Draw) -> dict[str, Any]:
    q, joint = draw["q"], draw["posterior"] * draw(positives(1e-6, 0.3))
    return {"joint": joint, "L": -scipy.special.rel_entr(q, joint).sum()}


@part
def log_evidence_from_bound(
    q: Distribution,
    posterior: Distribution,
    L: Annotated[float, reals().taken_from(hidden_joint, "L")],
) -> float:
    """Return ln p(X), given posterior[s] = p(Z = s | X) and the value of L for this q."""


log_evidence_from_bound.case("one where q is the posterior", q=[0.3, 0.7], posterior=[0.3, 0.7])
log_evidence_from_bound.case("one with zeros", q=[0.4, 0, 0.6, 0], posterior=[0.2, 0.7, 0.1, 0])


@log_evidence_from_bound.verifier
def by_the_sum_rule(joint: Array) -> float:
    return float(np.log(joint.sum()))
