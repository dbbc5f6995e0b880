"""Who a student is, and where a class came from. The gradebook stores both as JSON."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Identity:
    name: str = ""


@dataclass(frozen=True)
class Origin:
    """All that is needed to hand marks back, once the download is gone."""

    lms: str = ""
