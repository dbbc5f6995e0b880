"""Draws pictures as small SVG images.

They go in `<img>` as data URIs, since JupyterLab strips inline SVG from a notebook that is not
trusted. An image cannot see the page's colours, so it brings a background of its own.
"""

from base64 import b64encode
from dataclasses import dataclass

from jinja2 import Environment, pass_environment

from checker.numeric.pictures.kinds import Graph, HeatMap, Picture, Plot
from checker.reports.escaping import visible
from checker.reports.pictures.canvas import Canvas
from checker.reports.pictures.graph import GraphView
from checker.reports.pictures.heat_map import HeatMapView
from checker.reports.pictures.plot import PlotView


@dataclass(frozen=True)
class Image:
    source: str
    alt: str
    width: int


@pass_environment
def drawn(environment: Environment, picture: Picture) -> Image:
    view = _view_of(picture)
    svg = visible(environment.get_template(view.template).render(view=view))
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return Image(source, view.alt, view.width)


def _view_of(picture: Picture) -> Canvas:
    match picture:
        case Plot():
            return PlotView(picture)
        case HeatMap():
            return HeatMapView(picture)
        case Graph():
            return GraphView(picture)
