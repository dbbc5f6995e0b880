"""The names that a derivation has defined."""

from dataclasses import dataclass, field

import sympy as sp

from checker.proof.notation import Expectation, Slope, SpaceIntegral, Sym


@dataclass
class Scope:
    # In order of definition, so that each uses only earlier ones.
    definitions: dict[Sym, Sym] = field(default_factory=dict)
    # A symbol such as phi(x) stands for a given function, by name, at these arguments.
    applications: dict[Sym, tuple[str, tuple[Sym, ...]]] = field(default_factory=dict)
    # Equations that hold for the inputs, and a condition that holds in the case at hand.
    hypotheses: list[tuple[Sym, Sym]] = field(default_factory=list)
    condition: Sym = sp.true
    sizes: set[Sym] = field(default_factory=set)

    def in_this_case(self, expression: Sym) -> Sym:
        """With the branches of each Piecewise that the condition decides."""
        if self.condition is sp.true:
            return expression
        truths = {}
        for part in sp.And.make_args(self.condition):
            for condition, truth in ((part, sp.true), (~part, sp.false)):
                # A Piecewise rewrites its conditions in a form of its own.
                stored = sp.Piecewise((1, condition), (0, True)).args[0].cond
                truths[condition] = truths[stored] = truth
        return expression.xreplace(truths)

    def depends_on(self, expression: Sym, variable: Sym) -> bool:
        return any(
            symbol == variable or any(self.depends_on(e, variable) for e in self._meaning(symbol))
            for symbol in expression.free_symbols
        )

    def unfold_newest(self, *expressions: Sym) -> tuple[Sym, ...] | None:
        """The expressions with their newest name written out, or None if they hold no name."""
        used = set().union(*(expression.free_symbols for expression in expressions))
        for name, meaning in reversed(self.definitions.items()):
            if name in used:
                return tuple(expression.xreplace({name: meaning}) for expression in expressions)
        return None

    def unfold_all(self, expression: Sym) -> Sym:
        while unfolded := self.unfold_newest(expression):
            (expression,) = unfolded
        return expression

    def expose_variables(self, expression: Sym) -> Sym:
        """Write out each name that hides the variable of an integral or a derivative round it."""

        def expose(node: Sym) -> Sym:
            body, variable, *rest = node.args
            for name, meaning in reversed(self.definitions.items()):
                if name in body.free_symbols and self.depends_on(meaning, variable):
                    body = body.xreplace({name: meaning})
            hidden = body.free_symbols & self.applications.keys()
            if any(self.depends_on(symbol, variable) for symbol in hidden):
                raise NotImplementedError("calculus through a function that is not defined")
            return node.func(body, variable, *rest)

        if expression.has(sp.Derivative, sp.Integral, sp.Sum, sp.Product, sp.Limit):
            expression = self.unfold_all(expression)
        if not expression.has(SpaceIntegral, Expectation, Slope):
            return expression
        return expression.replace(
            lambda n: isinstance(n, SpaceIntegral | Expectation | Slope), expose
        )

    def _meaning(self, symbol: Sym) -> tuple[Sym, ...]:
        if symbol in self.definitions:
            return (self.definitions[symbol],)
        return self.applications[symbol][1] if symbol in self.applications else ()
