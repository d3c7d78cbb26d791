"""The demo's address. It is kept from one start to the next, so that an open tab carries on."""

import re
import secrets
from pathlib import Path
from typing import NamedTuple

DEFAULT_PORT = 21021
_ANY_FREE_PORT = 0
_MAX_PORT = 65535
_URL = re.compile(rb"http://127\.0\.0\.1:(\d{1,5})/#([\w-]{43})\s*")


class Address(NamedTuple):
    ports: tuple[int, ...]
    """The first of these that is free is taken."""
    key: str
    """The secret at the end of the URL, without which no other user or web site can use the page."""


def choose_address(file: Path, port: int | None) -> Address:
    """A port that was asked for has no fallback. A damaged file counts as none."""
    kept = _URL.fullmatch(file.read_bytes()) if file.exists() else None
    if not kept or int(kept[1]) > _MAX_PORT:
        return Address((port,) if port else (DEFAULT_PORT, _ANY_FREE_PORT), secrets.token_urlsafe(32))
    return Address((port,) if port else (int(kept[1]), DEFAULT_PORT, _ANY_FREE_PORT), kept[2].decode())


def keep_address(file: Path, url: str) -> None:
    file.touch(mode=0o600)
    file.write_text(f"{url}\n", encoding="ascii")
