"""The bundled course's parts and solutions, by name."""

import numpy as np

from checker.model.course import Library

LIBRARY = Library()


def part_named(name):
    return LIBRARY.by_part[name].solved_part(name)


def solution(name):
    return part_named(name).solve


def solve(name, *arguments):
    return solution(name)(*arguments)


def solve_on_arrays(name, *arguments):
    """Lists stand for arrays."""
    return solve(name, *(np.array(x, dtype=float) if isinstance(x, list) else x for x in arguments))
