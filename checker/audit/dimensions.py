"""Dimensions that are unified as shapes are inferred, and then given unequal sizes."""

from random import Random

from checker.audit.limits import Misfit, Unreadable

Shape = tuple[int, int]
ONE = 0
SCALAR: Shape = (ONE, ONE)
_MAX_SIZE = 12


class Dimensions:
    def __init__(self) -> None:
        self._parent = [ONE]
        self.named: dict[str, int] = {}
        self._fixed = {ONE: 1}
        self._parts: dict[int, list[int]] = {}
        self._declared: dict[int, str] = {}
        # Dimensions that are integrated over, and so kept at 2.
        self.small: set[int] = set()

    def fresh(self) -> int:
        self._parent.append(len(self._parent))
        return self._parent[-1]

    def find(self, dimension: int) -> int:
        while self._parent[dimension] != dimension:
            dimension = self._parent[dimension]
        return dimension

    def literal(self, size: int) -> int:
        if size > _MAX_SIZE:
            raise Unreadable("a dimension is too large")
        if size <= 1:
            return ONE
        dimension = self.fresh()
        self._fixed[dimension] = size
        return dimension

    def by_name(self, name: str, declared: bool = False) -> int:
        if name.isdecimal():
            return self.literal(int(name))
        if name not in self.named:
            self.named[name] = self.fresh()
        if declared:
            self._declared.setdefault(self.find(self.named[name]), name)
        return self.named[name]

    def stacked(self, parts: list[int]) -> int:
        if all(part == ONE for part in parts):
            return self.literal(len(parts))
        if len(parts) == 1:
            return parts[0]
        dimension = self.fresh()
        self._parts[dimension] = parts
        return dimension

    def unify(self, first: int, second: int, strictly: bool = True) -> None:
        first, second = sorted((self.find(first), self.find(second)))
        if first == second:
            return
        if first == ONE or len({self._fixed.get(d) for d in (first, second)} - {None}) > 1:
            raise Misfit("the shapes do not fit")
        if strictly and first in self._declared and second in self._declared:
            names = f"{self._declared[first]} and {self._declared[second]}"
            raise Misfit(f"the shapes do not fit unless {names} are equal")
        self._parent[second] = first
        mine, theirs = self._parts.get(first), self._parts.pop(second, None)
        if mine and theirs:
            if len(mine) != len(theirs):
                raise Unreadable("the blocks are partitioned differently")
            for pair in zip(mine, theirs, strict=True):
                self.unify(*pair)
        elif theirs:
            self._parts[first] = theirs
        if second in self._fixed:
            self._fixed[first] = self._fixed[second]
        if second in self._declared:
            self._declared.setdefault(first, self._declared[second])

    def is_free(self, dimension: int) -> bool:
        return self.find(dimension) not in self._fixed and not self.is_named(dimension)

    def is_named(self, dimension: int) -> bool:
        return self.find(dimension) in map(self.find, self.named.values())

    def sizes(self, seed: int, links: dict[int, int], used: set[int]) -> list[int]:
        """A size for every dimension. `links` gives some the size of another."""
        small = {self.find(dimension) for dimension in self.small}
        known = dict.fromkeys(small, 2) | self._fixed
        roots = sorted(
            {self.find(d) for d in (*used, *self.named.values())} - {*known, *self._parts}
        )
        pool = list(range(3 if small else 2, max(5, min(6, len(roots) + 2))))
        if seed:
            # The first draw is the smallest, since it may be printed as a counterexample.
            Random(seed).shuffle(pool)
        known |= {root: pool[place % len(pool)] for place, root in enumerate(roots)}

        def size(dimension: int, depth: int = 0) -> int:
            root = self.find(dimension)
            if root not in self._parts:
                return known.get(root, 2)
            total = sum(size(part, depth + 1) for part in self._parts[root]) if depth < 3 else 99
            if total > 2 * _MAX_SIZE or known.get(root, total) != total:
                raise Unreadable("the sizes of the blocks cannot be worked out")
            return total

        known |= {self.find(loose): size(target) for loose, target in links.items()}
        return [size(dimension) for dimension in range(len(self._parent))]
