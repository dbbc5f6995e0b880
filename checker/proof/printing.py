"""A derivation as text that reads like a solution manual."""

from collections.abc import Iterable

import sympy as sp
from sympy.printing.str import StrPrinter

from checker.proof.notation import Dot, Ones, Sym
from checker.proof.record import Definition, Enumeration, Hypothesis, Line

_MAX_TABLE_WIDTH = 240


def derivation_text(record: Iterable[Line], cited: Iterable[str]) -> str:
    lines = [text for line in record for text in _lines_of(line)]
    lines += [f"Cited without proof: {theorem}." for theorem in sorted(cited)]
    return "\n".join(lines).replace("\n\n\n", "\n\n").strip()


def _lines_of(line: Line) -> list[str]:
    match line:
        case Definition(name, meaning):
            return [f"Let {formula(name)} = {formula(meaning)}"]
        case Hypothesis(reason, left, right):
            return [f"Given ({reason}): {formula(left)} = {formula(right)}"]
        case Enumeration(title, count):
            return ["", f"Claim: {title}", f"    It holds in each of the {count:,} instances.", ""]
    case = "" if line.condition is sp.true else f", if {formula(line.condition)}"
    lines = ["", f"{'Claim' if line.is_claim else 'Lemma'}: {line.title}{case}"]
    lines.append(f"    {formula(line.start)}")
    for step in line.steps:
        lines += [f"      [{step.reason}]", f"  = {formula(step.result)}"]
    return [*lines, *[f"  {line.sign} 0"] * bool(line.sign), ""]


def formula(expression: Sym) -> str:
    return str(_Printer().doprint(expression)).replace("**", "^").replace("*", "·")


def needs_brackets(vector: Sym) -> bool:
    """After uᵀ, a product reads well only if it holds matrices alone."""
    is_scaled = isinstance(vector, sp.MatMul) and vector.as_coeff_matrices()[0] != 1
    return is_scaled or isinstance(vector, sp.Add)


class _Printer(StrPrinter):
    def _tight(self, node: Sym) -> str:
        is_loose = isinstance(node, sp.Add | sp.Mul)
        return f"({self._print(node)})" if is_loose else str(self._print(node))

    def _print_Add(self, node: Sym, order: object = None) -> str:
        terms = sorted(map(self._print, node.args), key=lambda term: term.startswith("-"))
        return " + ".join(terms).replace("+ -", "- ")

    def _print_MatAdd(self, node: Sym) -> str:
        return self._print_Add(node)

    def _print_Dot(self, node: Sym) -> str:
        u, v = node.args
        if isinstance(u, Ones):
            return f"∑{self._tight(v)}"
        if u == v:
            return f"‖{self._print(u)}‖²"
        return f"{self._tight(u)}ᵀ{f'({self._print(v)})' if needs_brackets(v) else self._print(v)}"

    def _print_Pow(self, node: Sym, rational: bool = False) -> str:
        if isinstance(node.base, Dot) and node.exp.is_Integer and node.exp > 0:
            return f"({self._print(node.base)})^{node.exp}"
        return str(super()._print_Pow(node, rational))

    def _print_Normal(self, node: Sym) -> str:
        return "N({} | {}, {})".format(*map(self._print, node.args))

    def _print_SpaceIntegral(self, node: Sym) -> str:
        integrand, variable = node.args
        return f"∫[{self._print(integrand)}] d{self._print(variable)}"

    def _print_Expectation(self, node: Sym) -> str:
        function, variable, law, *parameters = map(self._print, node.args)
        return f"E[{function} | {variable} ~ {law}({', '.join(parameters)})]"

    def _print_polygamma(self, node: Sym) -> str:
        return f"ψ{'′' * int(node.args[0])}({self._print(node.args[1])})"

    def _print_loggamma(self, node: Sym) -> str:
        return f"lnΓ({self._print(node.args[0])})"

    def _print_MultiPolygamma(self, node: Sym) -> str:
        order, x, size = node.args
        name = "lnΓ" if order == -1 else f"ψ{'′' * int(order)}"
        return f"∑[i<{size}] {name}({self._print(x)} - i/2)"

    def _print_Slope(self, node: Sym) -> str:
        body, variable, direction = map(self._print, node.args)
        return f"∂[{body}]/∂{variable}" if direction == "1" else f"{direction}ᵀ∇_{variable}[{body}]"

    def _print_Flattened(self, node: Sym) -> str:
        return f"vec({self._print(node.args[0])})"

    def _print_Ones(self, _: Sym) -> str:
        return "𝟙"

    def _print_Diagonal(self, node: Sym) -> str:
        return f"diag({self._print(node.args[0])})"

    def _print_DiagonalOf(self, node: Sym) -> str:
        return f"diagonal({self._print(node.args[0])})"

    def _print_Entrywise(self, node: Sym) -> str:
        entries = {slot: sp.Symbol(f"{self._tight(v)}ₙ") for slot, v in node.slots.items()}
        return f"[{self._print(node.args[0].xreplace(entries))}]"

    def _print_BlockMatrix(self, node: Sym) -> str:
        rows = (", ".join(map(self._print, row)) for row in node.blocks.tolist())
        return f"[{'; '.join(rows)}]"

    def _print_MatrixBase(self, node: Sym) -> str:
        text = f"[{'; '.join(', '.join(map(self._print, row)) for row in node.tolist())}]"
        if len(text) <= _MAX_TABLE_WIDTH or len(node) == 1:
            return text
        return f"[{self._print(node[0])}, … and likewise the other {len(node) - 1} entries]"

    def _print_Transpose(self, node: Sym) -> str:
        return f"{self._tight(node.arg)}ᵀ"

    def _print_Inverse(self, node: Sym) -> str:
        return f"{self._tight(node.arg)}⁻¹"

    def _print_Determinant(self, node: Sym) -> str:
        return f"|{self._print(node.arg)}|"

    def _print_Trace(self, node: Sym) -> str:
        return f"tr({self._print(node.arg)})"

    def _print_log(self, node: Sym) -> str:
        return f"ln({self._print(node.args[0])})"

    def _print_Pi(self, _: Sym) -> str:
        return "π"
