"""Replaces defined symbols by their definitions, and shorthand by what it stands for."""

from collections.abc import Callable

from checker.audit.definitions import Definition, key_of, match
from checker.audit.limits import MAX_NODES, Budget, Unreadable
from checker.audit.printing import show
from checker.audit.traits import INDEX_LETTERS, twin
from checker.audit.tree import (
    BINDERS,
    NONE,
    Node,
    free_letters,
    has,
    inverse,
    is_variable,
    letter_of,
    make,
    number,
    product,
    substitute,
    symbol,
    walk,
)

_MAX_NESTING = 10
_MAX_UNROLLED = 12
_MAX_HEIGHT = 90


class Circular(Exception):
    """Carries the definition to do without."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition


class Expander:
    """`used` collects the definitions applied, and `doubts` why a failure would prove nothing."""

    def __init__(
        self,
        definitions: list[Definition],
        budget: Budget,
        derive: Callable[[Node], Node | None] | None = None,
        has_gamma: bool = False,
    ) -> None:
        self._by_key: dict[str, list[Definition]] = {}
        for definition in definitions:
            self._by_key.setdefault(definition.key, []).append(definition)
        self._budget = budget
        self._derive, self._has_gamma = derive, has_gamma
        self._stack: list[tuple[Definition, Node]] = []
        self._count = self._height = self._derivatives = 0
        self.used: list[Definition] = []
        self.doubts: list[str] = []

    def expand(self, node: Node, bound: frozenset[Node] = frozenset()) -> Node:
        self._count += 1
        self._height += 1
        self._budget.spend(0.4)
        if self._count > MAX_NODES or self._height > _MAX_HEIGHT:
            raise Unreadable("the step is too large")
        try:
            return self._expand(node, bound)
        finally:
            self._height -= 1

    def _expand(self, node: Node, bound: frozenset[Node]) -> Node:
        if node.op in BINDERS:
            return self._binder(node, bound)
        if node.op == "diff":
            return self._derivative(node, bound)
        is_definable = node.op in ("sym", "sub", "call", "prob", "moment") and node not in bound
        if is_definable and (found := self._look_up(node, bound)):
            return found
        if node.op == "sub" and is_variable(node):
            return self._entry_of_defined(node, bound) or node
        if node.op == "call":
            return self._call(node, bound)
        if node.op == "prob":
            derived = self._derive(node) if self._derive and len(self._stack) < 3 else None
            return self.expand(derived, bound) if derived else node
        if node.op == "moment":
            if integral := self._by_density(node, bound):
                return integral
            measure = (
                self.expand(node.args[0], bound) if node.args[0].op == "dist" else node.args[0]
            )
            return node.having(
                measure, node.args[1], *(self.expand(b, bound) for b in node.args[2:])
            )
        if node.op == "sub":
            return node.having(self.expand(node.args[0], bound), *node.args[1:])
        if node.op == "dist" and node.args[0] in bound:
            return node.having(node.args[0], *(self.expand(p, bound) for p in node.args[1:]))
        return node.map(lambda part: self.expand(part, bound))

    def _by_density(self, node: Node, bound: frozenset[Node]) -> Node | None:
        """An expectation of one variable whose density is stated."""
        letters = free_letters(node.args[2])
        if not self._derive or node.name != "E" or node.args[1].args or len(letters) != 1:
            return None
        variable = symbol(letters.pop())
        wanted = make("prob", make("list", variable), make("list"), name="p")
        integrand = make("mul", node.args[2], self._derive(wanted) or wanted)
        integral = self.expand(make("int", variable, NONE, NONE, integrand), bound)
        return None if has(integral, "prob") else integral

    def _look_up(self, node: Node, bound: frozenset[Node]) -> Node | None:
        candidates = self._by_key.get(key_of(node), [])
        is_bare_function = node.op == "sym" and self._derivatives
        for definition in sorted(candidates, key=lambda d: d.head != node and d.head.op != "call"):
            head = definition.head
            values = (
                {}
                if is_bare_function and head.args[:1] == (node,) and head.op == "call"
                else (match(definition, node))
            )
            if values is None:
                continue
            if definition.body is None:
                self.doubts.append(f"the definition of {show(head)} cannot be read")
                return None
            if head.op == "call" and any(definition is d for d, _ in self._stack):
                self.doubts.append(f"{show(head)} is defined in terms of itself")
                return None
            if (definition, node) in self._stack or len(self._stack) > _MAX_NESTING:
                chain = [d for d, _ in self._stack]
                circle = chain[chain.index(definition) if definition in chain else 0 :]
                raise Circular(max(circle, key=lambda d: d.statement.order))
            if definition not in self.used:
                self.used.append(definition)
            return self._apply(definition, definition.body, node, values, bound)
        kin = [
            d.head for d in candidates if (d.head.op, d.head.args[:1]) == (node.op, node.args[:1])
        ]
        is_recurrence = node.op == "sub" and any(free_letters(h) & INDEX_LETTERS for h in kin)
        if is_recurrence or (kin and node.op == "call"):
            self.doubts.append(f"{show(node)} may follow from a definition")
        return None

    def _apply(
        self,
        definition: Definition,
        body: Node,
        use: Node,
        values: dict[Node, Node],
        bound: frozenset[Node],
    ) -> Node:
        parameters = definition.head.args[1:] if definition.head.op == "call" else ()
        # Arguments are expanded first, so that f(f(x)) is not taken for a circle.
        values = {p: self.expand(v, bound) if p in parameters else v for p, v in values.items()}
        self._stack.append((definition, use))
        if not parameters:
            expanded = self.expand(substitute(body, values), bound)
        else:
            indices = {p: v for p, v in values.items() if p not in parameters}
            changed = {substitute(p, indices): v for p, v in values.items() if p in parameters}
            expanded = self.expand(substitute(body, indices), bound | set(changed))
            letters = free_letters(expanded)
            if any(not {letter_of(p), letter_of(p).lstrip("!")} & letters for p in changed):
                self.doubts.append(f"the formula for {show(definition.head)} omits an argument")
            if any(part.op == "prob" for part in walk(expanded)) and changed:
                self.doubts.append("a probability is evaluated at another argument")
            expanded = substitute(with_entries_of(expanded, set(changed)), changed)
            self._count += sum(1 for _ in zip(walk(expanded), range(MAX_NODES), strict=False))
        self._stack.pop()
        return expanded

    def _entry_of_defined(self, node: Node, bound: frozenset[Node]) -> Node | None:
        letter = letter_of(node)
        if stacked := self._indexed_stack(node, bound):
            return stacked
        is_capital = letter.lstrip("!")[0].isupper()
        if len(node.args) != 2 + is_capital or (letter[0] == "!" and not is_capital):
            return None
        whole = symbol(letter if letter[0] == "!" else twin(letter))
        indices = INDEX_LETTERS | {variable.name for variable in bound}
        if whole in bound or any(free_letters(index) - indices for index in node.args[1:]):
            return None
        found = self._look_up(whole, bound)
        return found and make("sub", found, *node.args[1:], name="entry")

    def _indexed_stack(self, node: Node, bound: frozenset[Node]) -> Node | None:
        """If z stacks x and t, then z_n stacks x_n and t_n."""
        for definition in self._by_key.get(letter_of(node), []):
            body = definition.body
            if definition.head != node.args[0] or not definition.head.name.startswith("!"):
                continue
            cells = (
                [cell for row in body.args for cell in row.args]
                if body and body.op == "matrix"
                else []
            )
            if body and cells and all(cell.op == "sym" for cell in cells):
                indexed = {cell: make("sub", cell, *node.args[1:]) for cell in cells}
                return self.expand(substitute(body, indexed), bound)
        return None

    def _call(self, node: Node, bound: frozenset[Node]) -> Node:
        head, *arguments = node.args
        letter = letter_of(head)
        if letter.endswith("′") and len(arguments) == 1 and head.op == "sym":
            variable = symbol(f"ξ{len(self._stack)}{len(letter)}")
            body = self.expand(make("call", symbol(letter[:-1]), variable), bound | {variable})
            return make("diff", variable, body, self.expand(arguments[0], bound))
        arguments = [self.expand(argument, bound) for argument in arguments]
        known = {("B", 2): "beta", ("@B", 2): "beta", ("σ", 1): "sigmoid", ("ψ", 1): "digamma"}
        known |= {("Φ", 1): "probit", ('"Beta', 2): "beta"}
        name = known.get((head.name, len(arguments)))
        if name and not any(part.name.startswith("!") for part in arguments):
            if name == "probit" or (name == "digamma" and not self._has_gamma):
                self.doubts.append(f"{letter} is taken for the {name} function")
            return make("fn", *arguments, name=name)
        return node.having(head, *arguments)

    def _binder(self, node: Node, bound: frozenset[Node]) -> Node:
        variable, low, high = node.args[:3]
        if variable == NONE:
            raise Unreadable("the brackets do not name their variable")
        is_short = low.name.isdigit() and high.name.isdigit() and int(high.name) <= _MAX_UNROLLED
        if node.op in ("sum", "prod") and is_short and node.args[3] == NONE and self._by_key:
            values = map(number, range(int(low.name), int(high.name) + 1))
            parts = [self.expand(substitute(node.args[4], {variable: v}), bound) for v in values]
            if parts and not any(has(part, "sub") for part in parts):
                return make("add", *parts) if node.op == "sum" else product(parts)
        limits = (self.expand(limit, bound) for limit in (low, high))
        inside = (self.expand(part, bound | {variable}) for part in node.args[3:])
        return node.having(variable, *limits, *inside)

    def _derivative(self, node: Node, bound: frozenset[Node]) -> Node:
        variable, body, point = node.args
        if variable == NONE:
            calls = [part for part in walk(body) if part.op == "call" and len(part.args) == 2]
            if not calls:
                raise Unreadable("the gradient does not name its variable")
            variable = calls[0].args[1]
        if variable.op == "pow" and is_variable(variable.args[0]):
            # By σ² or by Σ⁻¹: the body is rewritten in terms of that power.
            base, power = variable.args
            fresh = symbol(letter_of(base) + "‴")
            root = inverse(fresh) if power == number(-1) else make("pow", fresh, inverse(power))
            body = substitute(self.expand(body, bound | {base}), {base: root})
            return node.having(fresh, body, self.expand(variable, bound))
        if not is_variable(variable) and body.op == "sym":
            self.doubts.append(f"{show(body)} is not known as a function of {show(variable)}")
            return make("call", symbol(f'"∂{body.name}'), self.expand(variable, bound))
        if not is_variable(variable):
            raise Unreadable(f"cannot differentiate by {show(variable)}")
        if point == NONE and (value := self.expand(variable, bound)) != variable:
            if variable.op == "sub" and self.used:
                raise Circular(self.used[-1])
            point = value
        self._derivatives += 1
        body = self.expand(body, bound | {variable})
        self._derivatives -= 1
        if is_variable(body) and body != variable and letter_of(body) in free_letters(point):
            return inverse(make("diff", body, point, NONE))
        return node.having(variable, body, point)


def with_entries_of(node: Node, vectors: set[Node]) -> Node:
    """Writes each x_i as an entry of the bold x, so that what happens to x happens to it."""
    if node.op == "sub" and len(node.args) == 2 and node.args[1] != number(0):
        whole = symbol(f"!{letter_of(node)}")
        if whole in vectors:
            return make("sub", whole, node.args[1], name="entry")
    return node.map(lambda part: with_entries_of(part, vectors))
