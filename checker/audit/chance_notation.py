"""Parses probabilities, named distributions, expectations and divergences."""

from typing import TYPE_CHECKING

from checker.audit.cursor import BRACKETS, Tokens, cut, cut_at_condition, outermost, texts
from checker.audit.limits import Unreadable
from checker.audit.spelling import is_letter
from checker.audit.tree import NONE, Node, make, symbol

if TYPE_CHECKING:
    from checker.audit.parser import Parser

_FAMILIES = {
    spelling: (family, arity)
    for family, arity, spellings in [
        ("N", 2, "@n normal gauss gaussian"),
        ("Gam", 2, "gam gamma ga"),
        ("Beta", 2, "beta"),
        ("Bern", 1, "bern ber bernoulli"),
        ("Bin", 2, "bin binomial binom"),
        ("Poi", 1, "poi pois poisson po"),
        ("Exp", 1, "expon exponential"),
        ("U", 2, "@u unif uniform"),
        ("St", 3, "st"),
        ("Lap", 2, "lap laplace"),
        ("Dir", 1, "dir dirichlet"),
    ]
    for spelling in spellings.split()
}
_MOMENTS = {"#E": "E", "#V": "var", '"var': "var", '"cov': "cov", "\\E": "E"}
_MOMENTS |= {"\\Var": "var", "\\Cov": "cov", "\\var": "var", "\\cov": "cov"}


def read_chance(parser: "Parser") -> Node | None:
    text, start = parser.peek(), parser.place
    word = text.lower() if text.startswith('"') else text
    node = None
    if family := _FAMILIES.get(word.lstrip('"').replace("@N", "@n").replace("@U", "@u")):
        node = _distribution(parser, *family)
    elif text in ("N", "U") and parser.peek(1) == "(":
        node = _distribution(parser, text, 2)
    elif word in _MOMENTS or text in ("E", "!E", "V"):
        node = _moment(parser, _MOMENTS.get(word))
    elif word in ('"kl', "\\KL", "D", "@D", "K"):
        node = _divergence(parser)
    elif text in ("p", "P", "q", "#P"):
        node = _probability(parser)
    if node is None:
        parser.place = start
    return node


def read_law(parser: "Parser") -> Node | None:
    """After ∼, Exp is a distribution and not the function."""
    if parser.peek() == '"Exp':
        return _distribution(parser, "Exp", 1)
    return read_chance(parser)


def _distribution(parser: "Parser", family: str, arity: int) -> Node | None:
    parser.take()
    if parser.peek() not in ("(", "["):
        return None
    before, after = cut_at_condition(parser.bracket())
    if len(cut(after or before, ",")) != arity:
        return None
    if after is None:
        return make("dist", NONE, *parser.read_list(before), name=family)
    points = parser.read_list(before)
    point = points[0] if len(points) == 1 else make("matrix", *(make("list", p) for p in points))
    return make("dist", point, *parser.read_list(after), name=family)


def _moment(parser: "Parser", kind: str | None) -> Node | None:
    letter = parser.take().text
    lower, upper = parser.scripts()
    if kind is None:
        # A plain E is as often an error function, as in E(w).
        inside = texts(parser.tokens[parser.place + 1 : parser.place + 6])
        is_random = parser.peek() == "(" and letter == "E" and {"X", "Y", "Z"} & set(inside)
        if parser.peek() not in ("[", "\\{") and not is_random:
            return None
        kind = "var" if letter == "V" else "E"
    if parser.peek() in BRACKETS:
        before, after = cut_at_condition(parser.bracket())
        bodies = parser.read_list(before)
    else:
        bodies, after = [parser.factor()], None
    if len(bodies) > (2 if kind == "cov" else 1):
        raise Unreadable("an expectation has too many arguments")
    given = make("list", *_events(parser, after or []))
    node = make("moment", _measure(parser, lower), given, *bodies, name=kind)
    return make("pow", node, parser.read(upper)) if upper else node


def _measure(parser: "Parser", lower: Tokens) -> Node:
    if not lower:
        return NONE
    if len(halves := cut(lower, "\\sim")) == 2:
        variable, law = map(parser.read, halves)
        if law.op == "dist":
            return law.having(variable, *law.args[1:])
        if law.op == "sym":
            return make("prob", make("list", variable), make("list"), name=law.name)
        return law
    before, after = cut_at_condition(lower)
    if after is not None:
        lists = (make("list", *_events(parser, part)) for part in (before, after))
        return make("prob", *lists, name="p")
    parts = parser.read_list(lower)
    return parts[0] if parts[0].op in ("prob", "dist") else make("list", *parts)


def _divergence(parser: "Parser") -> Node | None:
    letter = parser.take().text
    if letter == "K" and not parser.accept("L"):
        return None
    if letter.endswith("D") and "KL" not in "".join(texts(parser.scripts()[0])).upper():
        return None
    if parser.peek() not in BRACKETS:
        return None
    inside = parser.bracket()
    halves = [half for half in cut(inside, "\\|") if half]
    if len(halves) != 2:
        bars = outermost(inside, "|", "\\mid")
        if len(bars) != 2 or bars[1] != bars[0] + 1:
            raise Unreadable("this divergence is not read")
        halves = [inside[: bars[0]], inside[bars[1] + 1 :]]
    return make("kl", *map(parser.read, halves))


def _probability(parser: "Parser") -> Node | None:
    letter = parser.take().text
    lower, upper = parser.scripts()
    if parser.peek() != "(" and not (letter.endswith("P") and parser.peek() in ("[", "\\{")):
        return None
    before, after = cut_at_condition(parser.bracket())
    is_product = after is None and outermost(before, "+", "-") and not outermost(before, "=")
    if is_product or (upper and texts(upper) != ["*"]) or '"' in "".join(texts(upper)):
        return None
    label = "".join(texts(lower))
    # The X of p_X(x) adds nothing.
    label = "" if label.lower() == "".join(texts(before)).lower() else label
    name = letter[-1].lower() + (f"_{label}" if label else "") + "*" * bool(upper)
    lists = (make("list", *_events(parser, part)) for part in (before, after or []))
    return make("prob", *lists, name=name)


def _events(parser: "Parser", tokens: Tokens) -> list[Node]:
    parts = [part for part in cut(tokens, ",", ";", "\\cap") if part]
    events: list[Node] = []
    while parts:
        part = parts.pop(0)
        if texts(part) == ["\\dots"] and events and parts:
            events.append(make("range", events.pop(), parser.read(parts.pop(0))))
        elif len(halves := cut(part, "=")) == 2:
            events.append(make("event", *map(parser.read, halves)))
        elif len(part) > 2 and all(is_letter(text) and text.islower() for text in texts(part)):
            events.append(symbol('"' + "".join(texts(part))))
        elif part[0].text == "\\neg":
            events.append(make("not", parser.read(part[1:])))
        elif texts(part[1:]) == ["^", "c"]:
            events.append(make("not", parser.read(part[:1])))
        else:
            events.append(parser.read(part))
    return events
