"""HTML for feedback pages and for notebooks."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from checker.reports.escaping import visible
from checker.reports.layout import laid_out
from checker.reports.numbers import points
from checker.reports.pictures import drawn


def render(template: str, **values: Any) -> str:
    return visible(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("checker.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["points"] = points
    environment.filters["laid_out"] = laid_out
    environment.filters["drawn"] = drawn
    return environment
