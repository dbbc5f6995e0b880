"""Parses functions, sums, integrals and derivatives, and decides how far each one reaches."""

from itertools import pairwise
from typing import TYPE_CHECKING

from checker.audit.chance_notation import read_chance
from checker.audit.cursor import BRACKETS, Cursor, Tokens, cut, outermost, texts
from checker.audit.limits import Unreadable
from checker.audit.spelling import is_letter
from checker.audit.tree import (
    NONE,
    Node,
    free_letters,
    is_variable,
    make,
    number,
    product,
    symbol,
)

if TYPE_CHECKING:
    from checker.audit.parser import Grammar, Parser

_SAME = "exp log det tr sin cos tan sinh cosh tanh arctan arcsin arccos max min erf cot sec diag"
_FUNCTIONS = {name: name for name in f"{_SAME} sigmoid logit softplus sign".split()} | {
    "ln": "log",
    "trace": "tr",
    "sgn": "sign",
}
_INTEGRALS = {"\\int": 1, "\\iint": 2, "\\iiint": 3}
_DIFFERENTIALS = ("d", "\\dd", "\\partial")


def read_operator(parser: "Parser") -> Node | None:
    text = parser.peek()
    word = text[1:].lower() if text.startswith('"') else ""
    if word in _FUNCTIONS:
        return _function(parser, _FUNCTIONS[word])
    if word.startswith(("const", "cst", "terms")):
        parser.take()
        return Node("const")
    if text == "Γ" and parser.peek(1) == "(":
        return _function(parser, "gamma")
    if text in _INTEGRALS:
        return _integral(parser)
    if text in ("\\sum", "\\prod"):
        return _big_operator(parser)
    if parser.accept("\\infty", "\\dots"):
        return Node(text[1:])
    if parser.accept("\\frac"):
        above, below = parser.argument(), parser.argument()
        return _leibniz(parser, above, below) or make("div", parser.read(above), parser.read(below))
    if parser.accept("\\binom"):
        return make("fn", *(parser.read(parser.argument()) for _ in range(2)), name="binom")
    if parser.accept("\\sqrt"):
        degree = parser.read(parser.bracket()) if parser.peek() == "[" else number(2)
        return make("pow", parser.read(parser.argument()), make("div", number(1), degree))
    if parser.accept("\\norm"):
        return parser.norm(parser.argument())
    if parser.accept("\\abs"):
        return make("abs", parser.read(parser.argument()))
    if parser.accept("\\qty", "\\pqty", "\\bqty", "\\Bqty"):
        return parser.read(parser.bracket())
    if parser.accept("\\dv", "\\pdv"):
        return _physics_derivative(parser)
    if parser.accept("\\nabla", "\\grad", "\\partial"):
        lower, upper = parser.scripts()
        if upper and texts(upper) != ["2"]:
            raise Unreadable("this derivative is not read")
        variable = parser.read(lower) if lower else NONE
        return _derivative([variable] * (2 if upper else 1), _operand(parser))
    return read_chance(parser)


def _function(parser: "Parser", name: str) -> Node:
    spelled = parser.take().text
    base, power = parser.scripts()
    if (base and name != "log") or texts(power[:1]) == ["-"]:
        raise Unreadable(f"{name} with this script is not read")
    if parser.peek() in BRACKETS:
        start = parser.place
        arguments = parser.read_list(parser.bracket())
        # The logarithm of a power, or of a product that starts with a bracket.
        if name in ("log", "det") and len(arguments) == 1:
            is_raised = parser.peek() == "^" and not parser.grammar.prefers("power of a function")
            if is_raised or (parser.starts_plain_factor() and parser.grammar.prefers("wide log")):
                parser.place = start
                arguments = [parser.factor() if is_raised else _run_of_factors(parser)]
    else:
        arguments = [_run_of_factors(parser)]
    node = make("fn", *arguments, name=name)
    if spelled == '"log' and not base and not free_letters(node):
        base_two = parser.grammar.prefers("bits")
        node = make("div", node, make("fn", number(2), name="log")) if base_two else node
    if base:
        node = make("div", node, make("fn", parser.read(base), name="log"))
    return make("pow", node, parser.read(power)) if power else node


