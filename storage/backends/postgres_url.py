"""Reads a PostgreSQL URL as psql does, and turns it into what asyncpg takes.

No part of the password leaves this module but in `arguments`. A URL is refused if its password has no clear end.
"""

import logging
import re
from typing import Any
from urllib.parse import quote, unquote, unquote_plus, urlencode

from msgspec import Struct

from storage.errors import StorageError

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 2
_HOST = r"(?:\[[\w:.%]+\]|[\w.%-]*)(?::\d{0,5})?"
_URL = re.compile(
    rf"""postgres(?:ql)?(?:\+\w+)?://
    (?: (?P<user>[^:/?]*) (?: :(?P<password>[^@]*) )? @ )?
    (?P<hosts>{_HOST}(?:,{_HOST})*)
    (?: /(?P<database>[^?@]*) )?
    (?: \?(?P<options>[^@]*) )?""",
    re.VERBOSE,
)
_TUNING = re.compile(
    r"keepalives(_\w+)?|tcp_user_timeout|fallback_application_name|client_encoding|load_balance_hosts"
    r"|sslcompression|sslsni|gssencmode|channel_binding"
)
"""Options of psql that asyncpg lacks, and would send to the server as settings. A connection works without them."""
_SAFE_TO_NAME = re.compile(r"ssl\w*|host|port|user|dbname|options|application_name|connect_timeout|target_\w+")
_SPELLING = "In a password, write @ as %40, and likewise % as %25, & as %26 and ? as %3F."


class PostgresUrl(Struct, frozen=True):
    """The driver's arguments for a URL, and a form of it that shows no password."""

    location: str
    """Fit for a log."""
    arguments: dict[str, Any]

    def __repr__(self) -> str:
        return self.location


def parse(url: str) -> PostgresUrl:
    match = _URL.fullmatch(url)
    # In host:5432/database?password=a@b, all from the port to the @ could pass for a password.
    if match is None or re.search(r"\?\w+=", match["password"] or ""):
        raise _unreadable()
    user, password, hosts, database, query = match.groups(default="")
    options = _options(query)
    arguments: dict[str, Any] = {"timeout": _CONNECT_SECONDS}
    if (seconds := options.pop("connect_timeout", "")).isdecimal():
        arguments["timeout"] = max(float(seconds), _CONNECT_SECONDS)
    if options.get("ssl") == "true":
        options["sslmode"] = "require"
        del options["ssl"]
    if options.get("sslrootcert") == "system":
        arguments["ssl"] = True
        del options["sslrootcert"]
    for name in [name for name in options if _TUNING.fullmatch(name)]:
        if options.pop(name) == "require":
            log.warning("The PostgreSQL driver cannot do %s. `sslmode=verify-full` proves who the server is.", name)
    login = ":".join(quote(unquote(part), safe="") for part in (user, password))
    arguments["dsn"] = f"postgresql://{login}@{hosts}/{quote(unquote(database))}?{urlencode(options)}"
    return PostgresUrl(f"postgresql://{_shown_login(user, password)}{hosts}/{database}", arguments)


def _shown_login(user: str, password: str) -> str:
    if password:
        return f"{user}:***@"
    return f"{user}@" if user else ""


def _options(query: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for option in filter(None, query.split("&")):
        name, equals, value = map(unquote_plus, option.partition("="))
        # The server names an option that it does not know, and this one may be the rest of a password.
        may_be_secret = "password" in options and not (_SAFE_TO_NAME.fullmatch(name) or _TUNING.fullmatch(name))
        if not equals or may_be_secret:
            raise _unreadable()
        options[name] = value
    return options


def _unreadable() -> StorageError:
    return StorageError(f"`storage.url` must look like postgresql://user:password@host:5432/database. {_SPELLING}")
