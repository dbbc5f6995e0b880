"""Lays out curves, points and bars on two axes."""

from dataclasses import dataclass

from checker.numeric.pictures.kinds import Plot, Point, Series
from checker.reports.pictures.axes import Axis
from checker.reports.pictures.canvas import CHARACTER, Canvas, Key, short_number

_WIDTH, _HEIGHT = 420, 180
# Of the distance between two whole numbers, the share that their bars fill.
_BAR_SHARE = 0.7


@dataclass(frozen=True)
class Trace:
    """A series, in pixels."""

    role: str
    style: str
    points: list[Point]

    @property
    def path(self) -> str:
        return " ".join(f"{x},{y}" for x, y in self.points)


class PlotView(Canvas):
    template = "pictures/plot.svg"

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot.title, _WIDTH)
        self.plot = plot
        self.bottom, self.right = self.top + _HEIGHT, _WIDTH - 20
        self._bars = [series for series in plot.series if series.style == "bars"]
        self._x, self._y = self._axes()
        self.left = self._x.start
        self.x_ticks, self.y_ticks = self._x.ticks(plot.x_counts), self._y.ticks()
        self.zero = self._y.place(0) if self._y.low < 0 < self._y.high else None
        self.bar_width = round(min(_BAR_SHARE / self._x.unit / max(len(self._bars), 1), 36), 1)
        self.traces = [*map(self._trace, plot.series)]
        self.rings = [(self._x.place(x), self._y.place(y)) for x, y in plot.ringed]
        keys = [Key(series.label, series.style, series.role) for series in plot.series]
        keys += [Key(plot.ring_label, "ring", "wrong")] if plot.ringed else []
        self.close(self.bottom + 36, keys)
        self.alt = _described(plot)

    def _axes(self) -> tuple[Axis, Axis]:
        xs = [x for series in self.plot.series for x, _ in series.points]
        ys = [y for series in self.plot.series for _, y in series.points]
        if self._bars:
            xs += [min(xs) - 0.4, max(xs) + 0.4]
        if any(series.style in ("bars", "area") for series in self.plot.series):
            ys.append(0)
        y = Axis.around(ys, self.bottom, self.top)
        widest = max(5, *(len(text) for _, text in y.ticks()))
        return Axis.around(xs, round(30 + CHARACTER * widest), self.right), y

    def _trace(self, series: Series) -> Trace:
        shift = 0.0
        if series.style == "bars":
            shift = self.bar_width * (self._bars.index(series) - len(self._bars) / 2)
        points = [(round(self._x.place(x) + shift, 1), self._y.place(y)) for x, y in series.points]
        return Trace(series.role, series.style, points)


def _described(plot: Plot) -> str:
    sentences = [f"{plot.title}. A plot of {plot.y_label} against {plot.x_label}."]
    for label in dict.fromkeys(series.label for series in plot.series):
        points = [p for series in plot.series if series.label == label for p in series.points]
        low, (where, high) = min(y for _, y in points), max(points, key=lambda point: point[1])
        low_text, high_text, where_text = map(short_number, (low, high, where))
        sentences.append(f"{label}: from {low_text} to {high_text}, highest at {where_text}.")
    if plot.ringed:
        places = ", ".join(short_number(x) for x, _ in plot.ringed[:8])
        sentences.append(f"{plot.ring_label}: at {places}{', …' * (len(plot.ringed) > 8)}.")
    return " ".join(sentences)