def _run_of_factors(parser: "Parser") -> Node:
    factors = [make("neg", parser.factor()) if parser.accept("-") else parser.factor()]
    while (is_letter(parser.peek()) or parser.peek() == "(") and not parser.grammar.prefers(
        "narrow log"
    ):
        factors.append(parser.factor())
    if parser.peek() == "/" and parser.grammar.prefers("wide log"):
        parser.take()
        return make("div", product(factors), parser.factor())
    return product(factors)


def _big_operator(parser: "Parser") -> Node:
    op = parser.take().text[1:]
    lower, upper = parser.scripts()
    if texts(lower[:1]) == ["\\substack"]:
        lower = [t._replace(text=",") if t.text == "\\\\" else t for t in lower[2:-1]]
    ranges, condition = _ranges(parser, lower)
    last = parser.read(upper) if upper else NONE
    body = parser.term()
    factors = list(body.args) if body.op == "mul" else [body]
    names = {index.name for index, _ in ranges}
    used = max((i for i, f in enumerate(factors) if names & free_letters(f)), default=len(factors))
    after = factors[used + 1 :]
    if after and op == "prod":
        is_separate = after[0].op in ("prod", "dot", "prob", "dist")
        after = after if is_separate != parser.grammar.prefers("reach of a product") else []
    node = product(factors[: len(factors) - len(after)])
    for index, first in ranges[::-1]:
        node = make(op, index, first, last, condition, node)
        condition = NONE
    return product([node, *after])


def _ranges(parser: "Parser", lower: Tokens) -> tuple[list[tuple[Node, Node]], Node]:
    ranges: list[tuple[Node, Node]] = []
    condition = NONE
    for part in cut(lower, ","):
        signs = outermost(part, "=", "≠", "<", ">", "≤", "≥")
        if len(signs) > 1 or not part:
            raise Unreadable("the range of this sum is not read")
        left = parser.read(part[: signs[0]] if signs else part)
        indices = list(left.args) if left.op == "mul" else [left]
        if not all(map(is_variable, indices)):
            raise Unreadable("the range of this sum is not read")
        known = [index for index, _ in ranges]
        ranges += [(index, NONE) for index in indices if index not in known]
        if signs:
            sign, right = part[signs[0]].text, parser.read(part[signs[0] + 1 :])
            if right.op == "num" and sign != "=":
                raise Unreadable("the range of this sum is not read")
            if sign == "=":
                ranges = [(index, right if first == NONE else first) for index, first in ranges]
            else:
                condition = make("compare", left, right, name=sign)
                is_new = right.op == "sym" and all(right != index for index, _ in ranges)
                if is_new and parser.grammar.prefers("sum over pairs"):
                    ranges.append((right, NONE))
    return ranges, condition


def join_terms(found: list[Node], grammar: "Grammar") -> list[Node]:
    """In Σ a_i + b_i the sum takes in the later terms that use its index."""
    for place, term in enumerate(found[:-1]):
        if term.op != "sum" or term.args[0].op != "sym":
            continue
        index = term.args[0].name
        later = [i for i in range(place + 1, len(found)) if index in free_letters(found[i])]
        if later and not grammar.prefers("narrow sum"):
            body = make("add", term.args[4], *found[place + 1 : later[-1] + 1])
            rest = join_terms(found[later[-1] + 1 :], grammar)
            return [*found[:place], term.having(*term.args[:4], body), *rest]
    return found


