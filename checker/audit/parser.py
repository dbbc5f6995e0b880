"""Parses sums, products, scripts and brackets. Named operators are in `operators`."""

from dataclasses import dataclass, field

from checker.audit import operators
from checker.audit.cursor import BRACKETS, Cursor, Tokens, cut, outermost, texts
from checker.audit.ellipses import fill_in
from checker.audit.limits import MAX_DEPTH, MAX_TOKENS, Unreadable
from checker.audit.spelling import is_letter
from checker.audit.tree import (
    Node,
    inverse,
    is_variable,
    letter_of,
    make,
    product,
    symbol,
)

_ACCENTS = {
    "\\hat": "\u0302", "\\widehat": "\u0302", "\\bar": "\u0304", "\\overline": "\u0304",
    "\\tilde": "\u0303", "\\widetilde": "\u0303", "\\dot": "\u0307", "\\check": "\u030c",
}  # fmt: skip
_TRANSPOSES = (["T"], ["\\top"], ["!T"])
_NORMS = {"2": "", "F": "", "!F": "", "1": "1", "\\infty": "max"}
_ENTRYWISE = {"\\odot": "hadamard", "\\otimes": "kron"}


@dataclass
class Grammar:
    """How to read what is ambiguous. `met` collects the ambiguities that a parse came across."""

    functions: frozenset[str] = frozenset()
    otherwise: frozenset[str] = frozenset()
    met: set[str] = field(default_factory=set)

    def prefers(self, alternative: str) -> bool:
        self.met.add(alternative)
        return alternative in self.otherwise


def parse(tokens: Tokens, grammar: Grammar) -> Node:
    if len(tokens) > MAX_TOKENS // 4:
        raise Unreadable("the expression is too long")
    node = Parser([], grammar, 0).read(tokens)
    level = [node]
    for _ in range(2 * MAX_DEPTH):
        level = [part for parent in level for part in parent.args]
    if level:
        raise Unreadable("the formula is nested too deeply")
    return node


