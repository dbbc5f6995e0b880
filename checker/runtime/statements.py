"""Splits a cell into top-level statements, so that one that fails takes no other with it."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

# These magics only watch the cell's code, which is therefore run without them.
_OBSERVING_MAGIC = re.compile(r"\A(\s*)%%(?:time|timeit|capture|prun)\b.*")
_STARTS_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"^(?:async )?def\s+(\w+)", re.MULTILINE)
_MAX_JOINED_CHUNKS = 40
# Past so many broken statements in one cell, it is pasted data, and each chunk is tried alone.
_MAX_BROKEN = 200
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# The built-in that notes the exception being handled.
CARRY_ON = "_checker_carry_on"

# Turns IPython's syntax into Python's.
Transform = Callable[[str], str]


@dataclass(frozen=True)
class Statement:
    """Either `node`, or the `error` that kept some lines from being parsed."""

    line: int
    binds: tuple[str, ...]
    node: ast.stmt | None = None
    error: str = ""


def split(source: str, transform: Transform) -> list[Statement]:
    source = _OBSERVING_MAGIC.sub(r"\1", source)
    try:
        statements = _parse(source, 0, transform)
    except _UNPARSABLE:
        statements = list(_salvage(source, transform))
    if statements and isinstance(last := statements[-1].node, ast.Expr):
        # Later cells may refer to this one's result as `_`.
        last.value = ast.NamedExpr(ast.Name("_", ast.Store()), last.value)
        ast.fix_missing_locations(last)
    return statements


def _parse(source: str, offset: int, transform: Transform) -> list[Statement]:
    try:
        tree = ast.parse(source)
    except SyntaxError:
        # IPython drops leading blank lines, which would shift the line numbers.
        blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
        tree = ast.parse("\n" * blank_lines + transform(source))
    nodes = [alone for node in ast.increment_lineno(tree, offset).body for alone in _singly(node)]
    return [Statement(node.lineno, _bound_names(node), _tolerant(node)) for node in nodes]


def _salvage(source: str, transform: Transform) -> Iterator[Statement]:
    lines = source.split("\n")
    starts = [
        number
        for number, line in enumerate(lines)
        if number == 0 or (_STARTS_STATEMENT.match(line) and not lines[number - 1].startswith("@"))
    ]
    bounds, chunk, broken = [*starts, len(lines)], 0, 0
    while chunk < len(starts):
        first, problem = bounds[chunk], None
        # A string or a bracket may carry one statement over several chunks.
        reach = _MAX_JOINED_CHUNKS if broken < _MAX_BROKEN else 1
        for end in range(chunk + 1, min(chunk + reach, len(starts)) + 1):
            try:
                yield from _parse("\n".join(lines[first : bounds[end]]), first, transform)
            except _UNPARSABLE as error:
                problem = problem or error
            else:
                chunk = end
                break
        else:
            chunk, broken = chunk + 1, broken + 1
            names = _DEFINITION.findall("\n".join(lines[first : bounds[chunk]]))
            text = f"{type(problem).__name__}: {getattr(problem, 'msg', problem)}"
            yield Statement(first + (getattr(problem, "lineno", 1) or 1), tuple(names), error=text)


def _singly(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` as two statements, and a main block as its own, so that each fails alone."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
        return [alone for inner in node.body for alone in _singly(inner)]
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([name]), node) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        imports = (ast.ImportFrom(node.module, [name], node.level) for name in node.names)
        return [ast.copy_location(alone, node) for alone in imports]
    return [node]


def _tolerant(node: ast.stmt) -> ast.stmt:
    """An `if` or a `with` in which each statement can fail alone too."""

    def guarded(inner: ast.stmt) -> ast.stmt:
        note = ast.Expr(ast.Call(ast.Name(CARRY_ON, ast.Load()), [], []))
        handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [note])
        guard = ast.copy_location(ast.Try([_tolerant(inner)], [handler], [], []), inner)
        return ast.fix_missing_locations(guard)

    for block in ("body", "orelse") if isinstance(node, ast.If | ast.With) else ():
        if statements := getattr(node, block, None):
            setattr(
                node, block, [guarded(alone) for inner in statements for alone in _singly(inner)]
            )
    return node


def is_use_of(name: str, statement: Statement) -> bool:
    """`f = f(…)` keeps a result under the function's name, and defines nothing."""
    match statement.node:
        case ast.Assign(value=ast.Call(func=ast.Name(called))):
            return called == name
    return False


def _bound_names(node: ast.AST) -> tuple[str, ...]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return (node.name,)
        case ast.alias():
            return (node.asname or node.name.partition(".")[0],)
        case ast.Name(ctx=ast.Store()):
            return (node.id,)
    return tuple(name for inner in ast.iter_child_nodes(node) for name in _bound_names(inner))
