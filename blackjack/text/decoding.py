"""Text from the bytes of a file that a person saved.

Unicode is never misread: that is UTF-8, or whatever a byte-order mark names. Any other file is taken for the
Western code page of Windows, which keeps digits, separators and English letters right whatever it really was.
"""

import charset_normalizer

# Latin-1 is there for the five bytes that code page 1252 lacks.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def decode(data: bytes) -> str | None:
    """None if it is not text."""
    # The library scores a sample by how much it looks like prose, which ids, tokens and nicknames do not. With
    # an empty sample, it takes the first encoding in which the whole file is valid.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, chunk_size=0, preemptive_behaviour=False, steps=1
    ).best()
    return None if match is None or "\0" in str(match) else str(match)
