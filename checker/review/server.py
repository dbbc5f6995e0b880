"""Serves the page on loopback until it is told to stop, and then brings the reports up to date."""

import asyncio
import errno
import html
import signal
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application

from checker.errors import UsageError
from checker.grading.book.gradebook import open_gradebook
from checker.review import actions, pages
from checker.review.access import Access
from checker.review.chores import Reports, Search, watch_for_regrades
from checker.review.desk import Desk
from checker.review.site import Site

LOOPBACK = "127.0.0.1"
# The browser keeps unsaved text by port, so the same one is tried first each time.
_USUAL_PORTS = range(8642, 8662)
_MAX_BODY_BYTES = 1_000_000
_STOPPING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def serve(
    out: Path,
    port: int | None,
    opens_browser: bool,
    on_ready: Callable[[str], None],
    tell: Callable[[str], None],
) -> None:
    """`on_ready` is given the address, with its token."""
    with open_gradebook(out) as book:
        desk, access, sockets = Desk(book), Access(), _listen(port)
        url = f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/?token={access.token}"
        site = Site(out, access, desk, Reports(out, tell), Search(out, desk))
        with _in_browser(url, out) if opens_browser else nullcontext():
            asyncio.run(_run(site, sockets, lambda: on_ready(url)))
    if site.reports.are_behind:
        raise UsageError(
            f"Your marks are in the gradebook, but the reports lack some. {site.reports.error}\n"
            "`checker review` or `checker grade` will write them."
        )


async def _run(site: Site, sockets: list[socket.socket], on_ready: Callable[[], None]) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in filter(None, (getattr(signal, name, None) for name in _STOPPING_SIGNALS)):
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    server = HTTPServer(_application(site), max_body_size=_MAX_BODY_BYTES)
    server.add_sockets(sockets)
    writing = asyncio.create_task(site.reports.keep_up())
    watching = asyncio.gather(site.search.keep_up(), watch_for_regrades(site.desk))
    on_ready()
    await stop.wait()
    server.stop()
    await server.close_all_connections()
    watching.cancel()
    site.reports.close()
    await asyncio.gather(writing, watching, return_exceptions=True)


def _application(site: Site) -> Application:
    key = "([0-9a-f]+)"
    routes = {
        "": pages.OverviewPage,
        f"question/{key}(?:/{key})?": pages.QuestionPage,
        "students": pages.StudentsPage,
        f"student/{key}": pages.StudentPage,
        "alike": pages.AlikePage,
        f"pair/{key}/{key}": pages.PairPage,
        f"file/{key}/{key}": pages.AttachmentFile,
        r"review\.(css|js)": pages.Asset,
        f"mark/{key}/{key}": actions.SaveStudent,
        f"mark-group/{key}/{key}": actions.SaveGroup,
        "state": actions.State,
    }
    paths = {"/": pages.OverviewPage} | {site.access.root + path: routes[path] for path in routes}
    return Application(
        [(path, handler, {"site": site}) for path, handler in paths.items()],
        default_handler_class=pages.NoPage,
        default_handler_args={"site": site},
        log_function=lambda handler: None,
    )


def _listen(port: int | None) -> list[socket.socket]:
    for tried in (*_USUAL_PORTS, 0) if port is None else (port,):
        try:
            return bind_sockets(tried, LOOPBACK)
        except OSError as error:
            reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
    raise UsageError(f"Cannot listen on port {tried}: {reason}. Choose another with --port.")


@contextmanager
def _in_browser(url: str, out: Path) -> Iterator[None]:
    """Other users can read a command line, so the browser gets the token from a private file.

    It lies beside the gradebook, since a confined browser cannot see the system's /tmp.
    """
    handle, name = tempfile.mkstemp(".html", "open-review-", out)
    try:
        with open(handle, "w", encoding="utf-8") as file:  # noqa: PTH123
            file.write(f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">')
        threading.Thread(target=webbrowser.open, args=[Path(name).as_uri()], daemon=True).start()
        yield
    finally:
        Path(name).unlink(missing_ok=True)
