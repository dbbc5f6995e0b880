"""The ways to read one step: which definitions apply, and how its ambiguities fall."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from checker.audit.comparison import Comparison, compare
from checker.audit.definitions import Definition
from checker.audit.expansion import Circular, Expander
from checker.audit.integrands import integrands
from checker.audit.kinds import family_of
from checker.audit.limits import Budget, Unreadable
from checker.audit.parser import Grammar, parse
from checker.audit.randomness import Densities, bind_averages
from checker.audit.scope import Scope
from checker.audit.statements import Statement
from checker.audit.traits import twin
from checker.audit.tree import Node, is_variable, letter_of, make, substitute, symbol, walk
from checker.audit.trial import Assumptions, Trial


@dataclass(frozen=True)
class Reading:
    sides: tuple[Node, Node]
    definitions: tuple[Definition, ...]
    given: Assumptions
    all_random: bool = False
    derives: bool = False
    by_integrands: bool = False
    # Replacements made after expansion, such as a design matrix by its rows.
    conventions: tuple[tuple[Node, Node], ...] = ()
    # Stated equations, each as its left side less its right.
    residuals: tuple[Node, ...] = ()
    note: str = ""


@dataclass
class Attempt:
    reading: Reading
    comparison: Comparison
    trial: Trial | None = None
    used: list[Definition] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def holds(self) -> bool:
        return self.comparison.outcome == "equal"


@dataclass
class Link:
    """One relation sign, with what is needed to try it."""

    statement: Statement
    place: int
    scope: Scope
    budget: Budget
    _tried: dict[object, tuple[Trial, Comparison]] = field(default_factory=dict)

    @property
    def sign(self) -> str:
        return self.statement.signs[self.place].text

    def attempt(self, reading: Reading, hasty: bool = True) -> Attempt:
        expander = Expander([], self.budget)
        try:
            expander, sides = self._expanded(reading)
            given = reading.given
            key = (
                *sides,
                id(given.glossary),
                *given.kinds.items(),
                given.by_rows,
                given.is_independent,
                hasty,
            )
            if key not in self._tried:
                trial = Trial(sides, self.scope, reading.given, self.budget)
                is_loose = any(d.is_loose for d in expander.used)
                comparison = compare(trial, self.statement, self.place, self.scope, is_loose, hasty)
                self._tried[key] = trial, comparison
        except Unreadable as error:
            return Attempt(reading, Comparison("unreadable", str(error)), None, expander.used)
        trial, comparison = self._tried[key]
        return Attempt(
            reading, comparison, trial, expander.used, expander.doubts + trial.shapes.doubts
        )

    def _expanded(self, reading: Reading) -> tuple[Expander, list[Node]]:
        definitions = list(reading.definitions)
        while True:
            self.budget.spend(len(definitions) / 10)
            derive = Densities(definitions, self.scope).derive if reading.derives else None
            expander = Expander(definitions, self.budget, derive, self.scope.has_gamma)
            try:
                sides = [expander.expand(side) for side in (*reading.sides, *reading.residuals)]
                order = self.statement.order
                sides = bind_averages(sides, self.scope, expander, order, reading.all_random)
                if reading.by_integrands:
                    sides[:2] = integrands(*sides[:2]) or sides[:2]
            except Circular as circle:
                definitions.remove(circle.definition)
                continue
            return expander, [substitute(side, dict(reading.conventions)) for side in sides]

    def notations(self, base: Attempt) -> Iterator[Reading]:
        """Other things that the same marks could mean. A step must fail under all to be wrong."""
        reading = base.reading
        written = self.statement.sides[self.place : self.place + 2]
        names = sorted(written[0].ambiguities | written[1].ambiguities)
        for otherwise in [*([name] for name in names), *([names] * (len(names) > 1))]:
            grammar = Grammar(self.statement.functions, frozenset(otherwise))
            try:
                left, right = (
                    self.scope.events.normalise(parse(s.tokens, grammar)) for s in written
                )
            except Unreadable:
                continue
            for sides in dict.fromkeys(
                [(left, right), (left, reading.sides[1]), (reading.sides[0], right)]
            ):
                yield replace(reading, sides=sides)
        nodes = list(walk(*reading.sides, *(d.body for d in base.used if d.body)))
        if any(node.op == "moment" for node in nodes):
            yield replace(reading, all_random=True)
            yield replace(reading, derives=True)
        if any(node.op == "prob" for node in nodes):
            # A density is a function of its variables, whatever formula generates them.
            outcomes = {v for n in nodes if n.op == "prob" for part in n.args for v in part.args}
            kept = tuple(d for d in reading.definitions if d.head not in outcomes)
            yield replace(reading, derives=True, definitions=kept)
            if self.scope.has_independence:
                yield replace(reading, given=replace(reading.given, is_independent=True))
        elif self.scope.has_independence and any(node.op == "moment" for node in nodes):
            yield replace(reading, given=replace(reading.given, is_independent=True))
        is_misfit = base.trial and base.trial.misfit
        if is_misfit and any(node.op == "diff" for node in nodes) and not self.scope.states_layout:
            yield replace(reading, given=replace(reading.given, by_rows=True))
        yield from self._conventions(reading, nodes)
        if base.trial and base.trial.misfit:
            yield from self._kinds(base, nodes)

    def _conventions(self, reading: Reading, nodes: list[Node]) -> Iterator[Reading]:
        for node in dict.fromkeys(nodes):
            inner = node.args[1] if node.op == "call" and len(node.args) == 2 else node
            letter = letter_of(node)
            is_row = inner.op == "sub" and len(inner.args) == 2 and inner.args[1].name in ("n", "i")
            if (
                is_row
                and letter[:1] == "!"
                and letter.islower()
                and symbol(letter.upper()) in nodes
            ):
                rows = make("rows", inner.args[1], node)
                note = "taking the capital letter for the design matrix"
                yield replace(reading, conventions=((symbol(letter.upper()), rows),), note=note)
            if (
                node.op == "sym"
                and node.name[0].isupper()
                and twin(node.name) in self.scope.letters
            ):
                left, right = (
                    substitute(s, {node: symbol(twin(node.name))}) for s in reading.sides
                )
                yield replace(reading, sides=(left, right), note=f"reading {node.name} as bold")

    def _kinds(self, base: Attempt, nodes: list[Node]) -> Iterator[Reading]:
        assert base.trial
        leaves, given = base.trial.leaves, base.reading.given
        unsure = {
            leaf.name.partition("_")[0].removesuffix("()")
            for leaf in leaves.by_name.values()
            if not leaf.is_certain
        }
        variables = {family_of(n): n for n in nodes if is_variable(n) and letter_of(n) in unsure}
        for family, variable in list(variables.items())[:8]:
            is_capital = letter_of(variable).lstrip("!")[0].isupper()
            for kind in (
                "matrix" if is_capital else "vector",
                "vector" if family[0] == "!" else "scalar",
            ):
                if kind != leaves.kind(variable):
                    yield replace(base.reading, given=replace(given, kinds={family: kind}))
