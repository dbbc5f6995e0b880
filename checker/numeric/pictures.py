"""What a picture of a mistake shows, as plain data. Nothing is drawn here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    title: str
