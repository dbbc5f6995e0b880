"""The variational mixture of Gaussians [10.37–10.59]: its description and its inputs."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    Inputs,
    Scale,
    covariances,
    data,
    distributions,
    matrices,
    positives,
    rounded,
    vectors,
)

_PARAGRAPHS = {
    "model": """\
A mixture has K Gaussian components in D dimensions. Each of N points x_n has a one-hot label
z_n, with p(z_nk = 1) = π_k, and a point of component k follows N(μ_k, Λ_k⁻¹). Indices start at
0 and logarithms are natural. Arrays keep every axis, also when N, K or D is 1.""",
    "prior": """\
The prior is

    p(π, μ, Λ) = Dir(π | α0, …, α0) ∏_k N(μ_k | m0, (β0 Λ_k)⁻¹) W(Λ_k | W0, ν0).

In code, prior = (alpha0, beta0, m0, W0, nu0): m0 has shape (D,), W0 has shape (D, D), and the
rest are numbers.""",
    "post": """\
The posterior of the parameters is approximated by

    q(π, μ, Λ) = Dir(π | α) ∏_k N(μ_k | m_k, (β_k Λ_k)⁻¹) W(Λ_k | W_k, ν_k).

In code, post = (alpha, beta, m, W, nu), of shapes (K,), (K,), (K, D), (K, D, D) and (K,).""",
    "labels": """\
Under q the labels are independent of each other and of the parameters. r has shape (N, K), and
r[n, k] = r_nk = q(z_nk = 1), so its rows sum to 1.""",
    "dirichlet": """\
The Dirichlet density is Dir(π | α) = C(α) ∏_k π_k^(α_k − 1), with C(α) = Γ(∑ α_k) / ∏ Γ(α_k).""",
    "wishart": """\
The Wishart density, for positive definite W and any real ν > D − 1, is

    W(Λ | W, ν) = B(W, ν) |Λ|^((ν − D − 1)/2) exp(−½ Tr(W⁻¹Λ)),
    1 / B(W, ν) = |W|^(ν/2) 2^(νD/2) 3.14159…^(D(D − 1)/4) ∏_(i=0…D−1) Γ((ν − i)/2).""",
    "moments": """\
With ψ the digamma function, you may use that under Dir(π | α) and W(Λ | W, ν)

    E[ln π_k] = ψ(α_k) − ψ(∑_j α_j),    E[Λ] = νW,
    E[ln |Λ|] = ∑_(i=0…D−1) ψ((ν − i)/2) + D ln 2 + ln |W|.""",
}


def with_model(statement: str | None) -> str:
    """The statement, with each paragraph that it names in braces written out."""
    return str(statement).format_map(_PARAGRAPHS)


N, D, K = Dim("N", max=6), Dim("D", max=3), Dim("K", max=4)
UNIT = Scale()

type PriorTuple = tuple[float, float, Array, Array, float]
type PostTuple = tuple[Array, Array, Array, Array, Array]


class GaussWishart(NamedTuple):
    """N(μ | m, (βΛ)⁻¹) W(Λ | W, ν)."""

    beta: float
    m: Array
    W: Array
    nu: float


def component_prior(prior: PriorTuple) -> GaussWishart:
    return GaussWishart(*prior[1:])


def components(post: PostTuple) -> list[GaussWishart]:
    return [GaussWishart(*fields) for fields in zip(*post[1:], strict=True)]


def gauss_wishart(draw: Draw, spare_degrees: Inputs) -> GaussWishart:
    """ν is D − 1 plus `spare_degrees`. E[Λ] is low enough for the components to overlap."""
    nu = rounded(draw(D) - 1 + draw(spare_degrees))
    W = draw(covariances(D, scale=1 / (draw(UNIT) * np.sqrt(2 * nu))))
    return GaussWishart(draw(positives(0.3, 6.0)), draw(vectors(D, -1.5, 1.5, scale=UNIT)), W, nu)


def priors(spare_degrees: Inputs) -> Inputs:
    def sample(draw: Draw) -> Any:
        return draw(positives(0.3, 4.0)), *gauss_wishart(draw, spare_degrees)

    return data("tuple (alpha0, beta0, m0, W0, nu0)", sample)


def posts(spare_degrees: Inputs) -> Inputs:
    def sample(draw: Draw) -> Any:
        factors = [gauss_wishart(draw, spare_degrees) for _ in range(draw(K))]
        return draw(vectors(K, 0.6, 5.0)), *map(np.array, zip(*factors, strict=True))

    return data("tuple (alpha, beta, m, W, nu)", sample)


# With few degrees, Λ is often singular to rounding, which a derivation's grid cannot bear.
MANY_DEGREES, FEW_DEGREES = positives(3.5, 9.0), positives(0.4, 0.9)

Prior = Annotated[PriorTuple, priors(positives(1.3, 6.0))]
Post = Annotated[PostTuple, posts(MANY_DEGREES)]
Points = Annotated[Array, matrices(N, D, scale=UNIT)]
Point = Annotated[Array, vectors(D, scale=UNIT)]
Responsibilities = Annotated[Array, distributions(N, K)]

WITH_AN_EMPTY_COMPONENT = [[0.3, 0, 0.7], [1, 0, 0], [0.55, 0, 0.45], [0.1, 0, 0.9]]
