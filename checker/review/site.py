"""What every request has in common: the guard, the addresses and the templates."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import Environment
from markupsafe import Markup
from tornado.web import HTTPError, RequestHandler

from checker.errors import UsageError
from checker.grading.book.results import Mark
from checker.reports import pages
from checker.reports.escaping import visible
from checker.review.access import HEADERS, Access
from checker.review.chores import Reports, Search
from checker.review.desk import Desk
from checker.review.keys import key_of
from checker.review.mistakes import concerns_of

# The page's policy allows no inline style. In students' text every quote is escaped.
_INLINE_STYLE = re.compile(r' style="[^"]*"')


@dataclass(frozen=True)
class Site:
    out: Path
    access: Access
    desk: Desk
    reports: Reports
    search: Search

    def url(self, page: str = "", *names: str | None) -> str:
        return self.access.root + "/".join([page, *map(key_of, names)])

    def name_of(self, student: str | None) -> str:
        if student is None:
            return "The published solution"
        result = self.desk.students.get(student)
        return (result and result.identity.name) or student


class Refusal(HTTPError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(status)
        self.message = message


class Handler(RequestHandler):
    def initialize(self, site: Site) -> None:
        self.site, self.desk = site, site.desk

    def set_default_headers(self) -> None:
        self.clear_header("Server")
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        access = self.site.access
        if refusal := access.refusal(self.request):
            raise Refusal(403, refusal)
        if access.is_in_address(self.request):
            # Not Strict: the visit begins at a file, which counts as another site.
            self.set_cookie(
                access.cookie, access.token, path=access.root, httponly=True, samesite="Lax"
            )

    def student(self, key: str) -> str:
        return self.desk.student_by_key.get(key) or self.absent()

    def place(self, key: str) -> int:
        return self.desk.place_by_key[key] if key in self.desk.place_by_key else self.absent()

    def absent(self) -> NoReturn:
        raise Refusal(404, "There is no such page. A regrade may have removed it.")

    def show(self, template: str, **values: Any) -> None:
        values |= {"site": self.site, "desk": self.desk, "url": self.site.url}
        html = _environment().get_template(template).render(values, path=self.request.path)
        self.write(visible(html))

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details["exc_info"][1] if "exc_info" in details else None
        message = str(error) if isinstance(error, UsageError | OSError) else self._reason
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.write(visible(error.message if isinstance(error, Refusal) else message))


def _verdict(mark: Mark) -> Markup:
    html = pages.render("verdict.html", mark=mark, verdict=mark.verdict)
    return Markup(_INLINE_STYLE.sub("", html))


@cache
def _environment() -> Environment:
    filters: dict[str, Any] = {
        "verdict": _verdict,
        "key": key_of,
        "concerns": concerns_of,
        "count": "{:,}".format,
    }
    return pages.environment_of("checker.review", **filters)
