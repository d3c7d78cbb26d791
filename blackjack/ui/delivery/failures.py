"""The ways in which a request to Discord fails."""

import logging
from collections.abc import Awaitable, Callable

import aiohttp
import discord

log = logging.getLogger(__name__)

REQUEST_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
RETRY_SECONDS = (1, 4, 15)
"""The pause before each further try of an edit."""

# Discord's error codes
MESSAGE_GONE = 10008
CHANNEL_GONE = (10003, 50083, 160005)
TOKEN_DEAD = (10015, 10062, 50027)
MESSAGE_TOO_OLD = 30046
ALREADY_ACKNOWLEDGED = 40060
INVALID_MESSAGE = 50035
AUTOMOD = 200000


def code_of(error: Exception | None) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None


def is_denial(error: Exception | None) -> bool:
    """Whether the same request would be refused again, for want of a right or a valid token."""
    return isinstance(error, discord.HTTPException) and error.status in (401, 403, 404)


def is_passing(error: Exception) -> bool:
    """Whether the fault lay with Discord or the connection, and not with the request."""
    return not isinstance(error, discord.HTTPException) or error.status == 429 or error.status >= 500


class Failures:
    """Logs and counts the requests that failed."""

    def __init__(self) -> None:
        self.on_failure: Callable[[str], None] = lambda code: None

    def note(self, doing: str, error: Exception) -> None:
        """Logs the code alone, since an error's text can hold a URL with a token in it."""
        code = f"{error.status}/{error.code}" if isinstance(error, discord.HTTPException) else type(error).__name__
        self.on_failure(code)
        log.warning("Discord failed while %s: %s", doing, code)

    async def attempt(self, make_request: Callable[[], Awaitable[object]], doing: str) -> Exception | None:
        """Returns the error, if it fails."""
        try:
            await make_request()
        except REQUEST_ERRORS as error:
            self.note(doing, error)
            return error
        return None
