"""Lays out a graph's nodes, and routes its links around them. Points are complex numbers."""

from dataclasses import dataclass

from checker.numeric.pictures.kinds import Graph, Link, Node
from checker.reports.pictures.canvas import CHARACTER, Canvas, Key
from checker.reports.pictures.layout import places

RADIUS = 15
_STEP = 62
_MIN_WIDTH = 360
# Room for the links that bend around the outermost nodes.
_BORDER = 34
# How far a link's middle may leave the straight line, in the order in which they are tried.
_BENDS = (0, 11, -11, 22, -22, 30, -30, 40, -40)
_CLEARANCE = 5
_ALONG = [n / 12 for n in range(1, 12)]


@dataclass(frozen=True)
class Spot:
    node: Node
    centre: complex
    half_width: int

    def edge_towards(self, point: complex, gap: float) -> complex:
        way = point - self.centre
        scaled = way.real / (self.half_width + gap), way.imag / (RADIUS + gap)
        reach = max(map(abs, scaled)) if self.node.is_factor else abs(complex(*scaled))
        return self.centre + way / reach

    def is_near(self, point: complex) -> bool:
        way = point - self.centre
        return abs(way.real) < self.half_width + _CLEARANCE and abs(way.imag) < RADIUS + _CLEARANCE


@dataclass(frozen=True)
class Route:
    mark: str
    path: str
    head: str


class GraphView(Canvas):
    template = "pictures/graph.svg"
    radius = RADIUS

    def __init__(self, graph: Graph) -> None:
        halves = {n.name: max(RADIUS, round(CHARACTER * len(n.name) / 2 + 7)) for n in graph.nodes}
        widest = max(halves.values())
        step = _STEP + 1.4 * (widest - RADIUS)
        at = {name: complex(x * step, y * _STEP) for name, (x, y) in places(graph).items()}
        xs, ys = [point.real for point in at.values()], [point.imag for point in at.values()]
        width = max(_MIN_WIDTH, max(xs) - min(xs) + 2 * (_BORDER + widest - RADIUS))
        super().__init__(graph.title, width)
        shift = complex((width - max(xs) - min(xs)) / 2, self.top + _BORDER - 6 - min(ys))
        self.spots = {n.name: Spot(n, at[n.name] + shift, halves[n.name]) for n in graph.nodes}
        self._taken: set[tuple[str, str, int]] = set()
        self.routes = [*map(self._route, graph.links)]
        keys = [Key("observed", "node", "observed")] * any(n.is_observed for n in graph.nodes)
        keys += [Key(label, "node", mark) for mark, label in graph.node_key]
        keys += [Key(label, "link", mark) for mark, label in graph.link_key]
        self.close(max(ys) + shift.imag + _BORDER - 4, keys)
        self.alt = _described(graph)

    def _route(self, link: Link) -> Route:
        start, end = self.spots[link.start], self.spots[link.end]
        bend = self._bend(start, end)
        self._taken |= {(link.start, link.end, bend), (link.end, link.start, -bend)}
        control = _control(start.centre, end.centre, bend)
        first, tip = start.edge_towards(control, 1), end.edge_towards(control, 2)
        if not link.is_directed:
            return Route(link.mark, f"M{_xy(first)}Q{_xy(control)} {_xy(tip)}", "")
        way = (tip - control) / abs(tip - control)
        head = f"M{_xy(tip)}L{_xy(tip - way * (9 + 4j))} {_xy(tip - way * (9 - 4j))}z"
        return Route(link.mark, f"M{_xy(first)}Q{_xy(control)} {_xy(tip - 7 * way)}", head)

    def _bend(self, start: Spot, end: Spot) -> int:
        obstacles = {}
        for bend in _BENDS:
            obstacles[bend] = self._obstacles(start, end, bend)
            if not obstacles[bend]:
                break
        return min(obstacles, key=obstacles.__getitem__)

    def _obstacles(self, start: Spot, end: Spot, bend: int) -> int:
        if (start.node.name, end.node.name, bend) in self._taken:
            return len(self.spots)
        a, b, c = start.centre, _control(start.centre, end.centre, bend), end.centre
        points = [(1 - t) ** 2 * a + 2 * t * (1 - t) * b + t * t * c for t in _ALONG]
        others = (spot for spot in self.spots.values() if spot is not start and spot is not end)
        return sum(any(map(spot.is_near, points)) for spot in others)


def _control(start: complex, end: complex, bend: int) -> complex:
    return (start + end) / 2 + 2j * bend * (end - start) / abs(end - start)


def _xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def _described(graph: Graph) -> str:
    def spelled(link: Link) -> str:
        return f"{link.start} {'to' if link.is_directed else 'with'} {link.end}"

    groups = [
        ("Nodes", [node.name for node in graph.nodes]),
        ("Links", [spelled(link) for link in graph.links if not link.mark]),
        ("Observed", [node.name for node in graph.nodes if node.is_observed]),
        *((label, [n.name for n in graph.nodes if n.mark == m]) for m, label in graph.node_key),
        *((label, [spelled(k) for k in graph.links if k.mark == m]) for m, label in graph.link_key),
    ]
    lists = (f"{label}: {', '.join(members)}." for label, members in groups if members)
    return " ".join([f"{graph.title}.", *lists])
