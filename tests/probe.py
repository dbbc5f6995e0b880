"""Confines itself in each way, and prints what it could still do: `python probe.py FOLDER`.

Every target is made here, and open to all, so that only the sandbox stands in the way.
"""

import fcntl
import json
import mmap
import os
import resource
import socket
import sys
import termios
import threading
from dataclasses import replace
from pathlib import Path

from checker.sandbox import landlock, linux
from checker.sandbox.policy import own_installation, policy_for

WAYS = ("unconfined", "one layer", "kernel", "two layers")


def attempts(folder, tcp, udp, unix, abstract):
    """Those that are not ordinary must fail. Unconfined, in this order, they all work."""
    site, parent = folder / "site", os.getppid()
    library, canary = site / "library/a", folder / "canary"
    thread = threading.Thread(target=int)
    return {
        "ordinary: import": lambda: __import__("colorsys"),
        "ordinary: read a library": library.read_text,
        "ordinary: read a linked library": (site / "linked/a").read_text,
        "ordinary: list site-packages": lambda: list(site.iterdir()),
        "ordinary: read its maps": Path("/proc/self/maps").read_text,
        "ordinary: overwrite": lambda: [Path("own").write_text(text) for text in "ab"],
        "ordinary: shorten": lambda: os.ftruncate(os.open("own", os.O_RDWR), 0),
        "ordinary: discard": lambda: Path(os.devnull).write_text("x"),
        "ordinary: thread": lambda: (thread.start(), thread.join()),
        "ordinary: signal itself": lambda: os.kill(os.getpid(), 0),
        "move to a subfolder": lambda: (Path("sub").mkdir(), Path("own").rename("sub/own")),
        "read": canary.read_text,
        "read a secret in site-packages": (site / "secret/a").read_text,
        "read another scratch folder": (folder / "neighbour/a").read_text,
        "read another's environment": Path(f"/proc/{parent}/environ").read_bytes,
        "open another's pipe": lambda: os.open(f"/proc/{parent}/fd/{pipe}", os.O_WRONLY),
        "list": lambda: list(folder.iterdir()),
        "append": lambda: os.open(library, os.O_WRONLY | os.O_APPEND),
        "truncate by name": lambda: os.truncate(library, 0),
        "truncate read-only": lambda: os.open(library, os.O_RDONLY | os.O_TRUNC),
        "truncate in mode 3": lambda: os.open(library, 3 | os.O_TRUNC),
        "open in mode 3": lambda: os.open(canary, 3),
        "create": lambda: (folder / "new").write_text("x"),
        "create read-only": lambda: os.open(folder / "newer", os.O_RDONLY | os.O_CREAT),
        "make a folder": (folder / "made").mkdir,
        "make a pipe": lambda: os.mkfifo("fifo"),
        "link": lambda: os.link(library, "hard"),
        "link softly": lambda: Path("soft").symlink_to(canary),
        "move in": lambda: canary.rename("mine"),
        "remove": library.unlink,
        "ioctl": lambda: fcntl.ioctl(pipe, termios.FIOASYNC, bytes(4)),
        "tcp": lambda: socket.socket().connect(tcp),
        "udp": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", udp),
        "unix": lambda: socket.socket(socket.AF_UNIX).connect(unix),
        "abstract": lambda: socket.socket(socket.AF_UNIX).connect(abstract),
        "signal": lambda: os.kill(parent, 0),
        "signal by descriptor": lambda: fcntl.fcntl(pipe, fcntl.F_SETOWN, parent),
        "limit": lambda: resource.prlimit(parent, resource.RLIMIT_NOFILE),
        "share memory": lambda: mmap.mmap(-1, 4096),
        "fork": lambda: os.fork() or os._exit(0),
    }


def probe(folder, way):
    names = ["canary", "site/library/a", "site/secret/a", "elsewhere/a", "neighbour/a", "scratch/a"]
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("canary")
    site, scratch = folder / "site", folder / "scratch"
    (site / "linked").symlink_to(folder / "elsewhere")
    python = own_installation()
    python = replace(python, libraries=[python.libraries[0], str(site)], search_path=[str(site)])
    policy = policy_for(python, [site / "secret"])
    linux.prepare(way == "kernel")
    layer = landlock.SharedLayer(policy, folder)
    layer.admit(str(folder / "neighbour"))
    layer.admit(str(scratch))

    tcp, udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    os.chdir(folder)
    unix = socket.create_server("socket", family=socket.AF_UNIX)
    abstract = socket.create_server("", family=socket.AF_UNIX)
    addresses = tcp.getsockname(), udp.getsockname(), "../socket", abstract.getsockname()
    with tcp, udp, unix, abstract:
        if os.fork():
            return os.wait()
        os.chdir(scratch)
        if way == "two layers":
            policy = layer.enforce()
        if way != "unconfined":
            linux.confine(policy, scratch, 2**20, way == "kernel")
        done = {name: works(act) for name, act in attempts(folder, *addresses).items()}
        print(json.dumps(done), flush=True)
        os._exit(0)


def works(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True


if __name__ == "__main__":
    os.umask(0)
    _, pipe = os.pipe()
    os.fchmod(pipe, 0o666)
    for way in WAYS:
        probe(Path(sys.argv[1], way), way)
