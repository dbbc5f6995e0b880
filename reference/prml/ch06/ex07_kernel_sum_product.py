import numpy as np

from checker.proof import Proof, Sym, dot, flatten, stack, trace
from exercises.prml.ch06.ex07_kernel_sum_product import (
    FeatureMap,
    product_features,
    sum_features,
)


def _two_points(proof: Proof) -> tuple[Sym, Sym]:
    return proof.vector("x", proof.size("D")), proof.vector("x′", proof.size("D"))


@sum_features.derivation
def derive_sum(proof: Proof, phi1: Sym, phi2: Sym) -> Sym:
    x, y = _two_points(proof)
    phi = proof.define_function("phi", lambda x: stack(phi1(x), phi2(x)))
    kernel = dot(phi1(x), phi1(y)) + dot(phi2(x), phi2(y))
    proof.claim("stacking the features adds the kernels", dot(phi(x), phi(y)), kernel)
    proof.step("write out phi", dot(stack(phi1(x), phi2(x)), stack(phi1(y), phi2(y))))
    proof.step("split the sum over the entries into its two blocks", kernel)
    return phi


@sum_features.solution
def concatenated(phi1: FeatureMap, phi2: FeatureMap) -> FeatureMap:
    return lambda x: np.concatenate([phi1(x), phi2(x)])


@sum_features.slip
def features_added(phi1: FeatureMap, phi2: FeatureMap) -> FeatureMap:
    """Adding the two feature vectors brings in the cross terms phi1(x)ᵀphi2(x′). How can the two
    sets of features be kept from meeting?"""
    return lambda x: phi1(x) + phi2(x)


@sum_features.slip
def map_of_the_product(phi1: FeatureMap, phi2: FeatureMap) -> FeatureMap:
    """Your map gives the product of the kernels, not their sum."""
    return all_pairs(phi1, phi2)


@product_features.derivation
def derive_product(proof: Proof, phi1: Sym, phi2: Sym) -> Sym:
    x, y = _two_points(proof)
    phi = proof.define_function("phi", lambda x: flatten(phi1(x) * phi2(x).T))
    kernel = dot(phi1(x), phi1(y)) * dot(phi2(x), phi2(y))
    proof.claim("all products of features multiply the kernels", dot(phi(x), phi(y)), kernel)
    proof.step("∑ᵢⱼ UᵢⱼVᵢⱼ = tr(UᵀV)", trace(phi2(x) * phi1(x).T * phi1(y) * phi2(y).T))
    proof.step(
        "take out the scalar in the middle", dot(phi1(x), phi1(y)) * trace(phi2(x) * phi2(y).T)
    )
    proof.step("the trace of an outer product is the inner product", kernel)
    return phi


@product_features.solution
def all_pairs(phi1: FeatureMap, phi2: FeatureMap) -> FeatureMap:
    return lambda x: np.outer(phi1(x), phi2(x)).ravel()


@product_features.slip
def features_multiplied(phi1: FeatureMap, phi2: FeatureMap) -> FeatureMap:
    """Multiplying entry by entry keeps only some of the terms. Write k1·k2 as a product of two
    sums, and count the terms when you multiply it out."""
    return lambda x: phi1(x) * phi2(x)


@product_features.slip
def map_of_the_sum(phi1: FeatureMap, phi2: FeatureMap) -> FeatureMap:
    """Your map gives the sum of the kernels, not their product."""
    return concatenated(phi1, phi2)
