"""Expressions as short lines of Unicode, for messages."""

import re
import unicodedata
from functools import cache

from checker.audit.tree import NONE, Node, number

_TIGHT = {"sym", "num", "sub", "call", "fn", "abs", "norm", "prob", "dist", "moment", "matrix"}
_JOINERS = {"list": ", ", "event": "=", "range": ", …, ", "hadamard": "⊙", "kron": "⊗"}
_SIGNS = {"sum": "Σ", "prod": "Π"}


@cache
def _bold(letter: str) -> str:
    words = unicodedata.name(letter, "").replace("LETTER ", "").split()[1:]
    try:
        return unicodedata.lookup(" ".join(["MATHEMATICAL BOLD", *words]))
    except KeyError:
        return letter


def show_name(name: str) -> str:
    return re.sub(r'[@#"]', "", re.sub(r"!(.)", lambda match: _bold(match[1]), name))


def show(node: Node) -> str:
    parts = [show(part) for part in node.args]

    def tight(place: int, also: tuple[str, ...] = ()) -> str:
        is_tight = node.args[place].op in _TIGHT or node.args[place].op in also
        return parts[place] if is_tight else f"({parts[place]})"

    match node.op:
        case "sym" | "num":
            return show_name(node.name)
        case "sub":
            indices = "".join(parts[1:])
            return f"{tight(0)}_{indices if indices.isalnum() else f'({indices})'}"
        case "add":
            return "+".join(parts).replace("+−", "−")
        case "neg":
            return "−" + tight(0, ("mul", "div", "pow", "T", "sum"))
        case "mul":
            shown = [tight(i, ("pow", "T", "sum", "prod", "int")) for i in range(len(parts))]
            return ("" if all(map(_needs_no_gap, node.args)) else " ").join(shown)
        case "div":
            return f"{tight(0, ('pow',))}/{tight(1, ('pow',))}"
        case "pow":
            raised = {number(-1): "⁻¹", number(2): "²"}.get(node.args[1])
            return tight(0) + (raised or f"^{tight(1)}")
        case "T":
            return tight(0) + "ᵀ"
        case "abs":
            return f"|{parts[0]}|"
        case "norm":
            return f"‖{parts[0]}‖"
        case "inner":
            return f"⟨{', '.join(parts)}⟩"
        case "call":
            return f"{parts[0]}({', '.join(parts[1:])})"
        case "sum" | "prod":
            return f"{_SIGNS[node.op]}_{parts[0]} {tight(4, ('mul', 'pow', 'sum', 'prod'))}"
        case "int":
            return f"∫{parts[3]} d{parts[0]}"
        case "diff":
            return f"∂{tight(1)}/∂{parts[0]}"
        case "moment":
            return f"{node.name}[{', '.join(parts[2:])}{'|' * bool(parts[1])}{parts[1]}]"
        case "prob":
            return f"{node.name}({parts[0]}{'|' * bool(parts[1])}{parts[1]})"
        case "dist":
            return f"{node.name}({parts[0]}{'|' * (node.args[0] != NONE)}{', '.join(parts[1:])})"
        case "matrix":
            return f"[{'; '.join(parts)}]"
        case "none":
            return ""
    if node.op in _JOINERS:
        return _JOINERS[node.op].join(parts)
    return (node.name or node.op) + (f"({', '.join(parts)})" if parts else "")


def _needs_no_gap(node: Node) -> bool:
    if node.op in ("T", "pow"):
        return _needs_no_gap(node.args[0]) and node.args[1:] in ((), (number(-1),), (number(2),))
    return node.op in ("sym", "add", "mul", "abs")
