"""The secret seed on which a whole class is graded."""

import os
import re
from pathlib import Path

from checker.errors import UsageError
from checker.model.cases import fresh_seed

SEED_FILE = "seed.txt"


def released_seed_path(config: Path) -> Path:
    """Where `release` keeps the seed, and `grade` looks for it."""
    return config.with_suffix(".seed")


def class_seed(
    config: Path, out: Path, named: Path | None, recorded: int | None, has_contest: bool
) -> int:
    """The named seed, or the released one, or the one of earlier runs. `out` keeps a copy."""
    released, copy = released_seed_path(config), out / SEED_FILE
    if named or released.exists():
        seed = read_seed(named or released)
    elif has_contest and recorded is None:
        raise UsageError(
            f"A contest's labels come from the seed that `checker release` keeps in {released}, "
            "which is not there. Put it back, or name it with --seed."
        )
    else:
        seed = read_seed(copy) if copy.exists() else fresh_seed() if recorded is None else recorded
    write_seed(copy, seed)
    return seed


def kept_seed(path: Path) -> int:
    """The seed in that file, which is made if it is not there yet."""
    if not path.exists():
        write_seed(path, fresh_seed())
    return read_seed(path)


def read_seed(path: Path) -> int:
    text = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch("[0-9a-fA-F]{32}", text):
        raise UsageError(f"{path} is not a seed. Restore it, or delete it.")
    return int(text, 16)


def write_seed(path: Path, seed: int) -> None:
    draft = path.with_name(f".{path.name}.draft")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(f"{seed:032x}\n")
    draft.replace(path)
