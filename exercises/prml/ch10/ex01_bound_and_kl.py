"""The log evidence is the bound plus a KL divergence.

For data x, a hidden variable z and any density q(z), define

    L = ∫ q(z) ln[p(x, z) / q(z)] dz,        KL = ∫ q(z) ln[q(z) / p(z | x)] dz.

Show that ln p(x) = L + KL [10.2–10.4]. Then find both terms in closed form for the model

    z ~ N(0, v0),        x | z ~ N(z, s2),        q(z) = N(z | m_q, v_q).

All are numbers. v0, s2 and v_q are variances, and logarithms are natural.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Scale, part, positives, reals
from checker.numeric import log_normal, quadrature
from exercises.prml.units import variances

UNIT = Scale()


Place = Annotated[float, reals(scale=UNIT)]
Variance = Annotated[float, variances(positives(), UNIT)]


class Decomposition(NamedTuple):
    L: float
    KL: float


@part
def gaussian_bound_and_kl(
    x: Place, v0: Variance, s2: Variance, m_q: Place, v_q: Variance
) -> Decomposition:
    """Return (L, KL)."""


gaussian_bound_and_kl.case("a q that equals the prior", x=1.5, v0=2, s2=0.5, m_q=0, v_q=2)


@gaussian_bound_and_kl.verifier
def by_quadrature(x: float, v0: float, s2: float, m_q: float, v_q: float) -> Decomposition:
    def log_joint(z: Array) -> Array:
        return np.asarray(log_normal(z, 0.0, v0) + log_normal(x, z, s2))

    def log_q(z: Array) -> Array:
        return log_normal(z, m_q, v_q)

    log_evidence = quadrature(log_joint, 0.0, 3 * np.sqrt(v0)).log_mass
    q = quadrature(log_q, m_q, 3 * np.sqrt(v_q))
    return Decomposition(
        q.expect(lambda z: log_joint(z) - log_q(z)),
        q.expect(lambda z: log_q(z) - (log_joint(z) - log_evidence)),
    )
