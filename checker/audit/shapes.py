"""Infers the shape of every part of a step, and rewrites it in the evaluator's terms."""

from checker.audit.dimensions import ONE, SCALAR, Shape
from checker.audit.leaves import Leaves
from checker.audit.limits import Misfit, Unreadable
from checker.audit.printing import show
from checker.audit.shapes_of_operators import OperatorShapes
from checker.audit.traits import INDEX_LETTERS, SIZE_LETTERS
from checker.audit.tree import Node, free_letters, is_variable, letter_of, make, number

Typed = tuple[Node, Shape]
_ZERO = number(0)


class Shapes:
    def __init__(self, leaves: Leaves, spans: dict[str, tuple[int, int]], by_rows: bool) -> None:
        self.leaves = leaves
        self.dimensions = leaves.dimensions
        self.operators = OperatorShapes(self, spans, by_rows)
        self.indices: dict[str, int] = {}
        self.free_indices: dict[str, int] = {}
        self.used: set[int] = set()
        self.identities: list[int] = []
        self._ones = self.dimensions.fresh()
        self.doubts: list[str] = []
        self.conventions: set[str] = set()
        self._subscripts = {
            letter
            for node in leaves.subscripted
            for index in node.args[1:]
            for letter in free_letters(index)
        }

    def of(self, node: Node) -> Typed:
        if node.op in ("sym", "sub", "call"):
            return self._symbol(node)
        if node.op in ("num", "const", "infty", "none"):
            return node, SCALAR
        if typed := self.operators.of(node):
            return typed
        if node.op == "matrix":
            return self._blocks(node)
        if node.op == "T" and node.name and "T" in self.leaves.limits | self.leaves.bound:
            base, shape = self.of(node.args[0])
            if shape == SCALAR:
                return make("pow", base, self.of(Node("sym", name="T"))[0]), SCALAR
        parts = [self.of(part) for part in node.args]
        if node.op == "add":
            return self.added(parts)
        if node.op == "mul":
            return self._product(node, parts)
        return node.having(*(part for part, _ in parts)), self._shape(node, [s for _, s in parts])

    def scalar(self, node: Node) -> Node:
        typed, shape = self.of(node)
        if shape != SCALAR:
            raise Misfit(f"{show(node)} should be a scalar")
        return typed

    def same(self, first: Shape, second: Shape) -> None:
        for pair in zip(first, second, strict=True):
            self.dimensions.unify(*pair)

    def sized(self, op: str, shape: Shape) -> Typed:
        self.used.update(shape)
        return Node(op, name=f"{shape[0]} {shape[1]}"), shape

    def added(self, parts: list[Typed]) -> Typed:
        shape = next((s for _, s in parts if s != SCALAR), SCALAR)
        terms = []
        for term, own in parts:
            bare = term.args[0] if term.op == "neg" else term
            if own == SCALAR != shape and bare == number(1) and ONE not in shape:
                self.dimensions.unify(*shape)
                term = make("mul", term, self.sized("eye", shape)[0])
            elif bare != _ZERO and bare.op != "const":
                self.same(shape, own)
            terms.append(term)
        return make("add", *terms), shape

    def _shape(self, node: Node, shapes: list[Shape]) -> Shape:
        if node.op in ("dots", "mismatch", "list", "event", "range", "not") or not shapes:
            raise Unreadable("… is not read" if node.op == "dots" else f"cannot read {show(node)}")
        first = shapes[0]
        match node.op, node.name:
            case "T", _:
                return first[1], first[0]
            case "div", _ if shapes[1] != SCALAR:
                raise Unreadable("a vector or a matrix divides")
            case "pow", _ if shapes[1] != SCALAR or (ONE in first and first != SCALAR):
                raise Unreadable("a power of a vector is not read")
            case ("pow", _) | ("fn", "det" | "tr") | ("abs", _) if ONE not in first:
                self.dimensions.unify(*first)
                return first if node.op == "pow" else SCALAR
            case "fn", "det" | "tr" if first != SCALAR:
                raise Misfit(f"{show(node.args[0])} is not square")
            case "fn", "diag" if len(shapes) == 1 and first != SCALAR:
                if ONE in first:
                    return (max(first),) * 2
                self.dimensions.unify(*first)
                return first[0], ONE
            case "fn", "diag":
                return (self.dimensions.literal(len(shapes)),) * 2
            case "fn", _ if any(shape != SCALAR for shape in shapes):
                self.doubts.append(f"{node.name} is applied entry by entry")
                if len(shapes) > 1 or ONE not in first:
                    raise Unreadable(f"{node.name} of a matrix is not read")
            case (("inner" | "hadamard" | "compare"), _):
                self.same(first, shapes[1])
                return first if node.op == "hadamard" else SCALAR
            case (("abs" | "norm"), _):
                return SCALAR
            case "kron", _:
                raise Unreadable("⊗ is not read")
        return first

    def _product(self, node: Node, parts: list[Typed]) -> Typed:
        """Scalars commute, and an inner product inside a longer product is one."""
        scalars: list[Node] = []
        stack: list[Typed] = []
        for factor, shape in parts:
            if factor.op == "dot":
                factor = factor.args[0]
                if stack and stack[-1][1][1] == ONE == shape[1] != shape[0]:
                    stack[-1] = make("T", stack[-1][0]), stack[-1][1][::-1]
            if shape != SCALAR and stack and (stack[-1][1][1] == ONE) == (shape[0] == ONE):
                left, (rows, inner) = stack.pop()
                self.dimensions.unify(inner, shape[0])
                factor, shape = make("matmul", left, factor), (rows, shape[1])
            if shape == SCALAR:
                scalars.append(factor)
            else:
                stack.append((factor, shape))
        if len(stack) > 1:
            raise Misfit(f"the shapes in {show(node)[:80]} do not fit")
        return make("mul", *scalars, *(f for f, _ in stack)), stack[0][1] if stack else SCALAR

    def _blocks(self, node: Node) -> Typed:
        cells = [[self.of(cell) for cell in row.args] for row in node.args]
        if node.name == "tuple" and all(shape[1] == ONE for _, shape in cells[0]):
            self.doubts.append("a tuple may be a row or a column")
            if any(shape != SCALAR for _, shape in cells[0]):
                cells = [[cell] for cell in cells[0]]
        heights = [self._common([s[0] for c, s in row if c != _ZERO]) for row in cells]
        columns = zip(*cells, strict=True)
        widths = [self._common([s[1] for c, s in column if c != _ZERO]) for column in columns]
        rows = [
            make(
                "list",
                *(
                    self.sized("zeros", (height, width))[0] if cell == _ZERO else cell
                    for (cell, _), width in zip(row, widths, strict=True)
                ),
            )
            for row, height in zip(cells, heights, strict=True)
        ]
        return make("matrix", *rows), (
            self.dimensions.stacked(heights),
            self.dimensions.stacked(widths),
        )

    def _common(self, dimensions: list[int]) -> int:
        for dimension in dimensions[1:]:
            self.dimensions.unify(dimensions[0], dimension)
        return dimensions[0] if dimensions else ONE

    def _symbol(self, node: Node) -> Typed:
        if node.op == "call":
            return self._call(node)
        if node.op == "sub" and (node.name or not is_variable(node)):
            return self._entry(self.of(node.args[0]), node.args[1:])
        letter, subscripts = letter_of(node), node.args[1:]
        if letter in ("I", "!I", "δ") and len(subscripts) == 2:
            return make("compare", *map(self.index, subscripts), name="="), SCALAR
        if letter == "!0":
            return _ZERO, SCALAR
        if letter == "!1" and not subscripts:
            return self.sized("ones", (self._ones, ONE))
        if letter in ("I", "!I", "!1") and len(subscripts) < 2:
            is_named = subscripts and subscripts[0].op in ("sym", "num")
            size = (
                self.dimensions.by_name(subscripts[0].name) if is_named else self.dimensions.fresh()
            )
            if letter == "!1":
                return self.sized("ones", (size, ONE))
            self.identities.append(size)
            return self.sized("eye", (size, size))
        if node.op == "sym":
            if typed := self._integer_or_constant(node):
                return typed
        elif entry := self.leaves.entry_of(node):
            return self.of(entry)
        return self.variable(node)

    def _integer_or_constant(self, node: Node) -> Typed | None:
        name = node.name
        if name in self.operators.variables:
            return None
        if name in self.indices or (name in INDEX_LETTERS & self._subscripts - self.leaves.limits):
            return self.index(node), SCALAR
        if name in ("π", "e") and not self.leaves.is_described(name):
            return Node("constant", name=name), SCALAR
        is_size = name in SIZE_LETTERS or name in self.leaves.declared_sizes
        if name in self.leaves.limits or (is_size and self.leaves.kind(node) == "scalar"):
            self.dimensions.by_name(name)
            return Node("size", name=name), SCALAR
        return None

    def variable(self, node: Node) -> Typed:
        name, indices = self.leaves.split(node)
        leaf = self.leaves.leaf(name, node, len(indices))
        return Node("leaf", self._along(indices, leaf.axes), name), leaf.shape

    def index(self, node: Node) -> Node:
        if node.op == "sub":
            self.dimensions.by_name(show(node))
            return Node("size", name=show(node))
        if node.op != "sym":
            return node.map(self.index)
        if node.name in self.indices:
            return Node("index", name=node.name)
        if node.name in self.leaves.limits | SIZE_LETTERS:
            self.dimensions.by_name(node.name)
            return Node("size", name=node.name)
        self.free_indices.setdefault(node.name, self.dimensions.fresh())
        return Node("index", name=node.name)

    def range_of(self, index: Node) -> int | None:
        return self.indices.get(index.name, self.free_indices.get(index.name))

    def _along(self, indices: list[Node], axes: list[int]) -> tuple[Node, ...]:
        typed = tuple(map(self.index, indices))
        for index, axis in zip(indices, axes, strict=False):
            span = self.range_of(index)
            if span is not None and (
                self.dimensions.is_free(span) or self.dimensions.is_free(axis)
            ):
                self.dimensions.unify(span, axis)
            self.used.add(axis)
        return typed

    def _entry(self, whole: Typed, indices: tuple[Node, ...]) -> Typed:
        node, shape = whole
        if len(indices) == 1 and len(indices[0].name) == 2 and indices[0].name.isdigit():
            indices = tuple(number(int(digit)) for digit in indices[0].name)
        axes = [axis for axis in shape if axis != ONE]
        if len(axes) != len(indices):
            raise Unreadable("these subscripts are not read")
        typed = [self.index(index) for index in indices]
        for index, axis in zip(indices, axes, strict=True):
            if (span := self.range_of(index)) is not None:
                self.dimensions.unify(span, axis, strictly=False)
        both = [typed.pop(0) if axis != ONE else number(1) for axis in shape]
        return make("entry", node, *both), SCALAR

    def _call(self, node: Node) -> Typed:
        head, *arguments = node.args
        if not is_variable(head):
            raise Unreadable(f"cannot read {show(node)}")
        if head.op == "sub" and (entry := self.leaves.entry_of(head)):
            return self._entry(self._call(node.having(entry.args[0], *arguments)), entry.args[1:])
        name, indices = self.leaves.split(head)
        leaf = self.leaves.leaf(f"{name}()", head, len(indices), is_function=True)
        labels = make("list", *self._along(indices, leaf.axes))
        return Node("apply", (labels, *(self.of(a)[0] for a in arguments)), leaf.name), leaf.shape
