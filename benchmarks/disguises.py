"""Copies of code, disguised as a student would disguise them."""

import ast
import random


def disguised(source: str, keep: set[str], seed: int) -> str:
    """Renamed, reordered, reformatted, commented and padded. The names in `keep` stay."""
    rng, tree = random.Random(seed), ast.parse(source)
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    names = {name: f"x{rng.randrange(10**6)}" for name in sorted(own - keep)}
    for node in nodes:
        for field in ("id", "arg", "name") if not isinstance(node, ast.alias) else ():
            if (name := getattr(node, field, None)) in names:
                setattr(node, field, names[name])
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and rng.random() < 0.3:
            node.left, node.right = node.right, node.left
        if isinstance(node, ast.FunctionDef):
            _swap_independent(node.body, rng)
            node.body[:0] = ast.parse(f'"My own work."\nunused = {rng.randrange(99)} + 1').body
    tree.body.sort(key=lambda node: rng.random() if isinstance(node, ast.FunctionDef) else -1)
    return ast.unparse(tree)


def with_steps_named(source: str, seed: int) -> str:
    """In each function, one piece of an expression is moved to a line of its own."""
    rng, tree = random.Random(seed), ast.parse(source)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        sums = [
            (place, node)
            for place, line in enumerate(function.body)
            if isinstance(line, ast.Assign | ast.Return)
            for node in ast.walk(line)
            if isinstance(node, ast.BinOp) and not isinstance(node.left, ast.Name | ast.Constant)
        ]
        if sums:
            place, node = rng.choice(sums)
            function.body[place:place] = ast.parse(f"step = {ast.unparse(node.left)}").body
            node.left = ast.Name("step", ast.Load())
    return ast.unparse(tree)


def _swap_independent(body: list[ast.stmt], rng: random.Random) -> None:
    for place in range(len(body) - 1):
        first, second = body[place : place + 2]
        if isinstance(first, ast.Assign) and isinstance(second, ast.Assign):
            depends = _names(*first.targets) & _names(second) or _names(*second.targets) & _names(
                first
            )
            if not depends and rng.random() < 0.7:
                body[place : place + 2] = second, first


def _names(*trees: ast.AST) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
