"""Short stand-ins for names and values, for addresses and forms."""

from checker.grading.fingerprints import digest


def key_of(*values: object) -> str:
    """Any name can go into an address this way, and none stays in the browser's history."""
    return digest(*values)[:16]
