"""JSON messages over a socket, each preceded by its length."""

import json
import socket
import struct
from typing import Any

LENGTH = struct.Struct(">I")


def framed(message: Any) -> bytes:
    body = json.dumps(message, separators=(",", ":")).encode()
    return LENGTH.pack(len(body)) + body


class Channel:
    """The end that trusts its peer. The grader reads replies with far more care."""

    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(None)
        self._connection = connection
        self._incoming = connection.makefile("rb")

    def say(self, kind: str, /, **fields: Any) -> None:
        self._connection.sendall(framed({"type": kind, **fields}))

    def receive(self) -> Any:
        if len(header := self._incoming.read(LENGTH.size)) < LENGTH.size:
            raise EOFError
        return json.loads(self._incoming.read(LENGTH.unpack(header)[0]))
