"""The process that runs solutions on arguments that a student chose. It never sees the seed."""

import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from checker.model.course import Exercise
from checker.model.draws import CONTINUOUS, Inputs
from checker.model.part import Part
from checker.runtime.borrowing import Peer
from checker.runtime.channel import Channel
from checker.runtime.serve import limit_address_space
from checker.sandbox.policy import Policy


def main(descriptor: int) -> None:
    channel = Channel(socket.socket(fileno=descriptor))
    channel.say("Ready")
    setup = channel.receive()
    parts = {
        name: Exercise("", "", (name,), Path(root), Path(path)).solved_part(name)
        for name, root, path in setup["parts"]
    }
    limit_address_space(setup["address_space"])
    if setup["policy"] and sys.platform == "linux":
        from checker.sandbox import linux

        linux.prepare()
        linux.confine(Policy(**setup["policy"]), Path.cwd(), disk_bytes=0)
    channel.say("Ready")
    while True:
        peer = Peer(channel, lambda name: lenient(parts[name]))
        # An empty message ends one student's turn, and drops the functions that were lent in it.
        while message := channel.receive():
            peer.answer(message)


def lenient(part: Part) -> Callable[..., Any]:
    """The solution, taking lists and columns for vectors as a student's own function may."""

    def solve(*arguments: Any, **keywords: Any) -> Any:
        assert part.solve
        given = dict(zip(part.signature, arguments, strict=False)) | keywords
        return part.solve(*(_as(inputs, given[name]) for name, inputs in part.signature.items()))

    return solve


def _as(inputs: Inputs, value: Any) -> Any:
    if inputs.kind not in CONTINUOUS:
        return value
    array = np.asarray(value, dtype=float)
    if array.ndim != len(inputs.shape):
        array = np.array(array.squeeze(), ndmin=len(inputs.shape))
    return array if array.ndim else float(array)
