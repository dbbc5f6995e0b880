import numpy as np

from checker.proof import Proof, Sym
from exercises.prml.ch06.ex07_kernel_sum_product import product_features, sum_features
from exercises.prml.ch06.kernels import FeatureMap
from reference.prml.ch06.kernels import derive_product_map, derive_stacked_map


@sum_features.derivation
def derive_sum(proof: Proof, phi1: Sym, phi2: Sym) -> Sym:
    return derive_stacked_map(proof, phi1, phi2)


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
    return derive_product_map(proof, phi1, phi2)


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
