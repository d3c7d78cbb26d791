"""Marks that tell one state of a SQLite file from every other, its own earlier copies included.

SQLite applies whatever log it finds to whatever file has the right name. So the first change after each checkpoint
gives the file's header a new random mark, and names the mark that it follows. That answers three questions:

- Is this log this file's? Only if the file has a mark that the log names.
- Was the file overwritten while open? Yes, if it has a mark that this process did not expect.
- Has the data gone back in time? Yes, if it does not name the newest mark, which is noted in a file beside it.

The offsets are those of https://sqlite.org/fileformat2.html.
"""

import os
import secrets
import struct
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

UNMARKED = 0
"""The mark of a new file, and of one from release 1.0.0."""

_FILE_HEADER = struct.Struct(">18xB5xI32xi4xi")
"""The format's write version, the change counter, `user_version` and `application_id`."""
_WRITES_A_LOG = 2
_LOG_HEADER = struct.Struct(">8xI4x8s8x")
"""The page size and the salt."""
_FRAME_HEADER = struct.Struct(">I4x8s8x")
"""The page number and the salt."""


class Header(Struct, frozen=True):
    """What the first page of a SQLite file says about its state."""

    uses_log: bool
    mark: int
    previous_mark: int
    is_fresh_backup: bool
    """Written in one go and never run on, which is all that tells a backup made by release 1.0.0."""


def new_mark() -> int:
    return 1 + secrets.randbelow(2**31 - 1)


def marking(mark: int, previous_mark: int) -> list[str]:
    """The statements that put these in a header."""
    return [f"PRAGMA user_version = {mark:d}", f"PRAGMA application_id = {previous_mark:d}"]


def read_header(file: BinaryIO, offset: int = 0) -> Header | None:
    file.seek(offset)
    data = file.read(_FILE_HEADER.size)
    if len(data) < _FILE_HEADER.size:
        return None
    version, changes, mark, previous_mark = _FILE_HEADER.unpack(data)
    uses_log = version == _WRITES_A_LOG
    return Header(uses_log, mark, previous_mark, is_fresh_backup=changes == 1 and not uses_log)


def is_stray(log: Path, file: BinaryIO) -> bool:
    """Whether there is a log that was written for another file than this one."""
    try:
        with log.open("rb") as opened:
            logged = _logged_headers(opened)
    except FileNotFoundError:
        return False
    if logged is None:
        return False
    header = read_header(file)
    if header is None or not header.uses_log:
        return True
    # A log with no header in it was written by another program, or holds no commit.
    return bool(logged) and not any(header.mark in (each.mark, each.previous_mark) for each in logged)


def _logged_headers(log: BinaryIO) -> list[Header] | None:
    """Each version of the file's header that the log holds. None if the log is empty."""
    data = log.read(_LOG_HEADER.size)
    if len(data) < _LOG_HEADER.size:
        return None
    page_size, salt = _LOG_HEADER.unpack(data)
    frame_size = _FRAME_HEADER.size + page_size
    headers = []
    for offset in range(_LOG_HEADER.size, log.seek(0, os.SEEK_END) - frame_size + 1, frame_size):
        log.seek(offset)
        frame = log.read(_FRAME_HEADER.size)
        if len(frame) < _FRAME_HEADER.size:
            break
        page, frame_salt = _FRAME_HEADER.unpack(frame)
        if frame_salt != salt:
            # The rest is left over from before the log last started again.
            break
        if page == 1 and (header := read_header(log, offset + _FRAME_HEADER.size)):
            headers.append(header)
    return headers


class Note:
    """The small file that holds the newest mark. It is overwritten in place, which also works on a full disk."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> int | None:
        with suppress(FileNotFoundError, ValueError):
            return int(self.path.read_bytes())
        return None

    def write(self, mark: int) -> None:
        self.path.touch()
        with self.path.open("rb+") as file:
            file.write(b"%010d\n" % mark)
            file.truncate()

    def sync(self) -> None:
        with self.path.open("rb+") as file:
            os.fsync(file.fileno())
