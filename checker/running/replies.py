"""The messages that a student's process may send. None of them is believed about a mark."""

from typing import Annotated, Any

from msgspec import Meta, Struct, json

Text = Annotated[str, Meta(max_length=2_000)]
Number = Annotated[int, Meta(ge=-1, le=10**9)]


class Ready(Struct, tag=True):
    pass


class At(Struct, tag=True):
    """A statement is about to run; -1 stands for the parsing of the cell."""

    cell: Number
    statement: Number


class Problem(Struct):
    cell: Number
    statement: Number
    line: Number
    code: Text
    cause: Text
    binds: list[Text]


class Loaded(Struct, tag=True):
    defined_in: dict[str, list[Number]]
    problems: Annotated[list[Problem], Meta(max_length=200)]


class Answer(Struct, tag=True):
    value: Any


class Failed(Struct, tag=True):
    kind: Text
    message: Text
    where: Text


class Ask(Struct, tag=True):
    """A call of a function that the grader passed in."""

    proxy: Number
    arguments: Any


class Borrow(Struct, tag=True):
    """A call of a right part, by its name, or of a function that crossed in such a call."""

    function: Text | Number
    arguments: Any


class Exhausted(Struct, tag=True):
    resource: Text


Reply = Ready | At | Loaded | Answer | Failed | Ask | Borrow | Exhausted
read_reply = json.Decoder(Reply).decode
