"""Tells which plain letters are vectors and matrices, for authors who use no bold."""

from checker.audit.statements import Statement
from checker.audit.traits import INDEX_LETTERS, Glossary, name_of
from checker.audit.tree import Node, is_variable, letter_of, terms, walk


def guess_kinds(statements: list[Statement], glossary: Glossary) -> dict[str, str]:
    """By the name of each variable, with `x_` for every x that has an index."""
    guesser = _Guesser(glossary)
    chains = [[side.node for side in s.sides if side.node] for s in statements]
    for _ in range(3):
        for sides in chains:
            guesser.read(sides)
    return guesser.kinds


def family_of(variable: Node) -> str:
    variable = variable.args[0] if variable.op == "call" else variable
    if variable.op == "sub" and any(i.name in INDEX_LETTERS for i in walk(*variable.args[1:])):
        return letter_of(variable) + "_" * (len(variable.args) - 1)
    return name_of(variable)


class _Guesser:
    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.kinds: dict[str, str] = {}
        self.sizes: set[str] = set()

    def kind(self, node: Node) -> str:
        if node.op == "pow":
            return "matrix" if self.kind(node.args[0]) == "matrix" else ""
        if node.op == "T":
            return {"vector": "row", "matrix": "matrix"}.get(self.kind(node.args[0]), "")
        if node.op in ("add", "neg"):
            return next(filter(None, map(self.kind, node.args)), "")
        if node.op == "mul":
            kinds = [
                kind for kind in map(self.kind, node.args) if kind in ("vector", "row", "matrix")
            ]
            if not kinds or (kinds[0], kinds[-1]) == ("row", "vector"):
                return ""
            return "vector" if kinds[-1] == "vector" else "row" if kinds[0] == "row" else "matrix"
        letter = letter_of(node)
        if letter.startswith("!"):
            return "matrix" if letter[1].isupper() else "vector"
        known = self.glossary.of(name_of(node)).kind if letter else ""
        return known or (self.kinds.get(family_of(node), "") if letter else "")

    def read(self, sides: list[Node]) -> None:
        nodes = list(walk(*sides))
        self.sizes |= {s.name for n in nodes if n.op in ("sum", "prod") for s in walk(*n.args[:3])}
        for node in nodes:
            if node.op in ("T", "norm", "inner") and not (node.name and "T" in self.sizes):
                for operand in node.args:
                    self.mark(operand, "")
            elif node.op == "fn" and node.name in ("tr", "det"):
                self.mark(node.args[0], "matrix")
            elif node.op == "mul":
                self.read_product(node.args)
            elif node.op == "add":
                self.agree(list(node.args))
            elif node.op == "dist" and node.name == "N":
                if self.kind(node.args[2]) == "matrix":
                    self.mark(node.args[0], "vector")
                self.agree(list(node.args[:2]))
                if "vector" in map(self.kind, node.args[:2]):
                    self.mark(node.args[2], "matrix")
            elif node.op == "diff" and self.kind(node.args[0]) == "matrix":
                self.mark(node.args[1], "")
        self.agree(sides)

    def read_product(self, factors: tuple[Node, ...]) -> None:
        kinds = [self.kind(factor) for factor in factors]
        linear = [place for place, kind in enumerate(kinds) if kind in ("row", "matrix", "vector")]
        if not linear:
            return
        is_bold_style = any(n.name.startswith("!") for n in walk(*factors))
        for place, factor in enumerate(factors):
            base = factor.args[0] if factor.op == "pow" else factor
            if place > linear[0] or not is_bold_style:
                self.mark(base, "matrix", only_capitals=True)
            follows_a_matrix = place and kinds[place - 1] in ("row", "matrix")
            if follows_a_matrix and not is_bold_style and factor.op != "pow":
                self.mark(factor, "")

    def agree(self, nodes: list[Node]) -> None:
        kinds = {self.kind(node) for node in nodes} & {"vector", "matrix"}
        if len(kinds) == 1 and not any(n.name.startswith("!") for n in walk(*nodes)):
            kind = kinds.pop()
            for node in nodes:
                self.mark(node, kind)

    def mark(self, node: Node, kind: str, only_capitals: bool = False) -> None:
        """Marks the last factor of each term; with no kind given, its case decides."""
        for term in terms(node):
            factors = term.args if term.op == "mul" else (term,)
            if any(self.kind(factor) in ("vector", "row") for factor in factors):
                continue
            last = factors[-1]
            if last.op in ("add", "neg") or (last.op == "pow" and last.args[1].op == "neg"):
                inner = last if last.op != "pow" else last.args[0]
                self.mark(inner, kind, only_capitals or last.op == "pow")
            letter = letter_of(last)
            if not letter or letter[0] in '!"' or letter in self.sizes or self.kind(last):
                continue
            if letter[0].isupper() and letter != "N":
                is_entry = is_variable(last) and family_of(last).endswith("__")
                if not is_entry:
                    self.kinds[family_of(last)] = "matrix"
            elif (
                kind != "matrix"
                and not only_capitals
                and not (
                    len(factors) > 1 and "matrix" in map(self.kind, factors) and letter in "λσ"
                )
            ):
                self.kinds[family_of(last)] = "vector"
