"""What a browser may do with a file that a student handed in."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

# Nothing here can run a script in the page's name. HTML and SVG could, and so are only downloaded.
_SHOWN = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
_TEXT = (".txt", ".tex", ".py", ".csv")
_LONGEST_TEXT = 300_000


@dataclass(frozen=True)
class Attachment:
    path: str
    content: bytes

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def media_type(self) -> str | None:
        """None for a file that the browser must not open."""
        return _SHOWN.get(self._suffix)

    @property
    def form(self) -> Literal["pdf", "image", "markdown", "text", "download"]:
        if self.media_type:
            return "pdf" if self._suffix == ".pdf" else "image"
        if len(self.content) > _LONGEST_TEXT:
            return "download"
        if self._suffix == ".md":
            return "markdown"
        return "text" if self._suffix in _TEXT else "download"

    @property
    def text(self) -> str:
        from charset_normalizer import from_bytes

        return "\n".join(str(from_bytes(self.content).best() or "").splitlines())

    @property
    def _suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()
