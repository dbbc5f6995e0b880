"""Expressions as LaTeX."""

import re

import sympy as sp
from sympy.printing.latex import LatexPrinter, greek_letters_set

from checker.proof.notation import Ones, Sym
from checker.proof.printing import needs_brackets

_MAX_TABLE_CHARACTERS = 900
_NAME = re.compile(r"([^\W\d_]+)(′*)_?(\w*)((?:\[\d+\])*)")
_APPLICATION = re.compile(r"([^(]+)\((.*)\)")


def latex(expression: Sym) -> str:
    return str(_Printer({"ln_notation": True}).doprint(expression))


def _name(name: str) -> str:
    """m_cav has a subscript, Phi is Greek, and log_s_hat is a word."""
    if applied := _APPLICATION.fullmatch(name):
        return f"{_name(applied[1])}({', '.join(map(_name, applied[2].split(', ')))})"
    match = _NAME.fullmatch(name)
    is_greek = match and match[1].lower() in greek_letters_set | {"lam"}
    if not match or not (is_greek or len(match[1]) == 1):
        return r"\mathrm{" + name.replace("_", r"\_") + "}"
    stem = {"lam": r"\lambda", "Lam": r"\Lambda"}.get(match[1]) or sp.latex(sp.Symbol(match[1]))
    below = [word for word in (*match[3].split("_"), *re.findall(r"\d+", match[4])) if word]
    below = [word if len(word) == 1 else rf"\mathrm{{{word}}}" for word in below]
    return f"{{{stem}}}" + "'" * len(match[2]) + (f"_{{{','.join(below)}}}" if below else "")


class _Printer(LatexPrinter):
    def _tight(self, node: Sym) -> str:
        is_loose = isinstance(node, sp.Add | sp.Mul | sp.MatPow | sp.Transpose)
        return self._bracketed(node) if is_loose else f"{{{self._print(node)}}}"

    def _bracketed(self, node: Sym) -> str:
        return rf"\left({self._print(node)}\right)"

    def _print_Symbol(self, node: Sym, style: str = "") -> str:
        return f"{{{_name(node.name)}}}"

    def _print_MatrixSymbol(self, node: Sym) -> str:
        return self._print_Symbol(node)

    def _print_Add(self, node: Sym, order: object = None) -> str:
        terms = sorted(map(self._print, node.args), key=lambda term: term.startswith("-"))
        return " + ".join(terms).replace("+ -", "- ")

    def _print_MatAdd(self, node: Sym) -> str:
        return self._print_Add(node)

    def _print_Pow(self, node: Sym) -> str:
        if (
            node.exp.is_Integer
            and node.exp > 0
            and not (node.base.is_Atom or node.base.is_Function)
        ):
            return f"{self._bracketed(node.base)}^{{{node.exp}}}"
        return str(super()._print_Pow(node))

    def _print_ExpBase(self, node: Sym, exp: str | None = None) -> str:
        text = rf"\exp{self._bracketed(node.args[0])}"
        return f"{text}^{{{exp}}}" if exp else text

    def _print_Dot(self, node: Sym) -> str:
        u, v = node.args
        right = self._bracketed(v) if needs_brackets(v) else self._print(v)
        if isinstance(u, Ones):
            return rf"\sum {self._tight(v)}"
        return (
            rf"{{\left\|{self._print(u)}\right\|}}^2"
            if u == v
            else rf"{self._tight(u)}^\top {right}"
        )

    def _print_Normal(self, node: Sym) -> str:
        return r"\mathcal{{N}}\left({} \mid {}, {}\right)".format(*map(self._print, node.args))

    def _print_SpaceIntegral(self, node: Sym) -> str:
        integrand, variable = node.args
        body = self._bracketed(integrand) if integrand.is_Add else self._print(integrand)
        return rf"\int {body} \, d{self._print(variable)}"

    def _print_Expectation(self, node: Sym) -> str:
        function, variable, _, *parameters = map(self._print, node.args)
        law = rf"\mathrm{{{node.args[2].name}}}({', '.join(parameters)})"
        return rf"\mathbb{{E}}_{{{variable} \sim {law}}}\left[{function}\right]"

    def _print_Slope(self, node: Sym) -> str:
        body, variable, direction = node.args
        if direction == 1:
            return rf"\frac{{\partial}}{{\partial {self._print(variable)}}}{self._bracketed(body)}"
        gradient = rf"\nabla_{{{self._print(variable)}}}{self._bracketed(body)}"
        return rf"{self._tight(direction)} \cdot {gradient}"

    def _print_polygamma(self, node: Sym, exp: str | None = None) -> str:
        text = r"\psi" + "'" * int(node.args[0]) + self._bracketed(node.args[1])
        return f"{text}^{{{exp}}}" if exp else text

    def _print_loggamma(self, node: Sym, exp: str | None = None) -> str:
        text = rf"\ln\Gamma{self._bracketed(node.args[0])}"
        return rf"\left({text}\right)^{{{exp}}}" if exp else text

    def _print_MultiPolygamma(self, node: Sym, exp: str | None = None) -> str:
        order, x, size = node.args
        name = r"\ln\Gamma" if order == -1 else r"\psi" + "'" * int(order)
        term = rf"{name}\left({self._print(x)} - i/2\right)"
        text = rf"\left[\sum_{{i<{self._print(size)}}} {term}\right]"
        return f"{text}^{{{exp}}}" if exp else text

    def _print_Transpose(self, node: Sym) -> str:
        return rf"{self._tight(node.arg)}^\top"

    def _print_Identity(self, _: Sym) -> str:
        return "I"

    def _print_Ones(self, _: Sym) -> str:
        return r"\mathbf{1}"

    def _print_Flattened(self, node: Sym) -> str:
        return rf"\operatorname{{vec}}{self._bracketed(node.args[0])}"

    def _print_Diagonal(self, node: Sym) -> str:
        return rf"\operatorname{{diag}}{self._bracketed(node.args[0])}"

    def _print_DiagonalOf(self, node: Sym) -> str:
        return rf"\operatorname{{diagonal}}{self._bracketed(node.args[0])}"

    def _print_Entrywise(self, node: Sym) -> str:
        entries = {slot: _Entry(vector) for slot, vector in node.slots.items()}
        return rf"{{\left[{self._print(node.args[0].xreplace(entries))}\right]}}_n"

    def _print__Entry(self, node: Sym) -> str:
        return f"{{{self._tight(node.args[0])}_n}}"

    def _print_MatrixBase(self, node: Sym) -> str:
        text = str(super()._print_MatrixBase(node))
        if len(text) <= _MAX_TABLE_CHARACTERS or len(node) == 1:
            return text
        return rf"\left[{self._print(node[0])}, \ldots\right]"


class _Entry(sp.Expr):
    """The n-th entry of a vector."""

    is_commutative = True
    is_number = False
