"""Everything that a section says, gathered before any of its steps is judged."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from checker.audit.cursor import texts
from checker.audit.definitions import Definition, definitions_in
from checker.audit.events import Events
from checker.audit.kinds import guess_kinds
from checker.audit.limits import Budget, Exhausted
from checker.audit.prose import Prose
from checker.audit.statements import Section, Statement
from checker.audit.traits import Glossary, Traits, flagged
from checker.audit.tree import Node, has, is_variable, letter_of, make, number, terms, walk

_POSITIVE_PARAMETERS = {"Gam": (0, 1, 2), "Beta": (1, 2), "Poi": (1,), "Exp": (0, 1), "St": (2, 3)}
_UNIT_PARAMETERS = {"Beta": 0, "Bern": 1, "Bin": 2}
_COUNTS = {"Bin": (0, 1), "Poi": (0,)}
# Only each sentence's first "independent" is tried, which keeps the search linear.
_QUALIFIED_INDEPENDENCE = (
    r"(?:^|[.;])(?>[^.;]*?independent)[^.;]*\b(given|conditional)|(not|n't) [\w ]{0,20}independent"
)
_MAX_SHARED_LINKS = 4


@dataclass(eq=False)
class Condition:
    """An equation that is not an identity, and so may be what a later step relies on."""

    statement: Statement
    link: int
    letters: set[str]

    @property
    def line(self) -> int:
        return self.statement.line_of(self.link)

    @property
    def residual(self) -> Node | None:
        """What the equation says is zero, if it is exact and was read."""
        left, right = (side.node for side in self.statement.sides[self.link : self.link + 2])
        is_exact = self.statement.signs[self.link].text == "="
        if left and right and is_exact and not has(right, "const", "prob"):
            return make("add", left, make("neg", right))
        return None


@dataclass
class Scope:
    section: Section
    prose: Prose
    events: Events
    glossary: Glossary = field(default_factory=Glossary)
    definitions: list[Definition] = field(default_factory=list)
    # Distributions, each with its variable as its point.
    laws: list[tuple[Statement | None, Node]] = field(default_factory=list)
    inequalities: list[Node] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    # Statements that became traits.
    absorbed: set[Statement] = field(default_factory=set)
    letters: set[str] = field(default_factory=set)
    guessed: dict[str, str] = field(default_factory=dict)
    arguments: list[tuple[int, set[str]]] = field(default_factory=list)
    has_independence: bool = False
    states_layout: bool = False
    has_gamma: bool = False


def scope_of(section: Section, inherited: Glossary, budget: Budget) -> Scope:
    """It is empty if the work has run out, since no step will then be judged."""
    if sides := sum(len(statement.sides) for statement in section.statements):
        with suppress(Exhausted):
            budget.spend(10 * sides + len(inherited.entries))
            return _read_section(section, inherited)
    return Scope(section, Prose(Section()), Events([]))


def _read_section(section: Section, inherited: Glossary) -> Scope:
    sides = [side for statement in section.statements for side in statement.sides]
    events = Events([side.node for side in sides if side.node])
    for side in sides:
        side.node = side.node and events.normalise(side.node)
    prose = Prose(section)
    scope = Scope(section, prose, events, arguments=prose.arguments())
    prose.describe(scope.glossary)
    for piece in section.flow:
        if not isinstance(piece, str):
            _read_formula(piece, scope)
    with_a_law = {letter_of(law.args[0]) for _, law in scope.laws}
    name = "N" if prose.says("gaussian|normal") else "Moments"
    for variable, mean, spread in prose.moments():
        if letter_of(variable) not in with_a_law:
            with_a_law.add(letter_of(variable))
            scope.laws.append((None, make("dist", variable, mean or number(0), spread, name=name)))
    nodes = [side.node for side in sides if side.node]
    for node in walk(*nodes, *(law for _, law in scope.laws)):
        if node.op == "dist":
            _read_parameters(node, scope.glossary)
    scope.glossary = scope.glossary.merged(inherited)
    scope.letters = set[str]().union(*(side.letters for side in sides))
    scope.guessed = guess_kinds(section.statements, scope.glossary)
    scope.has_independence = prose.says(
        r"(?<!conditionally )(?<!linearly )(?<!not )(?<!as )independent(?! of ⟦)|\bi\.?i\.?d\b"
    ) and not prose.says(_QUALIFIED_INDEPENDENCE)
    has_law = any(node.name in ("Gam", "Beta", "Dir", "gamma") for node in walk(*nodes))
    scope.has_gamma = has_law or prose.says("digamma")
    scope.states_layout = prose.says(r"layout|gradients? [\w ]{0,20}(column|row)")
    return scope


def _read_formula(formula: list[Statement], scope: Scope) -> None:
    """In `a, b > 0` the bare symbols share what is said of the last."""
    listed: list[Node] = []
    is_family = any(s.sides[0].node == Node("dots") for s in formula)
    for place, statement in enumerate(formula):
        first = statement.sides[0].node
        if not statement.signs:
            listed += [first] if first and is_variable(first) else []
            continue
        following = [s.sides[0].node for s in formula[place + 1 : place + 3] if not s.signs]
        is_range = Node("dots") in following or (
            following and following[0] and following[0].op == "num"
        )
        if is_range or _read_normalisation(statement, scope.glossary):
            scope.absorbed.add(statement)
        else:
            scope.definitions += definitions_in(statement)
        for link in range(len(statement.signs)):
            sharing = listed if link < _MAX_SHARED_LINKS else []
            _read_relation(statement, link, sharing, is_family, scope)
        listed = []


def _read_relation(
    statement: Statement, link: int, listed: list[Node], is_family: bool, scope: Scope
) -> None:
    left, right = statement.sides[link].node, statement.sides[link + 1].node
    sign = statement.signs[link].text
    if left is None:
        return
    subjects = [*listed, left] if is_variable(left) else []
    traits = flagged()
    if sign == "\\sim":
        traits = flagged("random" if right and right.op == "dist" else "unread")
        if right and right.op == "dist":
            for subject in subjects:
                variable = subject
                if is_family and subject.op == "sub":
                    variable = subject.having(subject.args[0], Node("sym", name="n"))
                scope.laws.append((statement, right.having(variable, *right.args[1:])))
    elif sign == "\\in":
        traits = _membership("".join(texts(statement.sides[link + 1].tokens)))
    elif sign in ("\\succ", "\\succeq"):
        traits = Traits("matrix", flags=frozenset({"definite"}))
    elif sign in ("<", "≤", ">", "≥", "≠") and right:
        small, large = (left, right) if sign in "<≤" else (right, left)
        is_simple = all(is_variable(n) or n.op in ("num", "neg", "abs") for n in (left, right))
        if statement.passage.kind == "inline" or is_simple:
            scope.inequalities.append(make("compare", left, right, name=sign))
        if sign != "≠" and (low := _literal(small)) is not None and is_variable(large):
            subjects, traits = [*listed, large], Traits(low=low)
        elif sign != "≠" and (high := _literal(large)) is not None:
            traits = Traits(high=high)
            if small.op == "abs" and is_variable(small.args[0]):
                subjects, traits = [small.args[0]], Traits(low=-high, high=high)
    else:
        return
    for subject in subjects:
        scope.glossary.note(subject, traits.having("described"), is_family)


def _literal(node: Node) -> float | None:
    if node.op == "neg" and node.args[0].op == "num":
        return -float(node.args[0].name)
    return float(node.name) if node.op == "num" else None


def _membership(text: str) -> Traits:
    if space := re.fullmatch(r"[#!]?R\^\{?(\w)(?:\\times(\w))?\}?", text):
        if space[2] and space[2] != "1":
            return Traits("matrix", space.groups())
        return Traits("vector", (space[1],))
    if interval := re.fullmatch(r"[(\[](-?\d+(?:\.\d+)?),(\d+(?:\.\d+)?|\\infty)[)\]]", text):
        return Traits(low=float(interval[1]), high=float(interval[2].replace("\\infty", "inf")))
    if re.fullmatch(r"#[NZ].{0,4}|\\\{[01],(\d,)*\\dots.*", text):
        return flagged("integer")
    known = {"#R": Traits("scalar").having("real"), "#R_+": Traits(low=0), "#R^+": Traits(low=0)}
    known |= {"\\{0,1\\}": flagged("binary"), "\\{-1,1\\}": flagged("sign")}
    return known.get(text.replace("+1", "1"), flagged("unread"))


def _read_normalisation(statement: Statement, glossary: Glossary) -> bool:
    """Σ_k π_k = 1."""
    nodes = [side.node for side in statement.sides]
    if len(nodes) != 2 or nodes[1] != number(1) or not nodes[0] or nodes[0].op != "sum":
        return False
    index, weight = nodes[0].args[0], nodes[0].args[4]
    if statement.signs[0].text != "=" or weight.op != "sub" or index not in weight.args[1:]:
        return False
    traits = Traits(axis=weight.args.index(index) - 1).having("simplex", "described")
    glossary.note(weight, traits, whole_family=True)
    return is_variable(weight)


def _read_parameters(law: Node, glossary: Glossary) -> None:
    """A distribution says what its arguments must be."""
    for place, argument in enumerate(law.args):
        if not is_variable(argument):
            continue
        if place in _POSITIVE_PARAMETERS.get(law.name, ()):
            glossary.note(argument, Traits(low=0))
        if place == _UNIT_PARAMETERS.get(law.name):
            glossary.note(argument, Traits(low=0, high=1))
        if place in _COUNTS.get(law.name, ()):
            glossary.note(argument, flagged("integer"))
        if (law.name, place) == ("Bern", 0):
            glossary.note(argument, flagged("binary"))
    if law.name in ("N", "Moments"):
        for variable in _covariances(law.args[2]):
            glossary.note(variable, flagged("definite"))


def _covariances(node: Node) -> list[Node]:
    """The Σ of Σ, of βΣ⁻¹ and of AΣAᵀ + Q."""
    found = []
    for term in terms(node):
        factors = list(term.args) if term.op == "mul" else [term]
        outer = [f.args[0] for f in factors if f.op == "T"]
        inner = [f for f in factors if f.op != "T" and f not in outer]
        inner = [f.args[0] if f.op == "pow" and f.args[1] == number(-1) else f for f in inner]
        capitals = [f for f in inner if letter_of(f).lstrip("!")[:1].isupper() or f.op == "add"]
        if len(capitals) == 1:
            found += _covariances(capitals[0]) if capitals[0].op == "add" else capitals
    return found
