"""Builds this package's wheel from its installation, with no network and no build tool."""

import base64
import csv
import hashlib
import io
import zipfile
from pathlib import Path

from checker.handout.installation import DISTRIBUTION, Installation, find_installation

_TAG = "py3-none-any"
GENERATOR = "Generator: checker"
_READABLE_FILE = 0o100644 << 16


def build_wheel(folder: Path) -> Path:
    installation = find_installation()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / wheel_name(installation)
    path.write_bytes(wheel_bytes(installation))
    return path


def wheel_name(installation: Installation) -> str:
    return f"{_stem(installation)}-{_TAG}.whl"


def generator_line(installation: Installation) -> str:
    """It tells apart two wheels of one version, once they are installed."""
    digest = hashlib.sha256()
    for name, path in installation.files.items():
        digest.update(name.encode() + path.read_bytes())
    return f"{GENERATOR} ({digest.hexdigest()[:12]})"


def wheel_bytes(installation: Installation) -> bytes:
    """The same files give the same bytes."""
    info = f"{_stem(installation)}.dist-info"
    contents = {name: path.read_bytes() for name, path in installation.files.items()}
    contents[f"{info}/METADATA"] = installation.metadata.encode()
    contents[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\n{generator_line(installation)}\nRoot-Is-Purelib: true\nTag: {_TAG}\n"
    ).encode()
    contents[f"{info}/entry_points.txt"] = installation.entry_points.encode()
    contents[f"{info}/RECORD"] = _record(contents, f"{info}/RECORD")
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = _READABLE_FILE
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel.getvalue()


def _stem(installation: Installation) -> str:
    return f"{DISTRIBUTION.replace('-', '_')}-{installation.version}"


def _record(contents: dict[str, bytes], own_name: str) -> bytes:
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    for name, content in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([own_name, "", ""])
    return record.getvalue().encode()
