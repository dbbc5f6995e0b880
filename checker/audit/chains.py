"""Cuts a formula into statements, each a chain of sides joined by relation signs."""

from dataclasses import dataclass, field

from checker.audit.macros import Token

JUDGED = ("=", ":=", "∝", "≈")
OPENERS = {"(", "[", "{", "\\{", "\\langle", "\\lvert", "\\lVert"}
CLOSERS = {")", "]", "}", "\\}", "\\rangle", "\\rvert", "\\rVert", "\\end"}
_RELATIONS = {*JUDGED, "<", ">", "≤", "≥", "≠"} | {
    f"\\{name}" for name in ("sim", "in", "to", "rightarrow", "leftarrow", "succ", "succeq", "ll")
}
_OPERATORS = {"+", "-", "\\times", "\\cdot"}
_CONNECTIVES = {"and", "or", "if", "for", "where", "with", "so", "since", "when", "by", "as", "iff"}


@dataclass
class Chain:
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    # The words or the arrow before it, inside the formula.
    lead: str = ""


def nesting(token: Token) -> int:
    return (token.text in OPENERS or token.text.startswith("\\begin:")) - (token.text in CLOSERS)


def split(tokens: list[Token]) -> list[Chain]:
    chains: list[Chain] = []
    main: Chain | None = None
    for row in _rows(tokens):
        first, *others = _statements(row) or [Chain()]
        if main and _continues(main, first, row):
            # A sign or an operator may be written on both sides of a line break.
            if not main.sides[-1] and not first.sides[0] and main.signs and first.signs:
                del main.sides[-1], main.signs[-1]
            ending, opening = main.sides[-1][-1:], first.sides[0][:1]
            if ending and opening and ending[0].text == opening[0].text in _OPERATORS:
                main.sides[-1].pop()
            main.sides[-1] += first.sides[0]
            main.sides += first.sides[1:]
            main.signs += first.signs
        else:
            chains.append(first)
            main = first
        chains += others
        if others and others[-1].signs and others[-1].lead == "\\implies":
            main = others[-1]
    return [chain for chain in chains if any(chain.sides)]


def _continues(chain: Chain, following: Chain, row: list[Token]) -> bool:
    if following.lead:
        return False
    if not (following.sides[0] and following.signs and chain.signs and chain.sides[-1]):
        return True
    starts_as_a_term = following.sides[0][0].text in ("+", "\\times", "\\cdot") or (
        following.sides[0][0].text == "-" and row[0].text == "&"
    )
    return starts_as_a_term or chain.sides[-1][-1].text in _OPERATORS


def _rows(tokens: list[Token]) -> list[list[Token]]:
    """Breaks inside brackets are dropped, unless a sign follows: then a bracket was left open."""
    if tokens and tokens[0].text == "\\begin:layout":
        tokens = tokens[1:-1]
    rows: list[list[Token]] = [[]]
    depth = matrices = 0
    for place, token in enumerate(tokens):
        matrices += token.text.startswith("\\begin:") - (token.text == "\\end")
        depth = max(0, depth + nesting(token))
        if token.text != "\\\\" or matrices > 0:
            rows[-1].append(token)
        elif not depth or any(t.text in JUDGED for t in tokens[place + 1 : place + 3]):
            rows.append([])
            depth = 0
    return [row for row in rows if any(token.text != "&" for token in row)]


def _statements(row: list[Token]) -> list[Chain]:
    chains = [Chain()]
    depth = matrices = 0
    for place, token in enumerate(row):
        text, chain = token.text, chains[-1]
        matrices += text.startswith("\\begin:") - (text == "\\end")
        before = row[place - 1].text if place else ""
        after = next((t.text for t in row[place + 1 : place + 5] if t.text != "&"), "")
        if depth == 0 and (text == "\\quad" or text == before == "&"):
            joins = after in _OPERATORS - {"-"} or after in _RELATIONS or not chain.sides[-1]
            if not joins and chain.sides[-1][-1].text not in _OPERATORS:
                chains.append(Chain())
        elif text in ("&", "\\quad") and matrices <= 0:
            continue
        elif depth == 0 and text in _RELATIONS:
            chain.signs.append(token)
            chain.sides.append([])
        elif depth == 0 and before not in ("_", "^") and _separates(text, after):
            if any(chain.sides):
                chains.append(Chain())
            chains[-1].lead += "" if text in ",;.:" else text.lstrip('"')
        else:
            chain.sides[-1].append(token)
            depth = max(0, depth + nesting(token))
    return [chain for chain in chains if any(chain.sides) or chain is chains[0]]


def _separates(text: str, after: str) -> bool:
    if text.startswith('"'):
        words = text[1:].lower()
        is_a_term = words.startswith(("const", "terms"))
        return not is_a_term and (" " in words or words in _CONNECTIVES or words[0] in "(,")
    return text in (",", ";", ":", "\\implies") or (text == "." and not after.isdigit())
