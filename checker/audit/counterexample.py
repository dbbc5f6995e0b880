"""Prints the smallest draw at which a step fails."""

from checker.audit.comparison import Comparison
from checker.audit.printing import show_name
from checker.audit.world import Value

_MAX_SHOWN = 8


def describe(comparison: Comparison) -> str:
    world, left, right = min(
        comparison.failures, key=lambda f: sum(v.size for v in f[0].values.values())
    )
    settings = [f"{name} = {world.sizes[axis]}" for name, axis in world.named.items()]
    settings += [f"{name} = {value}" for name, value in world.indices.items()]
    settings += [
        f"{_label(name, indices)} = {_shown(value, 3)}"
        for (name, indices), value in sorted(world.values.items(), key=lambda item: item[0])
    ]
    at = ", ".join(settings[:_MAX_SHOWN]) + ", …" * (len(settings) > _MAX_SHOWN)
    verb = f"changes with {show_name(comparison.varied)} by" if comparison.varied else "is"
    sides = f"left side {verb} {_shown(left, 5)} and the right {_shown(right, 5)}."
    return f"At {at}, the {sides}" if at else f"The {sides}"


def _label(name: str, indices: tuple[int, ...]) -> str:
    return show_name(name).rstrip("_") + "_" * bool(indices) + ",".join(map(str, indices))


def _shown(value: Value, digits: int) -> str:
    rows = [" ".join(f"{entry:.{digits}g}" for entry in row) for row in value]
    return rows[0] if value.size == 1 else f"[{'; '.join(rows)}]"
