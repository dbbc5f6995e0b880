"""The self-consistent expected precision.

The N numbers in x are drawn independently from N(μ, 1/τ). The prior is

    μ | τ ~ N(μ₀, 1/(λ₀τ)),        τ ~ Gam(a₀, b₀)    [10.21–10.23],

where Gam(τ | a, b) ∝ τ^(a−1) e^(−bτ). In code, prior is the tuple (mu0, lam0, a0, b0). Approximate
the posterior by q(μ) q(τ). With one factor fixed, the logarithm of the best other factor is the
mean of ln p(x, μ, τ) under the fixed one, plus a constant [10.9].

Each factor depends on the other. Solve for the point at which neither update changes anything, and
find E[τ] under q(τ) there, in closed form. The book does so for μ₀ = λ₀ = a₀ = b₀ = 0, which stands
for the limit of ever broader priors [10.31–10.33]. Do it for any prior.

Erratum: Early printings have an error in [10.29]. It spreads to [10.31], to [10.33] and to the
remark on bias that follows.
"""

from checker.model import Array, part
from exercises.prml.ch10.univariate_gaussian import Hyperparameters, Model, Prior, Sample

BROAD = (0.0, 0.0, 0.0, 0.0)


@part
def expected_precision(x: Sample, prior: Prior) -> float:
    """Return E[τ] at the fixed point.

    prior may be all zeros, and then x holds at least two distinct values.
    """


expected_precision.case("the book's all-zero prior", x=[1, 2, 4, 5, 8], prior=BROAD)
expected_precision.case("two points and the all-zero prior", x=[-0.5, 0.25], prior=BROAD)


@expected_precision.verifier
def by_iterating(x: Array, prior: Hyperparameters) -> float:
    a, b = Model(x, prior).settled_q_tau()
    return a / b