class Parser(Cursor):
    def __init__(self, tokens: Tokens, grammar: Grammar, depth: int) -> None:
        super().__init__(tokens)
        self.grammar = grammar
        self.depth = depth

    def within(self, tokens: Tokens) -> "Parser":
        return Parser(tokens, self.grammar, self.depth + 1)

    def read(self, tokens: Tokens) -> Node:
        for place in outermost(tokens, "\\choose", "\\over")[:1]:
            parts = [self.within([]).read(p) for p in (tokens[:place], tokens[place + 1 :])]
            is_fraction = tokens[place].text == "\\over"
            return make("div", *parts) if is_fraction else make("fn", *parts, name="binom")
        inner = self.within(tokens)
        node = inner.expression()
        if inner.peek():
            raise Unreadable(f"cannot read {inner.peek().lstrip('!@#')} here")
        return node

    def read_list(self, tokens: Tokens) -> list[Node]:
        return [self.read(part) for part in cut(tokens, ",")]

    def expression(self) -> Node:
        found = [self.signed_term()]
        while self.peek() in ("+", "-"):
            found.append(self.signed_term())
        found = operators.join_terms(fill_in(found, "sum"), self.grammar)
        return found[0] if len(found) == 1 else make("add", *found)

    def signed_term(self) -> Node:
        negative = False
        while self.peek() in ("+", "-"):
            negative ^= self.take().text == "-"
        return make("neg", self.term()) if negative else self.term()

    def term(self) -> Node:
        factors = [self.factor()]
        count = 0
        while self.starts_factor() or self.peek() in ("/", "\\cdot", "\\times", "*", *_ENTRYWISE):
            count += 1
            if count > 40:
                raise Unreadable("the product is too long")
            if self.accept("/"):
                below = [self.factor()]
                while self.starts_plain_factor() and self.grammar.prefers("wide slash"):
                    below.append(self.factor())
                factors.append(make("div", factors.pop(), product(below)))
            elif self.peek() in _ENTRYWISE:
                op = _ENTRYWISE[self.take().text]
                return make(op, product(factors), self.deeper().term())
            else:
                is_dot = self.accept("\\cdot")
                self.accept("\\times", "*")
                factor = make("neg", self.factor()) if self.accept("-") else self.factor()
                factors.append(Node("dot", (factor,)) if is_dot else factor)
        return product(fill_in(factors, "prod"))

    def deeper(self) -> "Parser":
        self.depth += 1
        return self

    def starts_factor(self) -> bool:
        ends = ("", "+", "-", ",", "/", "\\cdot", "\\times", "*", ")", "]", *_ENTRYWISE)
        return self.peek() not in ends

    def starts_plain_factor(self) -> bool:
        return is_letter(self.peek()) or self.peek() in ("(", "\\sqrt")

    def factor(self) -> Node:
        depth = self.depth
        if self.deeper().depth > MAX_DEPTH:
            raise Unreadable("the formula is nested too deeply")
        start = self.tokens[self.place].start if self.peek() else -1
        node = self.postfixes(operators.read_operator(self) or self.primary())
        self.depth = depth
        return Node(node.op, node.args, node.name, start)

    def primary(self) -> Node:
        text = self.peek()
        if text.isdecimal() or text == ".":
            return self.numeral()
        if text in BRACKETS:
            return self.group()
        if text.startswith("\\begin:"):
            return self.matrix(text)
        if text == "\\langle":
            parts = self.read_list(self.bracket())
            if self.accept("_") and texts(self.argument()) not in (["F"], ["!F"]):
                raise Unreadable("this inner product is not known")
            if len(parts) != 2:
                raise Unreadable("an inner product needs two arguments")
            return make("inner", *parts)
        if text in ("\\lvert", "\\lVert"):
            inside = self.bracket()
            return self.norm(inside) if text == "\\lVert" else make("abs", self.read(inside))
        self.take()
        if text == "\\|":
            return self.norm(self.up_to("\\|"))
        if text == "|":
            if self.accept("|"):
                return self.norm(self.up_to("|", "|"))
            return make("abs", self.read(self.up_to("|")))
        if text in _ACCENTS:
            return _decorated(self.read(self.argument()), _ACCENTS[text])
        if is_letter(text) or text in ("!0", "!1"):
            return symbol(text)
        if text.startswith('"') and text[1:].isalpha():
            return symbol(text)
        raise Unreadable("cannot read " + (text.lstrip('"') or "an empty side"))

    def numeral(self) -> Node:
        digits = self.take().text
        while self.peek().isdecimal() or (self.peek() == "." and "." not in digits):
            digits += self.take().text
        if digits == "." or len(digits) > 30 or not digits.isascii():
            raise Unreadable("cannot read this number")
        return Node("num", name=digits)

    def group(self) -> Node:
        opening, inside = self.peek(), self.bracket()
        if len(composed := cut(inside, "\\circ")) == 2 and self.peek() == "(":
            outer, inner = map(self.read, composed)
            return make("call", outer, make("call", inner, *self.read_list(self.bracket())))
        if len(cut(inside, ",")) > 1 and opening in ("(", "["):
            return make("matrix", make("list", *self.read_list(inside)), name="tuple")
        node = self.read(inside)
        if opening == "[" and {self.peek(), self.peek(2)} & {"_"}:
            start, (lower, upper) = self.place, self.scripts()
            if lower and upper and texts(upper) not in _TRANSPOSES and node.op != "sym":
                return operators.between(self, node, lower, upper)
            self.place = start
        return make("group", node) if is_variable(node) and opening != "{" else node

    def matrix(self, opening: str) -> Node:
        if opening.endswith(("cases", "layout")):
            raise Unreadable("cases are not read")
        rows = [row for row in cut(self.bracket(), "\\\\") if row]
        node = make("matrix", *(make("list", *map(self.read, cut(row, "&"))) for row in rows))
        if len({len(row.args) for row in node.args}) != 1:
            raise Unreadable("the rows of a matrix differ in length")
        return make("fn", node, name="det") if opening.endswith("vmatrix") else node

    def norm(self, inside: Tokens) -> Node:
        lower, upper = self.scripts()
        kind = "".join(texts(lower))
        if kind and kind not in _NORMS:
            raise Unreadable("this norm is not known")
        node = make("norm", self.read(inside), name="2" if kind == "2" else _NORMS.get(kind, ""))
        return make("pow", node, self.read(upper)) if upper else node

    def postfixes(self, node: Node) -> Node:
        """Powers wait until the subscripts and arguments are read, as in σ²_N(x)."""
        powers: list[Tokens] = []
        for _ in range(12):
            if self.accept("_"):
                indices = self.indices(self.argument())
                if node == symbol("e") and powers:
                    raise Unreadable("e has a subscript; its exponent may need braces")
                is_inverse = [texts(power) for power in powers] == [["-", "1"]]
                if is_inverse and len(indices) == 2 and not self.grammar.prefers("inverse entry"):
                    node, powers = self.raised(node, powers), []
                node = _indexed(node, indices)
            elif self.accept("^"):
                script = self.argument()
                words = texts(script)
                if words in (["*"], ["\\prime"]) or (len(words) == 1 and words[0][0] == '"'):
                    node = _decorated(node, words[0].replace("\\prime", "′").replace('"', "^"))
                elif is_variable(node) and node != symbol("e") and _is_label(script):
                    node = _indexed(node, self.indices(script[1:-1]))
                else:
                    powers.append(script)
            elif self.accept("'"):
                node = _decorated(node, "′") if is_variable(node) else make("T", node)
            elif self.accept("!"):
                node, powers = make("fn", self.raised(node, powers), name="factorial"), []
            elif self.accept("\\%"):
                node = make("div", node, Node("num", name="100"), name="percent")
            elif self.peek() == "(" and is_variable(node) and (called := self.call(node, powers)):
                node = called
            else:
                break
        return self.raised(node.args[0] if node.op == "group" else node, powers)

    def call(self, head: Node, powers: list[Tokens]) -> Node | None:
        start = self.place
        arguments = self.read_list(self.bracket())
        letter = letter_of(head)
        is_simple = len(arguments) > 1 or bool(letter_of(arguments[0])) or arguments[0].op == "num"
        is_power = letter == "e" or any(texts(p) not in (["2"], *_TRANSPOSES) for p in powers)
        if not is_power and (is_simple or letter in self.grammar.functions):
            return make("call", head, *arguments)
        self.grammar.met.add(f"call {letter}")
        self.place = start
        return None

    def raised(self, node: Node, powers: list[Tokens]) -> Node:
        for script in powers:
            words = texts(script)
            if words[:1] == ["-"] and words[1:] in _TRANSPOSES:
                node = make("T", inverse(node))
            elif words == ["T"]:
                node = make("T", node, name="or a power")
            elif words in _TRANSPOSES:
                node = make("T", node)
            elif node == symbol("e"):
                node = make("fn", self.read(script), name="exp")
            else:
                node = make("pow", node, self.read(script))
        return node

    def indices(self, tokens: Tokens) -> list[Node]:
        found: list[Node] = []
        for part in cut(tokens, ","):
            words = texts(part)
            if words and words[0][0] == '"' and len(words) == 1:
                found.append(symbol(words[0]))
            elif words in (["*"], ["\\perp"]) or "\\mid" in words or "|" in words or ":" in words:
                found.append(symbol('"' + "".join(words).replace("\\mid", "|").lstrip("\\")))
            elif len(words) > 2 and all(map(is_letter, words)) and set(words) - set("ijklmn"):
                found.append(symbol('"' + "".join(words)))
            else:
                node = self.read(part)
                found += node.args if node.op == "mul" and node.args[0].op != "num" else [node]
        return found


def _is_label(script: Tokens) -> bool:
    """A short superscript in brackets, as in x^{(n)}."""
    return len(script) <= 5 and texts(script[:1] + script[-1:]) == ["(", ")"]


def _indexed(node: Node, indices: list[Node]) -> Node:
    if node.op == "group":
        return make("sub", node.args[0], *indices, name="entry" * (node.args[0].op == "sub"))
    return make("sub", *(node.args if node.op == "sub" else (node,)), *indices)


def _decorated(node: Node, mark: str) -> Node:
    if node.op == "sub":
        return node.having(_decorated(node.args[0], mark), *node.args[1:])
    if node.op != "sym":
        raise Unreadable("a mark on a whole expression is not read")
    return symbol(node.name + mark)
