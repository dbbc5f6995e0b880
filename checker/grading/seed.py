"""The secret seed on which a whole class is graded."""

import os
import re
from pathlib import Path

from checker.errors import UsageError
from checker.model.cases import fresh_seed

SEED_FILE = "seed.txt"


def class_seed(out: Path) -> int:
    """Made at the first run and kept with the marks, so that a regrade gives the same ones."""
    path = out / SEED_FILE
    if not path.exists():
        draft = path.with_suffix(".draft")
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            file.write(f"{fresh_seed():032x}\n")
        draft.replace(path)
    text = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch("[0-9a-fA-F]{32}", text):
        raise UsageError(f"{path} is not a seed. Restore it, or delete it to grade on new inputs.")
    return int(text, 16)
