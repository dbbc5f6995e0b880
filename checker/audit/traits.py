"""What is known about each symbol."""

import math
from dataclasses import dataclass, field, replace

from checker.audit.printing import show
from checker.audit.tree import Node, letter_of

INDEX_LETTERS = frozenset("ijklmn")
SIZE_LETTERS = frozenset("NMDK")


@dataclass(frozen=True)
class Traits:
    kind: str = ""
    shape: tuple[str, ...] = ()
    flags: frozenset[str] = frozenset()
    low: float = -math.inf
    high: float = math.inf
    # For weights that sum to one, the index that they sum over.
    axis: int = -1

    def __or__(self, other: "Traits") -> "Traits":
        return Traits(
            self.kind or other.kind,
            self.shape or other.shape,
            self.flags | other.flags,
            max(self.low, other.low),
            min(self.high, other.high),
            self.axis if self.axis >= 0 else other.axis,
        )

    def having(self, *flags: str) -> "Traits":
        return replace(self, flags=self.flags | set(flags))


def flagged(*flags: str) -> Traits:
    return Traits(flags=frozenset(flags))


def name_of(variable: Node) -> str:
    """Σ_x and Σ_y are different symbols."""
    if variable.op != "sub":
        return letter_of(variable)
    return "_".join([letter_of(variable), *map(show, variable.args[1:])])


def stem(name: str) -> str:
    return name.partition("_")[0]


def twin(letter: str) -> str:
    """The bold letter of a plain one, and the reverse."""
    return letter[1:] if letter.startswith("!") else f"!{letter}"


@dataclass
class Glossary:
    entries: dict[str, Traits] = field(default_factory=dict)

    def note(self, variable: Node, traits: Traits, whole_family: bool = False) -> None:
        variable = variable.args[0] if variable.op == "call" else variable
        indices = variable.args[1:] if variable.op == "sub" else ()
        is_family = whole_family or any(index.name in INDEX_LETTERS for index in indices)
        name = f"{letter_of(variable)}_" if indices and is_family else name_of(variable)
        self.entries[name] = self.entries.get(name, Traits()) | traits

    def of(self, name: str) -> Traits:
        traits = self.entries.get(name, Traits())
        return traits | self.entries.get(f"{stem(name)}_", Traits()) if "_" in name else traits

    def merged(self, other: "Glossary") -> "Glossary":
        names = [*self.entries, *other.entries]
        blank = Traits()
        return Glossary(
            {n: self.entries.get(n, blank) | other.entries.get(n, blank) for n in names}
        )
