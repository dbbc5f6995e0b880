"""HTML for feedback pages and for notebooks."""

from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from checker.reports.escaping import visible
from checker.reports.layout import laid_out
from checker.reports.numbers import points
from checker.reports.pictures import drawn


def render(template: str, **values: Any) -> str:
    return visible(_environment().get_template(template).render(values))


def environment_of(package: str, **filters: Callable[..., Any]) -> Environment:
    """For that package's `templates`, with everything escaped."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(points=points, **filters)
    return environment


@cache
def _environment() -> Environment:
    return environment_of("checker.reports", laid_out=laid_out, drawn=drawn)
