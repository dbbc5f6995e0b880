"""Values as a student reads them in feedback."""

import re
from typing import Any

import numpy as np

from checker.numeric.comparison import Estimate
from checker.runtime.plain import Opaque, Sampled
from checker.runtime.trees import Tree

_MAX_ENTRIES = 80
_MAX_CHARACTERS = 2_000
_MAX_AXES = 6
_OPENING_WORD = re.compile(r"^(the|an|when|two|each|every|some|your|it|no|there|component) ")


def capitalised(sentence: str) -> str:
    """Names are case-sensitive (c and C), so only a plain opening word is capitalised."""
    return _OPENING_WORD.sub(lambda word: word[0].capitalize(), sentence)


def kind_of(value: Any) -> str:
    """What sort of thing `value` is, as a noun phrase."""
    match value:
        case None:
            return "None"
        case np.ndarray() if value.ndim:
            return f"an array of shape {value.shape}"
        case list() | tuple():
            return f"a {type(value).__name__} of length {len(value)}"
        case Opaque(type_name):
            return f"an object of type {type_name[:60]}"
        case Tree():
            return "an expression with symbols left in it"
        case Sampled():
            return "a function"
        case str():
            return "text"
        case dict():
            return "a dict"
        case frozenset():
            return "a set"
    return "one number"


def shown(value: Any) -> str:
    """`value` as Python source where it is short enough, to ten significant digits."""
    text = _spelled(value)
    return text if len(text) <= _MAX_CHARACTERS else text[:_MAX_CHARACTERS] + " …"


def _spelled(value: Any) -> str:
    match value:
        case float():
            return _number(value)
        case np.ndarray() if value.ndim == 0:
            return _spelled(value.item())
        case np.ndarray() if value.ndim > _MAX_AXES and value.size > _MAX_ENTRIES:
            return kind_of(value)  # numpy prints both ends of every axis.
        case np.ndarray():
            numbers = np.array2string(
                value,
                separator=", ",
                prefix="np.array(",
                threshold=_MAX_ENTRIES,
                edgeitems=3 if value.ndim < 4 else 1,
                max_line_width=100,
                formatter={"float_kind": _number},
            )
            return f"np.array({numbers})"
        case Estimate(centre, error):
            return f"{_spelled(centre)} ± {_spelled(error)}"
        case np.random.Generator():
            return f"np.random.default_rng({getattr(value.bit_generator.seed_seq, 'entropy', '')})"
        case Sampled(values):
            return f"a function with the values {_spelled(list(values))}"
        case list():
            return f"[{_joined(value)}]"
        case tuple():
            return f"({_joined(value)}{',' if len(value) == 1 else ''})"
        case set() | frozenset():
            return f"{{{_joined(sorted(value, key=repr))}}}" if value else "set()"
        case dict():
            pairs = list(value.items())[:_MAX_ENTRIES]
            text = ", ".join(f"{_spelled(key)}: {_spelled(item)}" for key, item in pairs)
            return f"{{{text}{', …' if len(value) > len(pairs) else ''}}}"
    return repr(value)


def _joined(items: Any) -> str:
    more = ", …" if len(items) > _MAX_ENTRIES else ""
    text = ""
    for item in items[:_MAX_ENTRIES]:
        if len(text) > _MAX_CHARACTERS + 2:  # The rest would be cut off.
            break
        text += f", {shown(item)}"
    return text[2:] + more


def _number(value: Any) -> str:
    return repr(float(f"{value:.10g}")).replace("inf", "np.inf").replace("nan", "np.nan")
