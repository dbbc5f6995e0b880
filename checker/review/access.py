"""Who may use the page: the holder of the token, on this machine, from the page itself."""

import secrets
from dataclasses import dataclass, field

from tornado.httputil import HTTPServerRequest

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """Browsers send a cookie to every port of its host. So ours is bound to a path that no other
    server knows; and that path, which the address bar shows, opens nothing without the cookie."""

    token: str = field(default_factory=lambda: secrets.token_hex(24))
    room: str = field(default_factory=lambda: secrets.token_hex(10))

    @property
    def root(self) -> str:
        return f"/{self.room}/"

    @property
    def cookie(self) -> str:
        return f"checker-{self.room}"

    def is_in_address(self, request: HTTPServerRequest) -> bool:
        return any(map(self._is_token, request.query_arguments.get("token", [])[:1]))

    def refusal(self, request: HTTPServerRequest) -> str | None:
        # Any port will do, so that an SSH tunnel works.
        if request.host_name not in _LOOPBACK_NAMES:
            return "This page answers only as 127.0.0.1 or localhost."
        cookie = request.cookies.get(self.cookie)
        has_cookie = cookie is not None and self._is_token(cookie.value.encode())
        if not (has_cookie or self.is_in_address(request)):
            return "Open the address that `checker review` printed. It is new at each start."
        if request.method != "GET" and request.headers.get("Origin") != f"http://{request.host}":
            return "Marks are taken only from the review page itself."
        return None

    def _is_token(self, given: bytes) -> bool:
        return secrets.compare_digest(given, self.token.encode())
