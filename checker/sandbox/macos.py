"""Confinement on macOS, by `sandbox-exec`. It has not been tried on a Mac."""

import json
from pathlib import Path

from checker.sandbox.policy import Policy

_SYSTEM = ("/System", "/private/var/db/dyld", "/private/var/db/timezone", "/dev/null")
_PROFILE = """(version 1)
(deny default)
(allow process-exec sysctl-read file-read-metadata)
(allow signal (target self))
(allow file-read* (literal "/") {readable})
(allow file-write* (literal "/dev/null"))
(allow file-read* file-write* network-bind network-inbound (subpath {scratch}))
(allow system-socket (socket-domain AF_UNIX))
"""


def method() -> str:
    return "sandbox-exec"


def command(policy: Policy, scratch: Path, disk_bytes: int, kernel: list[str]) -> list[str]:
    """A command line that runs a Jupyter kernel confined. The grader watches the disk itself."""
    rules = [f"(subpath {_quoted(path)})" for path in (*_SYSTEM, *policy.readable)]
    rules += [f"(literal {_quoted(path)})" for path in policy.listable]
    profile = _PROFILE.format(readable=" ".join(rules), scratch=_quoted(str(scratch.resolve())))
    return ["/usr/bin/sandbox-exec", "-p", profile, *kernel]


def _quoted(path: str) -> str:
    return json.dumps(path, ensure_ascii=False)
