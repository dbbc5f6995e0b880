"""The symbols that stand for a part's inputs in its derivation, and their values in a case."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from checker.errors import CourseError
from checker.model.draws import Dim, Inputs
from checker.proof.notation import Sym
from checker.proof.proof import Proof, applied

_MAX_NAMED_ENTRIES = 200


def symbol_for(proof: Proof, name: str, inputs: Inputs, fixed: Mapping[str, int]) -> Sym:
    """A scalar or a matrix of symbolic size, except along axes whose size is `fixed`.

    With every axis fixed, it is a matrix of scalars. Otherwise a fixed first axis makes a list.
    """
    sizes = [_size(proof, dim, fixed) for dim in inputs.shape]
    is_fixed = [isinstance(size, int) for size in sizes]
    if inputs.kind == "size":
        return sizes[0]
    if inputs.kind == "function":
        return lambda *arguments: _application(proof, name, arguments, sizes)
    if inputs.kind == "integer":
        return proof.integer(name)
    if not sizes:
        return proof.scalar(name, positive=inputs.kind == "positive")
    if all(is_fixed) and len(sizes) <= 2:
        return _entries(proof, name, inputs, sizes)
    if is_fixed[0]:
        row = replace(inputs, shape=inputs.shape[1:])
        return [symbol_for(proof, f"{name}[{n}]", row, fixed) for n in range(sizes[0])]
    if len(sizes) > 2:
        raise CourseError(f"{name} has more than two axes, so the derivation must fix its first.")
    if inputs.kind == "covariance":
        return proof.covariance(name, sizes[0])
    return proof.matrix(name, *[*sizes, 1][:2])


def values_by_name(inputs: Mapping[str, Any]) -> dict[str, Any]:
    """The inputs, and their rows and entries under the names that `symbol_for` gives them."""
    values = dict(inputs)
    for name, value in inputs.items():
        if isinstance(value, np.ndarray) and value.size <= _MAX_NAMED_ENTRIES:
            for axes in range(1, value.ndim + 1):
                values |= {_entry(name, at): value[at] for at in np.ndindex(value.shape[:axes])}
    return values


def _size(proof: Proof, dim: Dim | int, fixed: Mapping[str, int]) -> Sym:
    if isinstance(dim, int):
        return dim
    return fixed[dim.name] if dim.name in fixed else proof.size(dim.name)


def _entry(name: str, index: tuple[int, ...]) -> str:
    return name + "".join(f"[{position}]" for position in index)


def _entries(proof: Proof, name: str, inputs: Inputs, sizes: list[int]) -> Sym:
    entries = np.empty(sizes, dtype=object)
    for index in np.ndindex(*sizes):
        at = tuple(sorted(index)) if inputs.kind == "covariance" else index
        on_diagonal = inputs.kind == "covariance" and at[0] == at[1]
        entries[index] = proof.scalar(_entry(name, at), inputs.kind == "positive" or on_diagonal)
    return sp.ImmutableMatrix(entries)


def _application(proof: Proof, name: str, arguments: tuple[Sym, ...], sizes: list[Sym]) -> Sym:
    label = applied(name, arguments)
    symbol = proof.matrix(label, *[*sizes, 1][:2]) if sizes else proof.scalar(label)
    proof.scope.applications[symbol] = (name, arguments)
    return symbol
