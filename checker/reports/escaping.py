"""Keeps students' text from acting as a command wherever it is shown."""

import json
import re
from typing import Any

# Control characters, marks that reorder text, and halves of characters.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub Actions obeys ::name at the start of a line, and it and Azure obey ##[ anywhere.
_CI_COMMAND = re.compile(r"(?m)(?<=^:)(?=:)|(?<=\s:)(?=:[A-Za-z])|(?<=#)(?=#(?:vso)?\[)")
_CI_WORD = re.compile(r"(?i)(?<=:)(?=:(?:error|warning|notice|debug|add-|set-|stop-|group))")


def visible(text: str) -> str:
    """With each character that a terminal would obey written as an escape."""
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], text)


def for_terminal(text: str) -> str:
    return _CI_WORD.sub(r"\\", _CI_COMMAND.sub(r"\\", visible(text)))


def on_one_line(text: str) -> str:
    return visible(text).replace("\n", "\\n").replace("\t", "\\t")


def for_spreadsheet(text: str) -> str:
    """A leading quote stops a cell from being read as a formula."""
    text = on_one_line(text)
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", text)


def as_json(document: Any) -> str:
    """The escape changes no value, but keeps a CI log from obeying it."""
    import msgspec

    # json's own indenting is many times slower.
    text = msgspec.json.format(json.dumps(document), indent=1)
    return re.sub(r"#(?=#(?:vso)?\[)", r"\\u0023", text)
