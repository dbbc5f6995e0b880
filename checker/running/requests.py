"""The calls of one function, encoded once for a whole class."""

from collections.abc import Iterable, Sequence
from typing import Any

from checker.runtime.calls import Probes
from checker.runtime.channel import framed
from checker.runtime.wire import Proxies, decode, encode


class Calls:
    """Inputs only: no expected value is ever sent."""

    def __init__(self, name: str, cases: Iterable[tuple[Sequence[Any], Probes]]) -> None:
        self.name = name
        self.proxies: Proxies = []
        encoded = [encode((list(inputs), dict(probes)), self.proxies) for inputs, probes in cases]
        self.count = len(encoded)
        self.frame = framed({"name": name, "cases": encoded})


def answer_proxy(proxies: Proxies, number: int, arguments: Any) -> bytes:
    """Call, for the student, a function of ours that was among the inputs."""
    try:
        positional, named = decode(arguments)
        return framed({"value": encode(proxies[number](*positional, **named))})
    except Exception as error:
        return framed({"error": str(error)[:500]})
