"""Cuts functions out of a course, with what they use of it and nothing more."""

import ast
import dis
import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from functools import cache
from importlib.util import resolve_name
from itertools import chain, count
from types import CodeType, ModuleType
from typing import Any

from checker.model.part import Function, Part

_SIDES = ("exercises", "reference")
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Entangled(Exception):
    """A function cannot stand apart from its course. The text completes "it …"."""


class Excerpt:
    """Source for one namespace, without annotations or comments.

    It defines none of the `reserved` names by chance, and calls the `provided` functions by
    the given names without defining them.
    """

    def __init__(
        self, reserved: Iterable[str] = (), provided: Mapping[Function, str] | None = None
    ) -> None:
        self.imported: set[str] = set()
        # The course's functions and classes that were taken along.
        self.helpers: list[Any] = []
        self._provided = {id(function): name for function, name in (provided or {}).items()}
        self._taken = {*reserved, *self._provided.values()}
        self._names: dict[tuple[str, str], str] = {}
        self._statements: list[ast.stmt] = []

    def add(self, function: Function, name: str, docstring: str = "") -> str:
        """Source that defines `function` as `name`, after what earlier source did not define."""
        module = sys.modules[function.__module__]
        line = inspect.unwrap(function).__code__.co_firstlineno
        defined = (node for node in _body(module) if isinstance(node, ast.FunctionDef))
        node = next((n for n in defined if min(_opening_lines(n)) == line), None)
        if node is None:
            raise Entangled("is not a `def` at the top level of its file")
        self._taken.add(name)
        self._statements = []
        definition = self._take(module, node)
        assert isinstance(definition, ast.FunctionDef)
        definition.name = name
        if docstring:
            definition.body.insert(0, ast.Expr(ast.Constant(docstring)))
        imports = [ast.unparse(s) for s in self._statements if _is_import(s)]
        others = [ast.unparse(s) for s in self._statements if not _is_import(s)]
        return "\n\n\n".join(filter(None, ["\n".join(imports), *others]))

    def _take(self, module: ModuleType, original: ast.stmt) -> ast.stmt:
        node = _Bare(module).visit(deepcopy(original))
        code = compile(ast.unparse(ast.fix_missing_locations(node)), "<excerpt>", "exec")
        used = [name for name in dict.fromkeys(_globals_of(code)) if name in vars(module)]
        used = [name for name in used if not name.startswith("__")]
        names = {name: self._name_for(module, name) for name in used}
        for name in _bound_by(node):
            names[name] = self._names.get((module.__name__, name), name)
        for inner in ast.walk(node):
            if isinstance(inner, ast.Name):
                inner.id = names.get(inner.id, inner.id)
            elif isinstance(inner, ast.arg):
                inner.arg = names.get(inner.arg, inner.arg)
        if isinstance(node, _DEFINITIONS):
            node.name = names[node.name]
        self._statements.append(node)
        assert isinstance(node, ast.stmt)
        return node

    def _name_for(self, module: ModuleType, name: str) -> str:
        value = vars(module)[name]
        if id(value) in self._provided:
            return self._provided[id(value)]
        if (module.__name__, name) in self._names:
            return self._names[module.__name__, name]
        binders = [node for node in _body(module) if name in _bound_by(node)]
        if isinstance(value, Part) or not binders:
            raise Entangled(f"uses {name}, which cannot be copied")
        if imports := [node for node in binders if _is_import(node)]:
            return self._import(module, name, imports)
        here = self._claim((module.__name__, name), name)
        if isinstance(binders[-1], _DEFINITIONS):
            self.helpers.append(inspect.unwrap(value))
        for node in binders:
            self._take(module, node)
        return here

    def _import(self, module: ModuleType, name: str, nodes: list[Any]) -> str:
        for node in nodes:
            for alias in (alias for alias in node.names if name in _bound_by(alias)):
                if _is_from_course(node, alias):
                    if inspect.ismodule(vars(module)[name]):
                        raise Entangled(f"uses the whole module {name}")
                    return self._name_for(_origin(module, node), alias.name)
                here = self._import_library(node, alias, name)
        return here

    def _import_library(
        self, node: ast.Import | ast.ImportFrom, alias: ast.alias, name: str
    ) -> str:
        source = getattr(node, "module", "")
        self.imported.add((source or alias.name).partition(".")[0])
        # `import scipy.stats` and `import scipy.linalg` bind one name.
        is_dotted = not source and not alias.asname
        key = (f"import {source}", name if is_dotted else f"{alias.name} as {name}")
        is_new = key not in self._names
        here = self._claim(key, name) if is_new else self._names[key]
        if is_new or is_dotted:
            # A new node, since Colab's Python has no `lazy import`.
            names = [ast.alias(alias.name, alias.asname if here == name else here)]
            single = ast.ImportFrom(source, names, 0) if source else ast.Import(names)
            if ast.dump(single) not in map(ast.dump, self._statements):
                self._statements.append(single)
        return here

    def _claim(self, key: tuple[str, str], wanted: str) -> str:
        candidates = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
        self._names[key] = next(name for name in candidates if name not in self._taken)
        self._taken.add(self._names[key])
        return self._names[key]


class _Bare(ast.NodeTransformer):
    """Annotations lead to the generators of inputs, and decorators to the parts."""

    def __init__(self, module: ModuleType) -> None:
        self._globals = vars(module)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns, node.type_params = None, []
        node.decorator_list = [d for d in node.decorator_list if not self._attaches(d)]
        if ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value and not isinstance(node.target, ast.Name):
            return self.generic_visit(ast.Assign([node.target], node.value))
        # A field of a NamedTuple or a dataclass needs some annotation.
        node.annotation = ast.Name("object")
        return self.generic_visit(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.AST:
        if any(_is_from_course(node, alias) for alias in node.names):
            raise Entangled("imports from its course inside a function")
        return node

    visit_ImportFrom = visit_Import

    def _attaches(self, decorator: ast.expr) -> bool:
        names = (node.id for node in ast.walk(decorator) if isinstance(node, ast.Name))
        return any(isinstance(self._globals.get(name), Part) for name in names)


@cache
def _body(module: ModuleType) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(module)).body


def _opening_lines(node: ast.FunctionDef) -> list[int]:
    return [node.lineno, *(decorator.lineno for decorator in node.decorator_list)]


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _is_from_course(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> bool:
    top = (getattr(node, "module", None) or alias.name).partition(".")[0]
    return bool(getattr(node, "level", 0)) or top in _SIDES


def _origin(module: ModuleType, node: ast.ImportFrom) -> ModuleType:
    if node.level:
        return sys.modules[resolve_name("." * node.level + (node.module or ""), module.__package__)]
    return sys.modules[f"{module.__name__.partition('.')[0]}.{node.module}"]


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.Name(ctx=ast.Store()):
            return [node.id]
        case ast.comprehension():
            return []
    return [name for inner in ast.iter_child_nodes(node) for name in _bound_by(inner)]


def _globals_of(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _globals_of(instruction.argval)
