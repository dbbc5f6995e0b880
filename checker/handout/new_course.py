"""Makes a course with one example."""

from pathlib import Path

from checker.errors import UsageError
from checker.handout.installation import find_installation
from checker.handout.wheel import wheel_bytes, wheel_name
from checker.model.course import BUNDLED

# Each file there ends in .txt, so that no tool takes it for ours, and `dot-` stands for a dot.
EXAMPLE = Path(__file__).resolve().with_name("templates") / "course"


def write_course(folder: Path) -> list[str]:
    """The names of the files. If one of them is there already, none is written."""
    if not EXAMPLE.is_dir():
        raise UsageError("This checker came with a handout, and has no example course.")
    if folder.resolve() == BUNDLED:
        raise UsageError("This is the bundled course, which is public. Name a new folder.")
    files = {_name_of(file): file.read_bytes() for file in sorted(EXAMPLE.rglob("*.txt"))}
    installation = find_installation()
    files[f"vendor/{wheel_name(installation)}"] = wheel_bytes(installation)
    if (folder / ".gitignore").is_file():
        # A new repository often has one.
        files[".gitignore"] = (folder / ".gitignore").read_bytes() + b"\n" + files[".gitignore"]
    for name in files:
        if name != ".gitignore" and (folder / name).exists():
            raise UsageError(f"{folder / name} exists already. Name a new folder.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return [*files]


def _name_of(template: Path) -> str:
    return template.relative_to(EXAMPLE).as_posix().removesuffix(".txt").replace("dot-", ".")
