"""Reduces code to the shapes of its syntax tree, which survive renaming and reordering."""

import ast
import builtins
from collections.abc import Iterable, Iterator, Mapping, Sequence

from checker.review.definitions import Definition, Definitions

# Each shape, and the lines on which it stands.
Prints = dict[int, list[tuple[Definition, int]]]

_DEPTH = 3
_IGNORED_FIELDS = {"annotation", "returns", "decorator_list", "type_params", "ctx"}
_SAYS_NOTHING = (ast.Pass, ast.Import, ast.ImportFrom, ast.Raise, ast.Assert)
_OPERATORS = (ast.operator, ast.unaryop, ast.cmpop, ast.boolop)
_BUILT_IN = frozenset(dir(builtins))


def prints_by_part(code: Definitions, parts: Sequence[str]) -> dict[str, Prints]:
    """A helper that several parts use counts once, for the first of them."""
    prints, seen = {}, set[Definition]()
    for part in parts:
        answer = code.answer_to(part, parts)
        prints[part] = prints_of([each for each in answer if each not in seen], code)
        seen.update(answer)
    return prints


def prints_of(answer: Iterable[Definition], among: Definitions) -> Prints:
    """The numbers are hashes, and so mean nothing to another process."""
    prints: Prints = {}
    for definition in answer:
        if definition.node is not None:
            try:
                _Shaper(definition, among, prints).shapes(definition.node)
            except RecursionError:
                continue
    return prints


class _Shaper:
    def __init__(self, definition: Definition, among: Definitions, prints: Prints) -> None:
        self._definition = definition
        self._among = among
        self._prints = prints
        # A name is known by where its value comes from: a parameter's place, or an operation.
        self._origins: dict[str, object] = {}

    def shapes(self, node: ast.AST) -> tuple[int, ...]:
        """The node's shape when it is cut off at each depth."""
        if (leaf := self._leaf(node)) is not None:
            return (hash(leaf),) * (_DEPTH + 1)
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            self._origins |= _places(node.args)
        children = [self.shapes(child) for child in _children(node)]
        label = _label(node)
        is_unordered = isinstance(getattr(node, "op", None), ast.Add | ast.Mult)
        shapes = [hash(label)]
        for depth in range(_DEPTH):
            below = [child[depth] for child in children]
            shapes.append(hash((label, *(sorted(below) if is_unordered else below))))
        if isinstance(node, ast.Assign | ast.AnnAssign):
            self._note_origins(node, label=_label(node.value or node))
        if isinstance(node, ast.expr | ast.Assign | ast.AugAssign | ast.Return):
            self._prints.setdefault(shapes[-1], []).append((self._definition, node.lineno))
        return tuple(shapes)

    def _note_origins(self, node: ast.Assign | ast.AnnAssign, label: object) -> None:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if isinstance(target, ast.Name):
                self._origins[target.id] = label

    def _leaf(self, node: ast.AST) -> object:
        if isinstance(node, ast.Constant):
            return ("text",) if isinstance(node.value, str) else ("constant", node.value)
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                return "variable"
            if node.id in self._origins:
                return "variable", self._origins[node.id]
            if node.id in self._among.by_name:
                return "helper"
            return self._among.imported.get(
                node.id, node.id if node.id in _BUILT_IN else "variable"
            )
        if isinstance(node, ast.Attribute):
            # np.linalg.inv, la.inv and inv are one function.
            base = node.value
            while isinstance(base, ast.Attribute):
                base = base.value
            is_module = isinstance(base, ast.Name) and base.id not in self._origins
            if is_module and getattr(base, "id", "") in self._among.imported:
                return node.attr
        return None


def _places(arguments: ast.arguments) -> Mapping[str, int]:
    named = (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
    return {argument.arg: place for place, argument in enumerate(named)}


def _label(node: ast.AST) -> tuple[str, ...]:
    operators = getattr(node, "ops", None) or [getattr(node, "op", None)]
    kind = "Assign" if isinstance(node, ast.AnnAssign) else type(node).__name__
    return kind, getattr(node, "attr", ""), *(type(operator).__name__ for operator in operators)


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for name in node._fields:
        value = None if name in _IGNORED_FIELDS else getattr(node, name, None)
        for child in value if isinstance(value, list) else (value,):
            if isinstance(child, ast.AST) and not isinstance(child, _OPERATORS + _SAYS_NOTHING):
                yield child
