"""Environments of their own for the graders that we are measured against."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

Marks = dict[tuple[str, str], float]

_LIBRARIES = ("numpy", "scipy", "sympy", "matplotlib")


def program(peer: str, name: str) -> str:
    return str(Path(__file__).parent.resolve() / ".peers" / peer / "bin" / name)


def install(peer: str, requirement: str) -> None:
    """With the same scientific libraries as ours."""
    wanted = [requirement, "ipykernel", *(f"{name}=={version(name)}" for name in _LIBRARIES)]
    folder = Path(program(peer, "pip")).parents[1]
    record = folder / "installed"
    if not record.exists() or record.read_text() != " ".join(wanted):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([program(peer, "pip"), "install", "--quiet", *wanted], check=True)
        record.write_text(" ".join(wanted))


def install_checker() -> None:
    """As users have it, and as the peers are: compiled, and without the tools for development."""
    checkout = str(Path(__file__).resolve().parents[1])
    install("checker", checkout)
    again = ["install", "--quiet", "--force-reinstall", "--no-deps", checkout]
    subprocess.run([program("checker", "pip"), *again], check=True)


def environment(peer: str) -> dict[str, str]:
    """Its own kernel, and one BLAS thread, as our processes have."""
    path = f"{Path(program(peer, 'pip')).parent}{os.pathsep}{os.environ['PATH']}"
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return inherited | {"PATH": path, "OPENBLAS_NUM_THREADS": "1"}


def run_together(peer: str, folder: Path, *commands: list[str]) -> None:
    log = folder / f"{peer}.log"
    with log.open("ab") as output:
        processes = [
            subprocess.Popen(command, cwd=folder, env=environment(peer), stderr=output)
            for command in commands
        ]
    if any([process.wait() for process in processes]):  # noqa: C419 - wait for all of them
        sys.exit(f"{peer} failed:\n{log.read_text()}")
