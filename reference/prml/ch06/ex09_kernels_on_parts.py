import numpy as np

from checker.model import matrices
from checker.proof import Proof, Sym
from exercises.prml.ch06.ex09_kernels_on_parts import (
    DA,
    DB,
    D,
    split_product_features,
    split_sum_features,
)
from exercises.prml.ch06.kernels import FeatureMap as Map
from reference.prml.ch06.kernels import SymbolicMap, derive_product_map, derive_stacked_map


def _maps_of_x(given: Sym, phi_a: Sym, phi_b: Sym) -> tuple[SymbolicMap, SymbolicMap]:
    """S_a and S_b are the rows of the identity that pick out the two parts."""
    S_a, S_b = given("S_a", matrices(DA, D)), given("S_b", matrices(DB, D))
    return (lambda x: phi_a(S_a * x)), (lambda x: phi_b(S_b * x))


@split_sum_features.derivation
def derive_sum(proof: Proof, given: Sym, phi_a: Sym, phi_b: Sym) -> Sym:
    return derive_stacked_map(proof, *_maps_of_x(given, phi_a, phi_b))


@split_sum_features.solution
def concatenated(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    return lambda x: np.concatenate([phi_a(x[idx_a]), phi_b(x[idx_b])])


@split_sum_features.slip
def sum_on_all_of_x(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    """You pass the whole of x to both maps. Each should see its own part only."""
    return lambda x: np.concatenate([phi_a(x), phi_b(x)])


@split_sum_features.slip
def sum_on_the_rest(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    """You take x_b to be whatever x_a leaves over. The parts may overlap, and may leave gaps."""
    return lambda x: np.concatenate([phi_a(x[idx_a]), phi_b(np.delete(x, idx_a))])


@split_sum_features.slip
def first_part_twice(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    """You evaluate both maps at x_a."""
    return concatenated(phi_a, idx_a, phi_b, idx_a)


@split_sum_features.slip
def features_added(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    """Adding the two feature vectors brings in cross terms between the parts. How can the two sets
    of features be kept from meeting?"""
    return lambda x: phi_a(x[idx_a]) + phi_b(x[idx_b])


@split_product_features.derivation
def derive_product(proof: Proof, given: Sym, phi_a: Sym, phi_b: Sym) -> Sym:
    return derive_product_map(proof, *_maps_of_x(given, phi_a, phi_b))


@split_product_features.solution
def all_pairs(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    return lambda x: np.outer(phi_a(x[idx_a]), phi_b(x[idx_b])).ravel()


@split_product_features.slip
def product_on_all_of_x(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    """You pass the whole of x to both maps. Each should see its own part only."""
    return lambda x: np.outer(phi_a(x), phi_b(x)).ravel()


@split_product_features.slip
def product_on_the_rest(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    """You take x_b to be whatever x_a leaves over. The parts may overlap, and may leave gaps."""
    return lambda x: np.outer(phi_a(x[idx_a]), phi_b(np.delete(x, idx_a))).ravel()


@split_product_features.slip
def features_multiplied(phi_a: Map, idx_a: list[int], phi_b: Map, idx_b: list[int]) -> Map:
    """Multiplying entry by entry keeps only some of the terms. Write k_a·k_b as a product of two
    sums, and count the terms when you multiply it out."""
    return lambda x: phi_a(x[idx_a]) * phi_b(x[idx_b])
