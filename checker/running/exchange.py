"""Collects a function's answers, serving meanwhile the calls that it makes to functions of ours."""

from copy import deepcopy
from typing import Any

from checker.running.connection import INTERFERED, SENT_TOO_MUCH, Connection
from checker.running.limits import MAX_PROXY_CALLS, Cause, Stopped
from checker.running.replies import Answer, Ask, Borrow, Failed, Reply
from checker.running.requests import Calls, Loan, answer_proxy
from checker.runtime.calls import Raised
from checker.runtime.wire import Allowance, Garbled, decode


class Exchange:
    def __init__(self, connection: Connection, calls: Calls, loan: Loan) -> None:
        self._connection = connection
        self._proxies = deepcopy(calls.proxies)  # Each student has the full number of calls.
        self._loan = loan
        self._allowance = Allowance()

    def next_answer(self) -> Any:
        """Plain data, or what the function `Raised`."""
        reply = self._receive()
        while isinstance(reply, Borrow) and self._loan.questions:
            reply = self._ask(self._loan.relay(reply, self._ask))
        if isinstance(reply, Failed):
            return Raised(reply.kind, reply.message, reply.where)
        if not isinstance(reply, Answer):
            raise Stopped(Cause.CRASH, INTERFERED)
        try:
            return decode(reply.value, self._allowance)
        except Garbled:
            is_large = self._allowance.entries < 0
            raise Stopped(Cause.CRASH, SENT_TOO_MUCH if is_large else INTERFERED) from None

    def _ask(self, frame: bytes) -> Reply:
        self._connection.send(frame)
        return self._receive()

    def _receive(self) -> Reply:
        for _ in range(MAX_PROXY_CALLS + 1):
            match reply := self._connection.receive():
                case Ask(proxy, arguments):
                    self._connection.send(answer_proxy(self._proxies, proxy, arguments))
                    continue
                case Borrow(str(name)) if name not in self._loan.outputs:
                    raise Stopped(Cause.CRASH, INTERFERED)
                case Borrow(str(name)):
                    self._loan.used.add(name)
            return reply
        raise Stopped(Cause.TIME, f"called what it was given more than {MAX_PROXY_CALLS:,} times")
