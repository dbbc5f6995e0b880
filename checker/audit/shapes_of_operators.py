"""Shapes of sums, integrals, derivatives, probabilities and expectations."""

from typing import TYPE_CHECKING

from checker.audit.dimensions import ONE, SCALAR, Shape
from checker.audit.limits import Unreadable
from checker.audit.printing import show
from checker.audit.tree import (
    NONE,
    Node,
    free_letters,
    is_variable,
    letter_of,
    make,
    number,
    symbol,
    walk,
)

if TYPE_CHECKING:
    from checker.audit.shapes import Shapes, Typed


class OperatorShapes:
    def __init__(self, shapes: "Shapes", spans: dict[str, tuple[int, int]], by_rows: bool) -> None:
        self._shapes, self._dimensions = shapes, shapes.dimensions
        self._spans, self._by_rows = spans, by_rows
        # Letters bound by an integral or a derivative, which are never sizes or constants.
        self.variables: list[str] = []
        self.states: dict[str, int] = {}
        self._parameters: list[Node] = []

    def of(self, node: Node) -> "Typed | None":
        match node.op:
            case "sum" | "prod":
                return self._range(node)
            case "int" | "between":
                return self._integral(node)
            case "diff":
                return self._derivative(node)
            case "dist":
                return self._distribution(node), SCALAR
            case "prob":
                return self._probability(node), SCALAR
            case "mean":
                return self._mean(node)
            case "rows":
                return self._rows(node)
        return None

    def _range(self, node: Node) -> "Typed":
        index, low, high, condition, body = node.args
        shapes = self._shapes
        if node.op == "sum" and high == NONE and _is_an_outcome(index, body):
            return self._over_states(index, body)
        if index.op != "sym" or index.name.startswith("!"):
            raise Unreadable(f"the values of {show(index)} are not known")
        limits = [shapes.index(limit) for limit in (low, high)]
        sizes = [show(high)] if high.op == "sub" else [n.name for n in walk(high) if n.op == "sym"]
        if len(sizes) == 1:
            span = shapes.indices.get(sizes[0]) or self._dimensions.by_name(sizes[0])
        elif high.name.isdigit() and 1 < int(high.name) <= 12:
            span = self._dimensions.literal(int(high.name))
        else:
            span = self._dimensions.fresh()
        if high == NONE:
            if low != NONE and low != number(1):
                raise Unreadable("the sum has no upper limit")
            if not any(n.op in ("sub", "event") and index in n.args[1:] for n in walk(body)):
                shapes.doubts.append(f"the range of {show(index)} is not stated")
            shapes.used.add(span)
            limits = [number(1), Node("extent", name=str(span))]
        elif low == NONE:
            limits[0] = number(1)
        outer = shapes.indices
        shapes.indices = outer | {index.name: span}
        test = NONE if condition == NONE else condition.map(shapes.index)
        typed, shape = shapes.of(body)
        shapes.indices = outer
        if node.op == "prod" and shape != SCALAR:
            raise Unreadable("a product of matrices over an index is not read")
        return node.having(index, *limits, test, typed), shape

    def _bound(self, variable: Node, body: Node) -> tuple[Node, Shape, "Typed"]:
        if not is_variable(variable):
            raise Unreadable(f"{show(variable)} is not a variable")
        self.variables.append(variable.name)
        typed, shape = self._shapes.of(variable)
        inside = self._shapes.of(body)
        self.variables.pop()
        if typed.op not in ("leaf", "entry"):
            raise Unreadable(f"{show(variable)} is not a variable")
        return typed, shape, inside

    def _over_states(self, variable: Node, body: Node) -> "Typed":
        self.variables.append(variable.name)
        state, (typed, shape) = self._state(variable), self._shapes.of(body)
        self.variables.pop()
        return make("total", state.args[0], typed), shape

    def _integral(self, node: Node) -> "Typed":
        variable, low, high, body = node.args
        if node.op == "int" and _is_an_outcome(variable, body):
            if low != NONE and (low != make("neg", Node("infty")) or high.op != "infty"):
                self._shapes.doubts.append("the support of the density is not known")
                if high.op != "infty" and (low, high) != (number(0), number(1)):
                    raise Unreadable("part of an unknown density is integrated")
            return self._over_states(variable, body)
        leaf, own, (typed, shape) = self._bound(variable, body)
        if leaf.op != "leaf" or own[1] != ONE or (own != SCALAR and low != NONE):
            raise Unreadable(f"cannot integrate over {show(variable)}")
        if letter_of(variable) not in free_letters(body) and low == NONE:
            raise Unreadable(f"nothing under the integral depends on {show(variable)}")
        if any(part.op == "apply" for part in walk(typed) if leaf in walk(part)):
            self._shapes.doubts.append("an unknown function is integrated")
        self._dimensions.small.add(own[0])
        return node.having(leaf, self._shapes.scalar(low), self._shapes.scalar(high), typed), shape

    def _derivative(self, node: Node) -> "Typed":
        variable, body, point = node.args
        shapes = self._shapes
        at, at_shape = shapes.of(point)
        if point != NONE and variable.name not in shapes.leaves.by_name:
            shapes.leaves.leaf(variable.name, variable, 0).shape = at_shape
        self._parameters.append(variable)
        target, own, (typed, shape) = self._bound(variable, body)
        self._parameters.pop()
        leaf = target if target.op == "leaf" else target.args[0]
        if leaf.op != "leaf":
            raise Unreadable(f"cannot differentiate by {show(variable)}")
        layout = "plain"
        if not any(part.op == "leaf" and part.name == leaf.name for part in walk(typed)):
            if own != SCALAR or not any(part.op == "leaf" for part in walk(typed)):
                shapes.doubts.append(f"nothing is known to depend on {show(variable)}")
            else:
                shapes.doubts.append(f"it is not said how things depend on {show(variable)}")
                layout = "implicit"
        elif any(part.op == "apply" and leaf in walk(part) for part in walk(typed)):
            shapes.doubts.append("an unknown function is differentiated")
        result = shape
        if own != SCALAR and shape == SCALAR:
            layout, result = "gradient", own
        elif own != SCALAR:
            if ONE not in own or ONE not in shape:
                raise Unreadable("the derivative has more than two axes")
            layout, result = "jacobian", (max(shape), max(own))
        derivative = make("diff", target, typed, at, name=layout)
        if own != SCALAR and (self._by_rows or (node.name == "row" and shape == SCALAR)):
            return make("T", derivative), result[::-1]
        return derivative, result

    def _distribution(self, node: Node) -> Node:
        if node.args[0] == NONE:
            raise Unreadable("the distribution has no argument")
        shapes = self._shapes
        if node.name not in ("N", "Moments", "Dir"):
            if node.name in ("Gam", "Exp", "St"):
                shapes.conventions.add(node.name)
            return node.having(*map(shapes.scalar, node.args))
        (mean, centre), *rest = map(shapes.of, node.args[1:])
        spread = rest[0][1] if rest else SCALAR
        if node.args[0] == symbol("ξ") and "ξ" not in shapes.leaves.by_name:
            shapes.leaves.leaf("ξ", node.args[0], 0).shape = (max(centre[0], spread[0]), ONE)
        point, shape = shapes.of(node.args[0])
        if point == number(0):
            point, shape = shapes.sized("zeros", (max(centre[0], spread[0]), ONE))
        if shape[1] != ONE:
            raise Unreadable("a distribution over matrices is not read")
        if mean != number(0):
            shapes.same(shape, centre)
        if spread != SCALAR:
            shapes.same(spread, (shape[0], shape[0]))
        return node.having(point, mean, *(part for part, _ in rest))

    def _state(self, event: Node) -> Node:
        """A variable of the joint table, and its value if the event fixes one."""
        shapes, value = self._shapes, NONE
        if event.op in ("event", "not"):
            event, value = event.args[0], event.args[1] if event.op == "event" else Node("other")
        elif event.name in shapes.indices:
            event, value = symbol(f'"{event.name}'), event
        if not is_variable(event):
            event = symbol(f'"{show(event)}')
        leaf, _ = shapes.variable(event)
        span = self._spans.get(letter_of(event))
        if leaf.name not in self.states or value.op == "other":
            count = span[1] - span[0] + 1 if span else 2 if value.op == "other" else 0
            self.states[leaf.name] = (
                self._dimensions.literal(count) if count else self._dimensions.fresh()
            )
        if (
            leaf.args
            or value.op not in ("none", "other")
            or leaf.name[0] == '"'
            or "_" in leaf.name
        ):
            shapes.doubts.append("the text does not give these probabilities, or their range")
        if value.op not in ("none", "other"):
            if (
                value.op != "num"
                and value.name not in shapes.indices
                and not shapes.leaves.is_index(value)
            ):
                raise Unreadable(f"the event {show(event)} = {show(value)} is not read")
            if value.name in shapes.indices and not span:
                self._dimensions.unify(shapes.indices[value.name], self.states[leaf.name], False)
            value = make("add", shapes.index(value), number(-span[0] if span else -1))
        return make("state", leaf, value)

    def _probability(self, node: Node) -> Node:
        targets, given = node.args
        if set(targets.args) & set(self._parameters):
            raise Unreadable("an unknown density is differentiated by its own variable")
        lists = (make("list", *map(self._state, part.args)) for part in (targets, given))
        return node.having(*lists)

    def _mean(self, node: Node) -> "Typed":
        over, given, body = node.args
        typed = [self._distribution(v) if v.op == "dist" else self._state(v) for v in over.args]
        for law in typed:
            if law.args[0].op != "leaf":
                raise Unreadable("the distribution is not that of one variable")
            self._dimensions.small.add(self._shapes.leaves.by_name[law.args[0].name].shape[0])
        inside, shape = self._shapes.of(body)
        conditions = make("list", *map(self._state, given.args))
        return node.having(make("list", *typed), conditions, inside), shape

    def _rows(self, node: Node) -> "Typed":
        """A design matrix, whose nth row is the body."""
        index, body = node.args
        outer, span = self._shapes.indices, self._dimensions.fresh()
        self._shapes.indices = outer | {index.name: span}
        typed, shape = self._shapes.of(body)
        self._shapes.indices = outer
        self._shapes.used.add(span)
        return make("rows", index, Node("extent", name=str(span)), typed), (span, shape[0])


def _is_an_outcome(variable: Node, body: Node) -> bool:
    """Whether it is a variable of a probability that has no formula."""
    return any(
        variable in listed.args for part in walk(body) if part.op == "prob" for listed in part.args
    )
