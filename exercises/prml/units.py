"""Inputs that carry the square of a case's unit of length."""

from checker.model import Inputs, Scale, rounded


def variances(values: Inputs, unit: Scale) -> Inputs:
    return values.drawn_by(lambda draw: rounded(draw(values) * draw(unit) ** 2))


def precisions(values: Inputs, unit: Scale) -> Inputs:
    return values.drawn_by(lambda draw: rounded(draw(values) / draw(unit) ** 2))
