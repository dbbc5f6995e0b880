"""Settles what each expectation averages over, and derives densities from stated ones."""

from checker.audit.definitions import Definition, match
from checker.audit.expansion import Expander, with_entries_of
from checker.audit.limits import Unreadable
from checker.audit.scope import Scope
from checker.audit.traits import name_of
from checker.audit.tree import (
    NONE,
    Node,
    free_letters,
    has,
    is_variable,
    letter_of,
    make,
    symbol,
    walk,
)

_USUALLY_RANDOM = frozenset("xyzXYZεtw")


def bind_averages(
    sides: list[Node], scope: Scope, expander: Expander, order: int, all_random: bool
) -> list[Node]:
    """Each expectation becomes `mean`, with a list of its variables, or of their laws."""
    if not any(has(side, "moment", "kl") for side in sides):
        return sides
    vectors = {law.args[0] for _, law in scope.laws}
    sides = [with_entries_of(side, vectors) for side in sides]
    return list(map(_Binder(sides, scope, expander, order, all_random).bind, sides))


class _Binder:
    def __init__(
        self, sides: list[Node], scope: Scope, expander: Expander, order: int, all_random: bool
    ) -> None:
        self.scope, self.expander = scope, expander
        stated = sorted(
            ((s.order if s else 0, law) for s, law in scope.laws),
            key=lambda pair: (pair[0] < order, -abs(pair[0] - order)),
        )
        self.laws = {name_of(_family(law.args[0])): law for _, law in stated}
        self.is_restated = len({law for _, law in stated}) > len(self.laws)
        bodies = [body for n in walk(*sides) if n.op == "moment" for body in n.args[2:]]
        inside = {v for body in bodies for v in _variables(body)}
        outside = {letter_of(v) for side in sides for v in _variables(side, skip="moment")}
        traits = {v: scope.glossary.of(name_of(v)).flags for v in inside}
        self.random = {letter_of(v) for v in inside if "random" in traits[v] or self._law(v, "")}
        free = {letter_of(v) for v in inside if "constant" not in traits[v]} - outside
        usual = {letter for letter in free if letter.lstrip("!")[:1] in _USUALLY_RANDOM}
        if all_random:
            self.random |= free
        elif not any(self._law(v, "") for v in inside):
            self.random |= (usual & set("XYZ")) or usual or (set() if self.random else free)

    def _law(self, variable: Node, measure: str) -> Node | None:
        for name in (name_of(variable), name_of(_family(variable))):
            if name in self.laws:
                return self.laws[name]
        for name in [measure] if measure else ["q", "p"]:
            for definition in self.scope.definitions:
                head, body = definition.head, definition.body
                is_about = (
                    head.op == "prob" and head.name == name and head.args[0].args == (variable,)
                )
                if is_about and body and body.op == "dist" and body.args[0] == variable:
                    return body
        return None

    def bind(self, node: Node) -> Node:
        if node.op == "kl":
            return self._divergence(*node.args)
        if node.op != "moment":
            return node.map(self.bind)
        measure, given, *bodies = node.args
        bodies = [self.bind(body) for body in bodies]
        name, random = "", self.random
        variables = sorted({v for body in bodies for v in _variables(body)}, key=name_of)
        letters = {letter_of(v) for v in variables}
        if measure.op == "prob":
            name, random = measure.name, {letter_of(v) for v in measure.args[0].args}
            given = make("list", *given.args, *measure.args[1].args)
        elif measure.op == "list" and letter_of(measure.args[0])[:1] in ("p", "q"):
            name = letter_of(measure.args[0])[0]
            written = (d.node for s in self.scope.section.statements for d in s.sides if d.node)
            own = [n for n in walk(*bodies) if n.op == "prob" and n.name == name]
            own = own or [n for n in walk(*written) if n.op == "prob" and n.name == name]
            targets = [n.args[0] for n in own]
            if len(set(targets)) != 1 and not any(self._law(v, "") for v in variables):
                self.expander.doubts.append(f"it is not clear what {name} is a distribution of")
            random = {letter_of(v) for listed in targets for v in listed.args} or random
        elif measure.op == "list":
            named = {letter_of(v) for v in measure.args}
            random = {n if n in letters or n.lower() not in letters else n.lower() for n in named}
            if not random & letters and letters & self.random:
                raise Unreadable("it is not clear what the expectation averages over")
        random = random - {letter_of(v) for v in given.args}
        over = [measure] if measure.op == "dist" else self._over(variables, random, name, given)
        return self._moment(node.name, name or "p", make("list", *over), given, bodies)

    def _over(self, variables: list[Node], random: set[str], name: str, given: Node) -> list[Node]:
        over: list[Node] = []
        for variable in (v for v in variables if letter_of(v) in random):
            law = self._law(variable, name)
            if law:
                law = law.having(law.args[0], *map(self.expander.expand, law.args[1:]))
                if random & set[str]().union(*map(free_letters, law.args[1:])):
                    raise Unreadable("one distribution depends on another random variable")
            if (law or variable) not in over:
                over.append(law or variable)
        laws = [part for part in over if part.op == "dist"]
        is_joint = len(laws) > 1 or any(law.args[0].op == "sub" for law in laws)
        if laws and (given.args or self.is_restated or len(laws) < len(over)):
            self.expander.doubts.append("the distribution to average over is not certain")
        elif is_joint and not (
            self.scope.has_independence or self.scope.prose.says("factori|mean.field")
        ):
            self.expander.doubts.append("the variables are not said to be independent")
        return over

    def _moment(self, kind: str, name: str, over: Node, given: Node, bodies: list[Node]) -> Node:
        def mean(body: Node) -> Node:
            return make("mean", over, given, body, name=name)

        if kind == "E":
            return mean(bodies[0])
        first, second = bodies[0], make("T", bodies[-1])
        outer = make("mul", mean(first), mean(second))
        return make("add", mean(make("mul", first, second)), make("neg", outer))

    def _divergence(self, first: Node, second: Node) -> Node:
        first, second = (self._density(half) for half in (first, second))
        if first.op == "dist":
            point = first.args[0] if first.args[0] != NONE else symbol("ξ")
            first, second = (
                half.having(point, *half.args[1:]) if half.op == "dist" else half
                for half in (first, second)
            )
        ratio = make("fn", make("div", first, second), name="log")
        if first.op == "dist":
            return make("mean", make("list", first), make("list"), ratio, name="p")
        if first.op != "prob":
            raise Unreadable("this divergence is not read")
        return make("mean", *first.args, ratio, name=first.name)

    def _density(self, half: Node) -> Node:
        """The q of KL(q ‖ p) is the only q(…) in the section."""
        if half.op != "sym":
            return half
        sides = (side.node for s in self.scope.section.statements for side in s.sides if side.node)
        found = {n for n in walk(*sides) if n.op == "prob" and n.name == half.name.lower()}
        if len(found) != 1:
            raise Unreadable(f"it is not clear which distribution {half.name} is")
        return self.expander.expand(found.pop())


