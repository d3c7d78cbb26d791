"""Text from the bytes of a file that a person saved."""

import charset_normalizer


def decode(data: bytes) -> str | None:
    """None if it is not text."""
    match = charset_normalizer.from_bytes(data).best()
    return None if match is None else str(match)
