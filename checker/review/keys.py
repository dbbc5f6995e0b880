"""Short stand-ins for names and values, for addresses and forms."""

import hashlib


def key_of(*values: object) -> str:
    """Any name can go into an address this way, and none stays in the browser's history."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
