"""The bundled course's parts and solutions, by name."""

import numpy as np

from checker.judging.judge import Judge
from checker.model.course import BUNDLED, Library
from checker.model.mounting import import_from_course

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


def passes(name, function):
    return Judge(LIBRARY.by_part[name], part_named(name), 0).judge_function(function).passed


def course_file(path):
    return import_from_course(BUNDLED, BUNDLED / path)
