"""The instructor's tables, and how marks go into the gradebook."""

from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

import yaml

from checker.grading.config.nodes import Mistake, text_of

_FILES = ("roster", "gradebook", "times")
# The keys of grading.yml that are read here.
KEYS = (*_FILES, "column", "scale", "absent")


@dataclass(frozen=True)
class Sheets:
    roster: Path | None = None
    gradebook: Path | None = None
    times: Path | None = None
    column: str | None = None
    # Whether to scale totals to a column that has another maximum. None if nobody has said.
    scale: bool | None = None
    zero_for_absent: bool = False
    # Whether each entry of the folder is one student, whatever it is called or holds.
    is_plain: bool = False

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.roster, self.gradebook, self.times) if path]

    def overridden_by(self, flags: "Sheets") -> "Sheets":
        return replace(
            self,
            roster=flags.roster or self.roster,
            gradebook=flags.gradebook or self.gradebook,
            times=flags.times or self.times,
            column=flags.column or self.column,
            is_plain=flags.is_plain,
        )


def read_sheets(given: dict[str, yaml.Node], folder: Path) -> Sheets:
    """The files need not exist yet: an assignment is released long before they do."""
    typed = {key: text_of(given[key], f"`{key}`") for key in KEYS if key in given}
    files = {key: folder / PureWindowsPath(typed[key]).as_posix() for key in _FILES if key in typed}
    return Sheets(
        files.get("roster"),
        files.get("gradebook"),
        files.get("times"),
        typed.get("column"),
        choice_of(given, "scale", {"yes": True, "no": False, "true": True, "false": False}),
        bool(choice_of(given, "absent", {"zero": True, "blank": False, "0": True})),
    )


def choice_of(given: dict[str, yaml.Node], key: str, choices: dict[str, bool]) -> bool | None:
    """The first two choices are the documented ones."""
    if key not in given:
        return None
    typed = text_of(given[key], f"`{key}`")
    if (choice := choices.get(typed.lower().replace(" ", "_"))) is None:
        raise Mistake(given[key], f"`{key}` can be {' or '.join([*choices][:2])}, not '{typed}'.")
    return choice
