"""Splits LaTeX into tokens and expands the author's macros."""

import re
from typing import NamedTuple

from checker.audit.limits import MAX_TOKENS, Budget, Unreadable


class Token(NamedTuple):
    """`start` and `end` are offsets in the formula; a macro's tokens have those of its name."""

    text: str
    start: int
    end: int


class Macro(NamedTuple):
    arity: int
    default: list[Token] | None
    body: list[Token]


_TOKEN = re.compile(r"\\[A-Za-z]+|\\[\s\S]|#\d|\s+|\.\.\.|:=|%[^\n]*\n|[\s\S]")
_DEFINERS = {"\\newcommand", "\\renewcommand", "\\providecommand", "\\def", "\\DeclareMathOperator"}
_MAX_EXPANSIONS = 1000


def tokenize(source: str) -> list[Token]:
    return [
        Token(
            " " if match[0].isspace() or match[0][0] == "%" != match[0] else match[0], *match.span()
        )
        for match in _TOKEN.finditer(source)
    ]


def expand(source: str, macros: dict[str, Macro], budget: Budget) -> list[Token]:
    """The formula's tokens. Macros that it defines are added to `macros`."""
    pending = tokenize(source)[::-1]
    done: list[Token] = []
    expansions = copied = 0
    while pending:
        token = pending.pop()
        if token.text in _DEFINERS:
            _define(token.text, pending, macros)
        elif macro := macros.get(token.text):
            body = _body_for(token, macro, pending)
            pending += body[::-1]
            budget.spend(max(len(body), len(macro.body)) / 5)
            expansions, copied = expansions + 1, copied + len(body)
            if expansions > _MAX_EXPANSIONS or copied > 4 * MAX_TOKENS:
                raise Unreadable(f"the macro {token.text} expands without end")
        else:
            done.append(token)
    return done


def take_argument(pending: list[Token], opening: str = "{", closing: str = "}") -> list[Token]:
    """Pops one group, or one token, from tokens that are held in reverse."""
    if not comes_next(pending, opening):
        return [pending.pop()] if pending else []
    pending.pop()
    taken, depth = [], 1
    while pending:
        token = pending.pop()
        depth += (token.text == opening) - (token.text == closing)
        if depth == 0:
            break
        taken.append(token)
    return taken


def comes_next(pending: list[Token], text: str) -> bool:
    while pending and pending[-1].text == " ":
        pending.pop()
    return bool(pending) and pending[-1].text == text


def _optional(pending: list[Token]) -> list[Token] | None:
    return take_argument(pending, "[", "]") if comes_next(pending, "[") else None


def _body_for(call: Token, macro: Macro, pending: list[Token]) -> list[Token]:
    arguments = [] if macro.default is None else [_optional(pending) or macro.default]
    arguments += [take_argument(pending) for _ in range(macro.arity - len(arguments))]
    by_name = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
    end = max([call.end, *(argument[-1].end for argument in arguments if argument)])
    body: list[Token] = []
    for token in macro.body:
        body += by_name.get(token.text, [Token(token.text, call.start, end)])
        if len(body) > 4 * MAX_TOKENS:
            break
    return body


def _define(command: str, pending: list[Token], macros: dict[str, Macro]) -> None:
    if comes_next(pending, "*"):
        pending.pop()
    name = "".join(token.text for token in take_argument(pending)).strip()
    arity, default = 0, None
    if command == "\\def":
        while pending and not comes_next(pending, "{") and pending:
            arity += pending.pop().text.startswith("#")
    elif count := _optional(pending):
        arity = int(count[0].text) if count[0].text in "123456789" else 0
        default = _optional(pending)
    body = take_argument(pending)
    if command == "\\DeclareMathOperator":
        body = [*tokenize("\\operatorname{"), *body, *tokenize("}")]
    if name.startswith("\\"):
        macros[name] = Macro(min(arity, 9), default, body)
