"""Calls across the channel, both ways, for a student's code that borrows a right function."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from .calls import describe
from .channel import Channel
from .functions import Oracle
from .plain import plain
from .wire import Proxies, decode_arguments, encode


class Peer:
    """Either end. A function among the arguments or results stays here, and is called back."""

    def __init__(self, channel: Channel, named: Callable[[str], Callable[..., Any]] | None = None):
        self._channel = channel
        self._named = named
        self._lent: Proxies = []
        self._one_at_a_time = threading.RLock()

    def call(self, function: str | int, *arguments: Any, **keywords: Any) -> Any:
        with self._one_at_a_time:
            sent = self._encoded((arguments, keywords))
            self._channel.say("Borrow", function=function, arguments=sent)
            while (message := self._channel.receive())["type"] == "Borrow":
                self.answer(message)
        if message["type"] == "Failed":
            raise ValueError(message["message"])
        return self._decoded(message["value"])

    def answer(self, message: dict[str, Any]) -> None:
        try:
            wanted = message["function"]
            is_named = isinstance(wanted, str) and self._named
            function = is_named(wanted) if is_named else self._lent[wanted].function
            arguments, keywords = self._decoded(message["arguments"])
            value = self._encoded(function(*arguments, **keywords))
        except Exception as error:
            self._channel.say("Failed", **vars(describe(error, lambda _: False)))
        else:
            self._channel.say("Answer", value=value)

    def _encoded(self, value: Any) -> Any:
        return encode(_sendable(value), self._lent)

    def _decoded(self, data: Any) -> Any:
        def proxy(number: int) -> Callable[..., Any]:
            return lambda *arguments, **keywords: self.call(number, *arguments, **keywords)

        return decode_arguments(data, proxy)


def _sendable(value: Any) -> Any:
    if isinstance(value, np.random.Generator):
        # A copy would leave the caller's own where it was, to repeat the same draws.
        return np.random.default_rng(value.integers(2**62))
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_sendable, value))
    if isinstance(value, dict):
        return {plain(key): _sendable(item) for key, item in value.items()}
    if isinstance(value, set):
        return set(plain(value))
    if callable(value) and not hasattr(value, "free_symbols"):
        return Oracle(value, "")
    return plain(value)