def _family(variable: Node) -> Node:
    is_indexed = variable.op == "sub" and variable.args[1].name in ("i", "j", "k", "m", "n")
    return variable.having(variable.args[0], symbol("n")) if is_indexed else variable


def _variables(node: Node, skip: str = "") -> set[Node]:
    if is_variable(node) and node.name != "entry":
        return {node}
    if node.op == skip:
        return set()
    parts = {"call": node.args[1:], "sub": node.args[:1], "moment": node.args[1:]}.get(node.op)
    found = set[Node]().union(*(_variables(part, skip) for part in parts or node.args))
    return found - {node.args[0]} if node.op in ("sum", "prod", "int") else found


class Densities:
    """Marginals of the densities that a section states."""

    def __init__(self, definitions: list[Definition], scope: Scope) -> None:
        self._stated = [d for d in definitions if d.head.op == "prob" and d.body and not d.is_loose]
        self._laws = {law.args[0]: law for _, law in scope.laws if law.name != "Moments"}

    def derive(self, wanted: Node) -> Node | None:
        targets, given = (set(part.args) for part in wanted.args)
        if not given and len(targets) == 1 and (law := self._laws.get(wanted.args[0].args[0])):
            return law
        for head in (d.head for d in self._stated if d.head.name == wanted.name):
            theirs, their_given = (set(part.args) for part in head.args)
            if their_given == given and targets < theirs and len(theirs - targets) == 1:
                (other,) = theirs - targets
                return make("int", other, NONE, NONE, head)
            if theirs == targets and given < their_given and len(their_given - given) == 1:
                (other,) = their_given - given
                prior = wanted.having(make("list", other), wanted.args[1])
                if any(match(d, prior) == {} for d in self._stated) or other in self._laws:
                    return make("int", other, NONE, NONE, make("mul", head, prior))
        return None
