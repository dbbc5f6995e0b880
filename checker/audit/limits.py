"""The ways to give up on a step, and the count of work that bounds an audit."""

# Measured: about what one core does in a second.
WORK_PER_SECOND = 200_000
WORK_PER_STEP = 100_000
MAX_TOKENS = 6000
MAX_DEPTH = 40
MAX_NODES = 3000
MAX_ARRAY = 1_500_000


class Unreadable(Exception):
    """The notation is not understood. The message is shown to the author."""


class Misfit(Unreadable):
    """Shapes that cannot be combined."""


class Undefined(Exception):
    """An expression has no value at this draw, though it may have one at another."""


class Exhausted(Exception):
    """The allowance of work is used up."""


class Budget:
    """Work is counted, not timed, so that a verdict does not depend on the machine's load."""

    def __init__(self, work: float, parent: "Budget | None" = None) -> None:
        self.left = work
        self._parent = parent

    @property
    def is_spent(self) -> bool:
        return self.left < 0

    def spend(self, work: float) -> None:
        self.left -= work
        if self._parent:
            self._parent.spend(work)
        if self.is_spent:
            raise Exhausted
