"""Symbolic expressions as inert data."""

from dataclasses import dataclass
from typing import Any

OPERATIONS = frozenset(
    ["Add", "Mul", "Pow", "Abs", "exp", "log", "sin", "cos", "tanh", "erf", "gamma", "polygamma"]
)


@dataclass(frozen=True)
class Tree:
    """A sympy expression: the name of an operation, and its arguments."""

    head: str
    arguments: tuple[Any, ...]

    def __repr__(self) -> str:
        if self.head == "Symbol":
            return "".join(map(str, self.arguments))
        return f"{self.head}({', '.join(map(repr, self.arguments))})"

    def to_sympy(self) -> Any:
        """Rebuild the expression without evaluating any of it, and without parsing text."""
        import sympy

        if self.head == "Symbol":
            return sympy.Symbol(repr(self))
        if self.head not in OPERATIONS:
            raise ValueError(f"{self.head} is not among the operations that can be judged")
        arguments = [
            argument.to_sympy()
            if isinstance(argument, Tree)
            else sympy.sympify(argument, strict=True)
            for argument in self.arguments
        ]
        return getattr(sympy, self.head)(*arguments, evaluate=False)