def _integral(parser: "Parser") -> Node:
    count = _INTEGRALS[parser.take().text]
    lower, upper = parser.scripts()
    if bool(lower) != bool(upper) and "#R" not in texts(lower):
        raise Unreadable("the region of this integral is not read")
    limits = [parser.read(lower), parser.read(upper)] if upper else [NONE, NONE]
    rest = parser.tokens[parser.place :]
    open_integrals, body, variables = count, list(rest[:0]), list[Node]()
    position = 0
    for place in outermost(rest, "d", "\\dd", *_INTEGRALS):
        if rest[place].text in _INTEGRALS:
            open_integrals += _INTEGRALS[rest[place].text]
            continue
        cursor = parser.within(rest[place + 1 :])
        is_script = place and rest[place - 1].text in ("_", "^")
        if is_script or not (is_letter(cursor.peek()) or cursor.peek() in ("{", "\\hat")):
            continue
        open_integrals -= 1
        if open_integrals < count:
            variables.append(_variable(cursor))
            body += rest[position:place]
            position = place + 1 + cursor.place
        if open_integrals == 0:
            break
    else:
        raise Unreadable("an integral has no differential")
    parser.place += position
    has_no_body = not body and not parser.starts_factor()
    node = number(1) if has_no_body else parser.read(body) if body else parser.term()
    for variable in variables:
        node = make("int", variable, *limits, node)
    return node


def _variable(parser: "Parser") -> Node:
    node = parser.primary()
    while parser.accept("'"):
        node = symbol(node.name + "′")
    return make("sub", node, *parser.indices(parser.argument())) if parser.accept("_") else node


def between(parser: "Parser", body: Node, lower: Tokens, upper: Tokens) -> Node:
    """[F(x)] from a to b."""
    first, last = cut(lower, "="), cut(upper, "=")
    after = texts(parser.tokens)
    # By parts, the variable is that of the integral beside the brackets.
    beside = [letter for d, letter in pairwise(after) if d == "d" and letter in free_letters(body)]
    known = beside or sorted(free_letters(body) & {"x"} or free_letters(body))
    variable = symbol(known[0]) if len(set(known)) == 1 else NONE
    variable = parser.read(first[0]) if len(first) > 1 else variable
    return make("between", variable, parser.read(first[-1]), parser.read(last[-1]), body)


def _leibniz(parser: "Parser", above: Tokens, below: Tokens) -> Node | None:
    if not (above and len(below) > 1 and above[0].text == below[0].text in _DIFFERENTIALS):
        return None
    if above[0].text == "d" and not is_letter(below[1].text):
        return None
    top = Cursor(above[1:])
    order = "".join(texts(top.scripts()[1])) or "1"
    variables = [parser.read(part) for part in cut(below[1:], below[0].text)]
    if len(variables) == 1 and order in ("2", "3") and variables[0].op == "pow":
        variables = [variables[0].args[0]] * int(order)
    if str(len(variables)) != order:
        raise Unreadable("the order of this derivative is not read")
    rest = top.tokens[top.place :]
    return _derivative(variables, parser.read(rest) if rest else _operand(parser))


def _physics_derivative(parser: "Parser") -> Node:
    parser.accept("*")
    order = "".join(texts(parser.bracket())) if parser.peek() == "[" else "1"
    if order not in ("1", "2", "3"):
        raise Unreadable("the order of this derivative is not read")
    parts = [parser.read(parser.argument())]
    while parser.peek() == "{" and len(parts) < 3:
        parts.append(parser.read(parser.argument()))
    if len(parts) == 1:
        return _derivative(parts * int(order), _operand(parser))
    return _derivative(parts[1:] * int(order), parts[0])


def _operand(parser: "Parser") -> Node:
    start = parser.place
    whole = parser.signed_term()
    if whole.op == "mul" and parser.grammar.prefers("narrow derivative"):
        parser.place = start
        return parser.factor()
    return whole


def _derivative(variables: list[Node], body: Node) -> Node:
    for variable in variables[::-1]:
        if variable.op == "T":
            body = make("diff", variable.args[0], body, NONE, name="row")
        else:
            body = make("diff", variable, body, NONE)
    return body
