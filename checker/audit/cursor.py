"""A position in a run of tokens, and ways to take brackets from it."""

from itertools import pairwise

from checker.audit.chains import nesting
from checker.audit.limits import Unreadable
from checker.audit.macros import Token

Tokens = list[Token]
BRACKETS = ("(", "[", "\\{", "{")


class Cursor:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.place = 0

    def peek(self, ahead: int = 0) -> str:
        place = self.place + ahead
        return self.tokens[place].text if place < len(self.tokens) else ""

    def take(self) -> Token:
        if self.place >= len(self.tokens):
            raise Unreadable("the expression stops short")
        self.place += 1
        return self.tokens[self.place - 1]

    def accept(self, *texts: str) -> bool:
        found = self.peek() in texts
        self.place += found
        return found

    def bracket(self) -> Tokens:
        """What lies between the bracket that opens here and its partner."""
        depth = 0
        for end in range(self.place, len(self.tokens)):
            depth += nesting(self.tokens[end])
            if depth == 0:
                start, self.place = self.place + 1, end + 1
                return self.tokens[start:end]
        raise Unreadable("a bracket is not closed")

    def argument(self) -> Tokens:
        return self.bracket() if self.peek() == "{" else [self.take()]

    def up_to(self, *closing: str) -> Tokens:
        """What lies before the next closing bars."""
        rest = self.tokens[self.place :]
        for end in outermost(rest, closing[0]):
            if end and texts(rest[end : end + len(closing)]) == list(closing):
                self.place += end + len(closing)
                return rest[:end]
        raise Unreadable("a bar is not closed")

    def scripts(self) -> tuple[Tokens, Tokens]:
        """The subscript and the superscript, in either order."""
        found: dict[str, Tokens] = {}
        while self.peek() in ("_", "^") and self.peek() not in found:
            mark = self.take().text
            found[mark] = self.argument()
        return found.get("_", []), found.get("^", [])


def texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def outermost(tokens: Tokens, *marks: str) -> list[int]:
    places, depth = [], 0
    for place, token in enumerate(tokens):
        if depth == 0 and token.text in marks:
            places.append(place)
        depth += nesting(token)
    return places


def cut(tokens: Tokens, *marks: str) -> list[Tokens]:
    edges = [-1, *outermost(tokens, *marks), len(tokens)]
    return [tokens[start + 1 : end] for start, end in pairwise(edges)]


def cut_at_condition(tokens: Tokens) -> tuple[Tokens, Tokens | None]:
    bars = outermost(tokens, "|")
    places = outermost(tokens, "\\mid") or (bars if len(bars) % 2 else outermost(tokens, ";"))
    return (tokens[: places[0]], tokens[places[0] + 1 :]) if places else (tokens, None)
