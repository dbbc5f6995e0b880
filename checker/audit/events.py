"""Writes each event one way, so that p(x_1) and P(X = x_1) are the same probability."""

from checker.audit.printing import show
from checker.audit.tree import Node, is_variable, letter_of, make, symbol, walk

_MAX_STATES = 12


class Events:
    """The variables of a section whose values are named, and the span of those values."""

    def __init__(self, nodes: list[Node]) -> None:
        events = [part for part in walk(*nodes) if part.op == "event"]
        self._valued = {"@C", "C"} | {
            letter_of(value)
            for variable, value in (event.args for event in events)
            if value.op == "sub" and variable.name.lower() == letter_of(value)
        }
        literals: dict[str, set[int]] = {}
        for part in walk(*map(self.normalise, nodes)):
            if part.op == "event" and part.args[1].name.isdigit():
                literals.setdefault(letter_of(part.args[0]), set()).add(int(part.args[1].name))
        self.spans = {
            letter: (min(1, *values), min(max(*values, min(1, *values) + 1), _MAX_STATES))
            for letter, values in literals.items()
        }

    def normalise(self, node: Node) -> Node:
        if node.op == "prob":
            lists = (sorted(map(self._event, part.args), key=show) for part in node.args)
            return node.having(*(make("list", *events) for events in lists))
        if node.op == "moment":
            given = make("list", *map(self._event, node.args[1].args))
            return node.having(
                self.normalise(node.args[0]), given, *map(self.normalise, node.args[2:])
            )
        return node.map(self.normalise)

    def _event(self, event: Node) -> Node:
        if event.op == "num":
            return make("event", symbol('"case'), event)
        if event.op == "sub" and len(event.args) == 2 and letter_of(event) in self._valued:
            return make("event", *event.args)
        if event.op == "sym" and event.name.endswith("\u0304"):
            return make("not", symbol(event.name[:-1]))
        if event.op != "event" or not is_variable(event.args[0]):
            return event
        variable, value = event.args
        if is_variable(value) and letter_of(value) == letter_of(variable).lower():
            return self._event(value)
        if letter_of(value) in self._valued:
            return make("mismatch", variable, value)
        return make(
            "event", symbol(variable.name.lower()) if variable.op == "sym" else variable, value
        )


def mismatch_in(node: Node) -> str:
    for part in walk(node):
        if part.op == "mismatch":
            variable, value = part.args
            return (
                f"{show(value)} is a value of {letter_of(value).upper()}, not of {show(variable)}"
            )
    return ""
