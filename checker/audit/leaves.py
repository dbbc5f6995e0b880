"""Decides what a letter with subscripts is: an entry, one of a family, or just a name."""

from dataclasses import dataclass, field

from checker.audit.dimensions import ONE, SCALAR, Dimensions, Shape
from checker.audit.kinds import family_of
from checker.audit.limits import Unreadable
from checker.audit.printing import show
from checker.audit.scope import Scope
from checker.audit.traits import INDEX_LETTERS, SIZE_LETTERS, Glossary, Traits, name_of, stem, twin
from checker.audit.tree import (
    Node,
    free_letters,
    is_variable,
    letter_of,
    make,
    number,
    symbol,
    walk,
)

_SQUARE = {"definite", "symmetric", "diagonal", "skew", "lower", "upper", "square"}


@dataclass
class Leaf:
    name: str
    shape: Shape
    traits: Traits
    axes: list[int] = field(default_factory=list)
    is_function: bool = False
    # Whether bold type or the text, and not a guess, gave its kind.
    is_certain: bool = True


class Leaves:
    def __init__(
        self, roots: list[Node], scope: Scope, glossary: Glossary, kinds: dict[str, str]
    ) -> None:
        self.dimensions = Dimensions()
        self.by_name: dict[str, Leaf] = {}
        self._scope, self._glossary, self._kinds = scope, glossary, kinds
        nodes = list(walk(*roots))
        ranges = [node for node in nodes if node.op in ("sum", "prod")]
        self.bound = {node.args[0].name for node in ranges}
        limits = {n.name for r in ranges for n in walk(*r.args[1:3]) if n.op == "sym"}
        self.limits = limits - self.bound
        self.declared_sizes = {size for t in glossary.entries.values() for size in t.shape}
        self.is_zero_based = any(r.args[1] == number(0) and r.args[2].op == "add" for r in ranges)
        self._index_letters = INDEX_LETTERS | self.bound
        self.subscripted = [node for node in nodes if node.op == "sub" and is_variable(node)]
        heads = {id(node.args[0]) for node in nodes if node.op == "sub" and not node.name}
        self._bare = {node.name for node in nodes if node.op == "sym" and id(node) not in heads}
        self._families = {
            (letter_of(node), len(node.args) - 1)
            for node in self.subscripted
            if any(free_letters(index) & self._index_letters for index in node.args[1:])
        }

    def is_described(self, name: str) -> bool:
        traits = self._glossary.of(name)
        return traits.high <= 1 or traits.kind == "vector" or name in self._scope.guessed

    def is_index(self, index: Node) -> bool:
        allowed = self._index_letters | self.limits | SIZE_LETTERS | {"t"}
        return free_letters(index) <= allowed and index.op in ("sym", "num", "add", "mul")

    def entry_of(self, variable: Node) -> Node | None:
        """x_i as an entry of the vector x, if the step also has that vector."""
        letter, indices = letter_of(variable), list(variable.args[1:])
        if len(indices) == 1 and len(indices[0].name) == 2 and indices[0].name.isdigit():
            indices = [number(int(digit)) for digit in indices[0].name]
        is_outside = number(0) in indices and not self.is_zero_based
        if is_outside or not all(map(self.is_index, indices)):
            return None
        if any(free_letters(index) & SIZE_LETTERS for index in indices) and letter[0] == "!":
            return None
        is_literal = all(index.op == "num" for index in indices)
        for whole in (f"!{letter}", letter, f"!{letter.upper()}"):
            kind = self.kind(symbol(whole)) if whole in self._bare else ""
            if whole == letter and (
                self.kind(variable) != "scalar" and (kind == "vector" or is_literal)
            ):
                continue
            if kind == ("vector", "matrix", "")[min(len(indices), 3) - 1] != "":
                return make("sub", symbol(whole), *indices, name="entry")
        if len(indices) == 2 and (f"!{letter}", 1) in self._families:
            return make(
                "sub", make("sub", symbol(f"!{letter}"), indices[0]), indices[1], name="entry"
            )
        return None

    def kind(self, variable: Node) -> str:
        letter, family = letter_of(variable), family_of(variable)
        if family in self._kinds:
            return self._kinds[family]
        if declared := self._glossary.of(name_of(variable)).kind:
            return declared
        if letter.startswith("!"):
            return "matrix" if letter[1].isupper() else "vector"
        traits = self._glossary.of(name_of(variable))
        if traits.flags & {"symmetric", "diagonal", "orthogonal"} and letter[0].isupper():
            return "matrix"
        guessed = self._scope.guessed
        is_family = variable.op == "sub" and (letter, len(variable.args) - 1) in self._families
        usual = guessed.get(letter + "_" * (len(variable.args) - 1), "") if is_family else ""
        return guessed.get(family) or usual or "scalar"

    def split(self, variable: Node) -> tuple[str, list[Node]]:
        """The leaf's name, which takes in the labels, and its indices."""
        letter, subscripts = letter_of(variable), list(variable.args[1:])
        if (letter, len(subscripts)) not in self._families:
            return name_of(variable), []
        indices = [index for index in subscripts if self.is_index(index)]
        labels = ("" if index in indices else show(index) for index in subscripts)
        return "_".join([letter, *labels]), indices

    def leaf(self, name: str, variable: Node, arity: int, is_function: bool = False) -> Leaf:
        if name in self.by_name:
            return self.by_name[name]
        if len(self.by_name) > 60:
            raise Unreadable("the step has too many symbols")
        letter = letter_of(variable)
        traits = self._glossary.of(name_of(variable)) | self._glossary.of(name)
        if variable.op == "sub" and self.kind(variable) == "scalar":
            # What is said of a vector's values holds for its entries.
            whole = self._glossary.of(twin(letter))
            traits |= Traits(flags=whole.flags & {"simplex", "binary", "unread"}, low=whole.low)
        kind, dimensions = self.kind(variable), self.dimensions
        sizes = [dimensions.by_name(size, declared=True) for size in traits.shape]
        shape = SCALAR
        if kind == "vector":
            shape = (sizes[0] if len(sizes) == 1 else dimensions.fresh(), ONE)
        elif kind == "matrix":
            rows, columns = sizes if len(sizes) == 2 else (dimensions.fresh(), dimensions.fresh())
            is_square = traits.flags & _SQUARE or (
                "orthogonal" in traits.flags
                and not sizes
                and not self._scope.prose.says("orthonormal col")
            )
            shape = (rows, rows if is_square and not sizes else columns)
        is_plain_capital = stem(name)[0].isupper() and name not in SIZE_LETTERS | self.limits
        is_certain = (
            bool(traits.kind)
            or (letter[0] == "!" and not (letter[1].isupper() and (arity or is_function)))
            or (
                letter[0] != "!"
                and kind == "scalar"
                and not is_plain_capital
                and twin(letter) not in self._scope.letters
                and not self._scope.guessed
                and letter not in "μθ"
            )
        )
        axes = [dimensions.fresh() for _ in range(arity)]
        if "orthonormal" in traits.flags and kind == "vector" and arity == 1 and not sizes:
            axes = [shape[0]]
        self.by_name[name] = Leaf(name, shape, traits, axes, is_function, is_certain)
        return self.by_name[name]
