"""The Landlock rules. Rights that an older ABI lacks are dropped, and seccomp stands in."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import landlockpy
from landlockpy import AccessFS, AccessNet, Ruleset, Scope

from checker.sandbox.policy import Policy

_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_FOLDER = _FILE | AccessFS.READ_DIR
_SINK = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_SCRATCH = (
    _SINK
    | (AccessFS.READ_DIR | AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.MAKE_SOCK)
    | (AccessFS.REFER | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR)
)
_SCOPES = Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET
# Every layer denies REFER unless it grants it.
_SHARED = AccessFS.READ_FILE | AccessFS.REFER
# A rule cannot be taken back, and it pins its folder after that is deleted.
_SCRATCHES_PER_RULESET = 200


@cache
def abi() -> int:
    """0 if there is no Landlock. A container's own filter may refuse the question."""
    try:
        return landlockpy.abi_version()
    except landlockpy.LandlockError:
        return 0


def restrict_files(policy: Policy, scratch: Path) -> None:
    with _rules_for(policy) as rules:
        with suppress(FileNotFoundError):
            # scikit-learn reads this. It is held open, since /proc may otherwise make a new inode.
            os.set_inheritable(os.open("/proc/self/maps", os.O_PATH), True)
            rules.allow_path("/proc/self/maps", AccessFS.READ_FILE)
        rules.allow_path(scratch, _SCRATCH)
        rules.restrict()


def _rules_for(policy: Policy) -> Ruleset:
    rules = Ruleset(scoped=_SCOPES)
    for path in policy.readable:
        with suppress(FileNotFoundError, PermissionError):
            is_folder = os.path.isdir(path)  # noqa: PTH112 - a Path costs more than the rule
            rules.allow_path(path, _FOLDER if is_folder else _FILE)
    for path in policy.listable:
        rules.allow_path(path, AccessFS.READ_DIR)
    rules.allow_path(os.devnull, _SINK)
    return rules


class SharedLayer:
    """The hundreds of rules that leave the secrets out of site-packages, made once in a parent.

    A file can be read only if every layer allows it. This one allows all the scratch folders, and
    a child's own allows all of site-packages, so together they allow what the policy does.
    """

    def __init__(self, policy: Policy, scratches: Path) -> None:
        self._readable = [*policy.readable, os.devnull, "/proc"]
        self._own = _widened(policy, scratches)
        self._renew()
        _rules_for(self._own).close()  # The binding's caches are filled here, not in each child.

    def admit(self, scratch: str) -> None:
        """In the parent, before it forks."""
        if self._admitted == _SCRATCHES_PER_RULESET:
            self._rules.close()
            self._renew()
        self._rules.allow_path(scratch, _SHARED)
        self._admitted += 1

    def enforce(self) -> Policy:
        """In the child. It gives the short policy with which the child must go on."""
        with self._rules:
            self._rules.restrict()
        return self._own

    def _renew(self) -> None:
        self._rules = Ruleset(handled_fs=_SHARED, handled_net=AccessNet.NONE)
        self._admitted = 0
        for path in self._readable:
            with suppress(FileNotFoundError, PermissionError):
                self._rules.allow_path(path, AccessFS.READ_FILE)


def _widened(policy: Policy, scratches: Path) -> Policy:
    whole = [folder for folder in policy.listable if not scratches.is_relative_to(folder)]
    paths = {os.path.realpath(path) for path in (*whole, *policy.readable)}
    inside = tuple(f"{path}/" for path in paths)
    outermost = [path for path in sorted(paths) if not path.startswith(inside)]
    return Policy(outermost, [folder for folder in policy.listable if folder not in whole])
