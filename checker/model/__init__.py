"""What an exercise is made of. An exercise file imports all that it declares from here."""

from checker.model.answers import DensityValue, Matrix, Samples, Vector, called_at
from checker.model.contest import Examples, Split, contest
from checker.model.draws import Dim, Draw, Inputs, Scale, rounded
from checker.model.inputs import (
    choices,
    covariances,
    data,
    distributions,
    feature_maps,
    formula,
    formulas,
    generators,
    indices,
    integers,
    matrices,
    positives,
    probabilities,
    reals,
    sizes,
    stacked,
    vectors,
)
from checker.model.part import Part, part
from checker.numeric.arrays import Array
from checker.numeric.comparison import Tolerance
from checker.runtime.functions import Oracle

__all__ = [
    "Array",
    "DensityValue",
    "Dim",
    "Draw",
    "Examples",
    "Inputs",
    "Matrix",
    "Oracle",
    "Part",
    "Samples",
    "Scale",
    "Split",
    "Tolerance",
    "Vector",
    "called_at",
    "choices",
    "contest",
    "covariances",
    "data",
    "distributions",
    "feature_maps",
    "formula",
    "formulas",
    "generators",
    "indices",
    "integers",
    "matrices",
    "part",
    "positives",
    "probabilities",
    "reals",
    "rounded",
    "sizes",
    "stacked",
    "vectors",
]
