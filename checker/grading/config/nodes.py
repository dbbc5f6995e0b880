"""Reads the nodes of a YAML file, which keep every scalar as it was typed: 6.10 is never 6.1."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from checker.errors import did_you_mean

_MAX_NUMBER = 1e6


class Mistake(Exception):
    def __init__(self, node: yaml.Node, text: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {text}")


def document_in(path: Path) -> yaml.Node | None:
    """Text that is pasted from a page has no-break spaces, and some editors indent with tabs."""
    data = path.read_bytes()
    text = yaml.reader.Reader(data).prefix(len(data)).rstrip("\0").replace("\xa0", " ")
    if not re.search(r"(?m)^\t* +[^\s#]", text):  # Beside spaces, a tab's width would be a guess.
        text = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text)
    document: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    return document


def pairs_of(node: yaml.Node, what: str, example: str) -> list[tuple[Any, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode) or not node.value:
        raise Mistake(node, f"{what} should hold lines such as `{example}`.")
    seen = set()
    for key, _ in node.value:
        if (name := text_of(key, "a key")) in seen:
            raise Mistake(key, f"{name} is given twice.")
        seen.add(name)
    return list(node.value)


def keys_of(node: yaml.Node, what: str, known: Sequence[str]) -> dict[str, yaml.Node]:
    """Letter case matters only between known keys that differ in nothing else."""
    spelled = {name.lower(): name for name in known} | {name: name for name in known}
    found = {}
    for key, value in pairs_of(node, what, f"{known[0]}: …"):
        typed = key.value.strip()
        if not (name := spelled.get(typed) or spelled.get(typed.lower())):
            hint = did_you_mean(typed, known) or f" It can have {', '.join(known)}."
            raise Mistake(key, f"{what} has no '{key.value}'.{hint}")
        if name in found:
            raise Mistake(key, f"{typed} is given twice.")
        found[name] = value
    return found


def entries_of(node: yaml.Node) -> list[yaml.Node]:
    """A list's entries. One entry needs no brackets."""
    return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]


def text_of(node: yaml.Node, what: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise Mistake(node, f"{what} should be a single value.")
    return str(node.value).strip()


def number_of(node: yaml.Node, what: str) -> float:
    text = text_of(node, f"the number for {what}")
    try:
        if 0 <= float(text) <= _MAX_NUMBER:
            return float(text)
    except ValueError:
        pass
    raise Mistake(node, f"{what} needs a number from 0 to a million, such as 2.5, not '{text}'.")
