"""Puts a right function in the place of a student's, under whatever names it is called."""

import builtins
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from types import CodeType, FunctionType
from typing import Any

from .borrowing import Peer

_STAND_INS = "_checker_stand_ins"


@contextmanager
def substituted(
    functions: Mapping[str, Any], outputs: Mapping[str, Sequence[str]], space: Any, peer: Peer
) -> Iterator[None]:
    """`outputs` has the name of each function to replace, with the names of what it returns."""
    stand_ins = {name: _stand_in(name, functions[name], outputs[name], peer) for name in outputs}
    vars(builtins)[_STAND_INS] = stand_ins
    with ExitStack() as undo:
        for name, stand_in in stand_ins.items():
            own = functions[name]
            if isinstance(own, FunctionType):
                # Aliases, defaults, closures and helper modules all hold this one object.
                undo.callback(setattr, own, "__code__", own.__code__)
                own.__code__ = _forwarding(name, own.__code__)
            else:
                aliases = [alias for alias, value in space.items() if value is own]
                undo.callback(space.update, dict.fromkeys(aliases, own))
                space.update(dict.fromkeys(aliases, stand_in))
        yield


def _stand_in(name: str, own: Any, outputs: Sequence[str], peer: Peer) -> Callable[..., Any]:
    try:
        signature = inspect.signature(own)
    except (TypeError, ValueError):
        signature = inspect.signature(lambda *arguments, **keywords: None)

    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        # Students may rename parameters, so keywords are put in their places first.
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        answer = peer.call(name, *bound.args, **bound.kwargs)
        return _Outputs(answer, outputs) if len(outputs) > 1 else answer

    return stand_in


def _forwarding(name: str, like: CodeType) -> CodeType:
    """A function's new code must have as many free variables as its old."""
    free = "".join(f"free{number}, " for number in range(len(like.co_freevars)))
    made: dict[str, Any] = {}
    exec(
        f"def outer({free}):\n"
        "    def forward(*arguments, **keywords):\n"
        f"        return {_STAND_INS}[{name!r}](*arguments, **keywords)\n"
        f"        ({free})\n"
        "    return forward",
        made,
    )
    code: CodeType = made["outer"](*like.co_freevars).__code__
    return code


class _Outputs(tuple[Any, ...]):
    """Read as a tuple, a dict or a record, whichever the student's own function returned."""

    def __new__(cls, values: Sequence[Any], names: Sequence[str]) -> "_Outputs":
        outputs = super().__new__(cls, values)
        named = dict(zip(names, values, strict=True))
        methods = {method: getattr(named, method) for method in ("keys", "values", "items", "get")}
        vars(outputs).update(methods | named)
        return outputs

    def __getitem__(self, key: Any) -> Any:
        return vars(self)[key] if isinstance(key, str) else super().__getitem__(key)
