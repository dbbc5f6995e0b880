"""The private folder in which a submission runs."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_folder(files: Mapping[str, Path]) -> Iterator[Path]:
    """A new folder with a copy of each file under its relative name."""
    scratch = Path(tempfile.mkdtemp(prefix="checker-")).resolve()
    try:
        for name, original in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, scratch / name)
        yield scratch
    finally:
        try:
            shutil.rmtree(scratch)
        except (OSError, RecursionError):
            # A student's folders may be closed to their owner, or deeper than Python can go.
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                if shutil.which(command[0]):
                    subprocess.run([*command, scratch], stderr=subprocess.DEVNULL, check=False)
