"""Who a student is, and where a class came from. The gradebook stores both as JSON."""

from dataclasses import dataclass, field

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
# Kinds of id. The first is the one in the names of the LMS's download.
LMS_ID, NUMBER, LOGIN, EMAIL, ANONYMOUS = "lms", "number", "login", "email", "anonymous"


@dataclass(frozen=True)
class Identity:
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    # Shared by the members of a group: the key that its work has while they are unknown.
    group: str = ""
    # The student's key in `Export.rows`.
    row: str = ""
    # The name under which the LMS takes a feedback page back.
    return_as: str = ""
    # Nothing is under this student's name, but work that matched no one may be theirs.
    may_have_handed_in: bool = False


@dataclass(frozen=True)
class ExportRow:
    line: int
    label: str
    mark: str


@dataclass(frozen=True)
class Export:
    """The instructor's exported gradebook, and the column to fill in."""

    lms: str
    file: str
    text: str
    encoding: str
    separator: str
    decimal_mark: str
    column: int
    heading: str
    maximum: float | None
    # What each total is multiplied by.
    scale: float
    zero_for_absent: bool
    rows: dict[str, ExportRow]


@dataclass(frozen=True)
class Origin:
    """All that is needed to hand marks back, once the download is gone."""

    lms: str = ""
    export: Export | None = None
    # The heading for the marks, where there is no export.
    column: str = ""
