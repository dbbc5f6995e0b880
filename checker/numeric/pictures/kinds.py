"""The kinds of picture: a plot, a heat map and a graph.

The gradebook stores pictures as JSON, so they are small and every number in them is finite.
"""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

# Whose a series is, which gives it its colour. What is "given" comes from the inputs.
type Role = Literal["yours", "expected", "given"]
type Style = Literal["curve", "joined", "points", "cloud", "bars", "area"]
type Point = tuple[float, float]


class Series(Struct, frozen=True):
    """Series with one label share an entry in the legend."""

    label: str
    role: Role
    style: Style
    points: tuple[Point, ...]


class Plot(Struct, frozen=True, tag=True, omit_defaults=True):
    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    # The points at fault, which get a ring, and what the legend calls them.
    ringed: tuple[Point, ...] = ()
    ring_label: str = "wrong"
    x_counts: bool = False


class Grid(Struct, frozen=True):
    """An entry that is not finite is text, such as "inf"."""

    label: str
    rows: tuple[tuple[float | str, ...], ...]


class HeatMap(Struct, frozen=True, tag=True, omit_defaults=True):
    """Grids on one colour scale. `marked` holds rows and columns of the first."""

    title: str
    grids: tuple[Grid, ...]
    marked: tuple[tuple[int, int], ...] = ()
    mark_label: str = "wrong entry"


# How a node or a link stands out: as one of the sets asked about, or as a fault.
type Mark = Literal["", "first", "second", "wrong", "missing"]


class Node(Struct, frozen=True, omit_defaults=True):
    name: str
    mark: Mark = ""
    is_observed: bool = False
    is_factor: bool = False


class Link(Struct, frozen=True, omit_defaults=True):
    start: str
    end: str
    mark: Mark = ""
    is_directed: bool = True


class Graph(Struct, frozen=True, tag=True, omit_defaults=True):
    """The keys say what each mark means, on nodes and on links."""

    title: str
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    node_key: tuple[tuple[Mark, str], ...] = ()
    link_key: tuple[tuple[Mark, str], ...] = ()


# No `type` statement, since isinstance takes it.
Picture = Plot | HeatMap | Graph
# Makes a picture when asked. Most faults are never shown, so most never are.
type Sketch = Callable[[], Picture | None]
