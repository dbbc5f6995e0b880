"""Small changes to a function's source: the mistakes that people make in a formula."""

import ast
from collections.abc import Iterator
from copy import copy

_SWAPPED: dict[type[ast.operator], tuple[str, ast.operator]] = {
    ast.Add: ("sign", ast.Sub()),
    ast.Sub: ("sign", ast.Add()),
    ast.Div: ("inverse", ast.Mult()),
}


def mutations_of(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """The kind of each change to this one node, and the node that replaces it."""
    match node:
        case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
            if type(op) in _SWAPPED:
                kind, opposite = _SWAPPED[type(op)]
                yield kind, _with(node, op=opposite)
            if isinstance(node, ast.AugAssign):
                yield "dropped term", ast.Pass()
            elif isinstance(op, ast.Add | ast.Sub | ast.Mult):
                yield "dropped term", left
                yield (
                    "dropped term",
                    ast.UnaryOp(ast.USub(), right) if isinstance(op, ast.Sub) else right,
                )
            elif isinstance(op, ast.Div | ast.Pow):
                yield "dropped term", left
            elif isinstance(op, ast.MatMult) and ast.dump(left) != ast.dump(right):
                yield "transpose", ast.BinOp(right, op, left)
        case ast.UnaryOp(ast.USub(), operand):
            yield "sign", operand
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            yield (
                "constant",
                ast.Constant(value + 1 if isinstance(value, int) else 2 * value or 1.0),
            )
        case ast.Attribute(value, "T" | "mT"):
            yield "transpose", value
        case ast.keyword("axis", value):
            for axis in {"0", "1"} - {ast.unparse(value)}:
                yield "axis", ast.keyword("axis", ast.Constant(int(axis)))
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments):
            if name in ("inv", "inverse", "pinv") and arguments:
                yield "inverse", arguments[0]
            if name == "solve" and len(arguments) == 2:
                yield "inverse", ast.BinOp(arguments[0], ast.MatMult(), arguments[1])
            if name == "outer" and len(arguments) == 2:
                yield "transpose", _with(node, args=arguments[::-1])


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy(node)
    vars(changed).update(fields)
    return changed
