"""Groups passages into sections, and parses each formula into statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from checker.audit import chains, macros
from checker.audit.chance_notation import read_law
from checker.audit.limits import Budget, Exhausted, Unreadable
from checker.audit.macros import Macro, Token
from checker.audit.parser import Grammar, Parser, parse
from checker.audit.passages import Passage, of_declaration
from checker.audit.spelling import is_letter, respell
from checker.audit.tree import Node, letter_of, walk

_SAME_SECTION = re.compile(r"(?i)\W*(solution|answer|proof|derivation|part|step|hint|[a-h]\))")
_REFERENCE = re.compile(r"\\(?:eq|c|auto)?ref\{([^{}]{1,80})\}")
_LABEL = re.compile(r"\\label\{([^{}]{1,80})\}")
_USUALLY_FUNCTIONS = {"f", "g", "h", "σ", "ψ", "φ", "!φ", "Φ", "F", "B", "@B", "@L", "ℓ"}


@dataclass
class Side:
    tokens: list[Token]
    text: str
    node: Node | None = None
    problem: str = ""
    ambiguities: set[str] = field(default_factory=set)

    @property
    def letters(self) -> set[str]:
        return {token.text for token in self.tokens if is_letter(token.text)}


@dataclass(eq=False)
class Statement:
    passage: Passage
    # The passage's place in the manuscript, and the statement's among all statements.
    place: int
    order: int
    sides: list[Side]
    signs: list[Token]
    # The prose since the last statement with a sign, and the words inside the formula.
    before: str
    lead: str
    is_declared: bool
    functions: frozenset[str] = frozenset()

    def line_of(self, link: int) -> int:
        return self.passage.line_at(self.signs[link].start)


@dataclass
class Section:
    statements: list[Statement] = field(default_factory=list)
    # The prose, with the statements of each formula standing in its place.
    flow: list[str | list[Statement]] = field(default_factory=list)
    citations: set[str] = field(default_factory=set)
    labels: dict[str, list[Statement]] = field(default_factory=dict)
    is_preamble: bool = False


def sections_of(passages: list[Passage], budget: Budget) -> list[Section]:
    sections = [Section(is_preamble=True)]
    known: dict[str, Macro] = {}
    order, before = 0, ""
    for place, passage, is_declared in _with_declarations_opened(passages):
        section = sections[-1]
        if passage.kind == "heading" and not _SAME_SECTION.match(passage.text):
            sections.append(Section())
            before = ""
            continue
        section.citations.update(_REFERENCE.findall(passage.text))
        if passage.kind not in ("inline", "display") or _REFERENCE.fullmatch(passage.text):
            section.flow.append(passage.text)
            before = (before + passage.text)[-600:]
            continue
        found = []
        for chain, problem in _chains(passage, known, budget):
            sides = [Side(side, _source(passage, side), problem=problem) for side in chain.sides]
            earlier = next((s for s in section.statements[:-9:-1] if s.signs), None)
            if earlier and not chain.sides[0] and not problem and passage.kind == "display":
                sides[0] = earlier.sides[-1]
            order += 1
            lead = chain.lead
            found.append(
                Statement(passage, place, order, sides, chain.signs, before, lead, is_declared)
            )
        before = "" if any(s.signs for s in found) else before[-1200:] + " _ "
        section.statements += found
        section.flow.append(found)
        section.labels |= dict.fromkeys(_LABEL.findall(passage.text), found)
    for section in sections:
        _parse_all(section.statements, budget)
    return sections


def _with_declarations_opened(passages: list[Passage]) -> Iterator[tuple[int, Passage, bool]]:
    for place, passage in enumerate(passages):
        if passage.kind != "declaration":
            yield place, passage, False
        elif passage.text.startswith("$$\\") and passage.text.endswith("$$"):
            yield place, Passage("display", passage.text[2:-2], passage.file, passage.line), True
        else:
            yield from ((place, part, True) for part in of_declaration(passage))


def _chains(
    passage: Passage, known: dict[str, Macro], budget: Budget
) -> list[tuple[chains.Chain, str]]:
    try:
        budget.spend(len(passage.text) / 5)
        tokens = macros.expand(passage.text, known, budget)
        budget.spend(len(tokens) / 5)
        return [(chain, "") for chain in chains.split(respell(tokens))]
    except (Unreadable, Exhausted) as error:
        # The signs are still counted, so that the report says how many went unchecked.
        signs = re.finditer(r"=|\\propto|\\approx", passage.text)
        chain = chains.Chain(signs=[Token("=", *sign.span()) for sign in signs])
        chain.sides = [[] for _ in range(len(chain.signs) + 1)]
        return [(chain, str(error) or "the time allowed ran out")]


def _source(passage: Passage, tokens: list[Token]) -> str:
    if not tokens:
        return ""
    text = passage.text
    start, end = min(t.start for t in tokens), max(t.end for t in tokens)
    # Font commands and their braces leave no token.
    opening = re.search(
        r"(?:\\[A-Za-z]+\s*\{|\{\s*\\[a-z]+\s*)+$", text[max(0, start - 40) : start]
    )
    source = text[start - len(opening[0]) if opening else start : end]
    source += "}" * max(
        0, len(re.findall(r"(?<!\\)\{", source)) - len(re.findall(r"(?<!\\)\}", source))
    )
    return " ".join(source.split())


def _parse_all(statements: list[Statement], budget: Budget) -> None:
    """Whether f(x + y) is a product depends on how f is used in the rest of the section."""
    for statement in statements:
        for place in range(len(statement.sides)):
            _parse_side(statement, place, budget)
    if budget.is_spent:
        return
    functions = _functions(statements)
    calls = {f"call {letter}" for letter in functions}
    for statement in statements:
        statement.functions = functions
        for place, side in enumerate(statement.sides):
            if not calls.isdisjoint(side.ambiguities):
                _parse_side(statement, place, budget)
            side.ambiguities = {name for name in side.ambiguities if not name.startswith("call ")}


def _parse_side(statement: Statement, place: int, budget: Budget) -> None:
    side, grammar = statement.sides[place], Grammar(statement.functions)
    if side.problem and not side.tokens:
        return
    try:
        budget.spend(len(side.tokens))
        if place and statement.signs[place - 1].text == "\\sim":
            side.node = read_law(Parser(side.tokens, grammar, 0))
        else:
            side.node = parse(side.tokens, grammar)
    except (Unreadable, Exhausted) as error:
        side.node, side.problem = None, str(error) or "the time allowed ran out"
    side.ambiguities = grammar.met


def _functions(statements: list[Statement]) -> frozenset[str]:
    called, bare, defined = set[str](), set[str](), set[str]()
    for statement in statements:
        first = statement.sides[0].node
        if first and first.op == "call" and statement.signs:
            defined.add(letter_of(first))
        for side in statement.sides:
            if side.node:
                called |= {letter_of(node) for node in walk(side.node) if node.op == "call"}
            if statement.signs:
                texts = [token.text for token in side.tokens]
                following = zip(texts, [*texts[1:], ""], strict=False)
                bare |= {text for text, after in following if after not in ("(", "_", "'")}
    return frozenset((called | _USUALLY_FUNCTIONS) - bare | (defined - (bare & {"σ", "x", "y"})))
