"""The stable codes. docs/diagnoses.md says what each means."""

from enum import StrEnum
from typing import NamedTuple


class Code(StrEnum):
    SIGNATURE = "signature"
    NO_RETURN = "no_return"
    OUTPUTS_SWAPPED = "outputs_swapped"
    CONSTANT_RESULT = "constant_result"
    SIGN = "sign"
    SOME_SIGNS = "some_signs"
    COMPLEMENT = "complement"
    TRANSPOSE = "transpose"
    ORDER = "order"
    INVERSE = "inverse"
    LOG = "log"
    EXP = "exp"
    SQUARE = "square"
    ROOT = "root"
    POWER = "power"
    NOT_NORMALISED = "not_normalised"
    FACTOR = "factor"
    SIZE_FACTOR = "size_factor"
    INPUT_FACTOR = "input_factor"
    VARYING_FACTOR = "varying_factor"
    OFFSET = "offset"
    SIZE_OFFSET = "size_offset"
    INPUT_OFFSET = "input_offset"
    VARYING_OFFSET = "varying_offset"
    FACTOR_AND_OFFSET = "factor_and_offset"
    DENOMINATOR = "denominator"
    NOT_SUMMED = "not_summed"
    SUMMED = "summed"
    SHAPE = "shape"
    SOME_ENTRIES = "some_entries"
    IMPOSSIBLE_VALUE = "impossible_value"
    IMPRECISE = "imprecise"
    MEMBERS = "members"
    ONE_SIDED = "one_sided"
    ONE_DIMENSION = "one_dimension"
    DIAGONAL_ONLY = "diagonal_only"
    COMMUTING_ONLY = "commuting_only"
    EQUAL_SIZES = "equal_sizes"
    SOME_SIZES = "some_sizes"
    SOME_INPUTS = "some_inputs"
    IGNORED_INPUT = "ignored_input"
    RIGHT_WHEN_EASED = "right_when_eased"
    SOME_TERMS = "some_terms"
    UNDERFLOW = "underflow"
    EDGE_CASE = "edge_case"
    SHAPE_ERROR = "shape_error"
    DIRECTION = "direction"
    WRONG_OUTPUT = "wrong_output"


# These narrow the search, but name no mistake.
WEAK = (Code.SHAPE_ERROR, Code.DIRECTION, Code.WRONG_OUTPUT)


class Finding(NamedTuple):
    code: Code
    sentence: str
