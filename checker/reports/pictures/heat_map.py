"""Lays out matrices side by side, on one colour scale."""

from dataclasses import dataclass

from checker.numeric.pictures.kinds import Grid, HeatMap
from checker.reports.pictures.canvas import CHARACTER, MARGIN, Canvas, Key, short_number

_ROW_LABELS = 20
_GAP = 18
_MIN_WIDTH = 330
# Up to this size, cells are large enough to hold their numbers.
_NUMBERED_COLUMNS, _NUMBERED_ROWS = 6, 12
# The strongest colour still lets a number be read on it.
STRONGEST = 0.7
_SCALE_WIDTH = 140


@dataclass(frozen=True)
class Cell:
    x: int
    y: int
    tone: str
    strength: float
    text: str


@dataclass(frozen=True)
class Panel:
    label: str
    x: int
    width: int
    height: int
    cells: list[Cell]
    row_ticks: list[tuple[float, int]]
    column_ticks: list[tuple[float, int]]


class HeatMapView(Canvas):
    template = "pictures/heat_map.svg"
    strongest = STRONGEST
    scale_width = _SCALE_WIDTH

    def __init__(self, heat_map: HeatMap) -> None:
        grids = heat_map.grids
        rows = max(len(grid.rows) for grid in grids)
        columns = max(len(grid.rows[0]) for grid in grids)
        self._is_numbered = columns <= _NUMBERED_COLUMNS and rows <= _NUMBERED_ROWS
        side = max(10, min(24, 260 // max(rows, columns)))
        self.cell_width, self.cell_height = (60, 28) if self._is_numbered else (side, side)
        numbers = [v for grid in grids for row in grid.rows for v in row if not isinstance(v, str)]
        self._largest = max(map(abs, numbers), default=0.0) or 1.0
        self.is_signed = min(numbers, default=0.0) < 0
        self.scale_ends = [short_number(n * self._largest) for n in (-self.is_signed, 1)]

        self.panels: list[Panel] = []
        x = MARGIN
        for grid in grids:
            self.panels.append(panel := self._panel(grid, x + _ROW_LABELS))
            x = panel.x + max(panel.width, round(CHARACTER * len(grid.label))) + _GAP
        super().__init__(heat_map.title, max(x, _MIN_WIDTH))
        self.grid_top = self.top + 28
        self.marks = [(j * self.cell_width, i * self.cell_height) for i, j in heat_map.marked]
        self.scale_top = self.grid_top + rows * self.cell_height + 12
        keys = [Key(heat_map.mark_label, "frame", "wrong")] if heat_map.marked else []
        if any(cell.tone == "infinite" for panel in self.panels for cell in panel.cells):
            keys.append(Key("off the scale", "bars", "infinite"))
        self.close(self.scale_top + 24, keys)
        self.alt = _described(heat_map)

    def _panel(self, grid: Grid, x: int) -> Panel:
        rows, columns = len(grid.rows), len(grid.rows[0])
        width, height = self.cell_width, self.cell_height
        cells = [
            self._cell(j * width, i * height, value)
            for i, row in enumerate(grid.rows)
            for j, value in enumerate(row)
        ]
        every = 1 if height >= 16 else 2
        row_ticks = [((i + 0.5) * height, i) for i in range(0, rows, every)]
        column_ticks = [((j + 0.5) * width, j) for j in range(0, columns, every)]
        return Panel(grid.label, x, columns * width, rows * height, cells, row_ticks, column_ticks)

    def _cell(self, x: int, y: int, value: float | str) -> Cell:
        if isinstance(value, str):
            return Cell(x, y, "infinite", STRONGEST, value if self._is_numbered else "")
        text = short_number(value)
        text = text if len(text) <= 7 else short_number(value, 2)
        strength = round(STRONGEST * abs(value) / self._largest, 2)
        tone = "negative" if value < 0 else "positive"
        return Cell(x, y, tone, strength, text if self._is_numbered else "")


def _described(heat_map: HeatMap) -> str:
    shapes = (f"{g.label} ({len(g.rows)} by {len(g.rows[0])})" for g in heat_map.grids)
    text = f"{heat_map.title}. A heat map of {' and '.join(shapes)}."
    if not heat_map.marked:
        return text
    places = ", ".join(f"[{i}, {j}]" for i, j in heat_map.marked[:8])
    return f"{text} {heat_map.mark_label}: at {places}{', …' * (len(heat_map.marked) > 8)}."
