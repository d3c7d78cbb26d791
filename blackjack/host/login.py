"""Logging in to Discord: plain words for each failure, and pauses that keep a restart loop harmless.

Discord resets a token that starts 1,000 gateway sessions in a day.
"""

import asyncio
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
import msgspec
from msgspec import Struct

from blackjack.config import TOKEN_FILE, SetupError
from blackjack.ui.client import silence_voice_warnings
from storage.backends.base import Shards
from storage.database import Database
from storage.rows import DAY_SECONDS

NO_TOKEN = (
    "There is no bot token. Set DISCORD_TOKEN, in the environment or in .env, or run this in a terminal to be "
    "walked through it. `blackjack-bot demo` needs no token."
)
REFUSED = (
    "Discord refused the token. Reset it at https://discord.com/developers/applications under Bot, then put the "
    f"new one in DISCORD_TOKEN, config.toml or {TOKEN_FILE}."
)
_UNTRUSTED = (
    "Discord's certificate cannot be checked, as this Python has no root certificates or the machine's date is wrong. "
    'On macOS, run "Install Certificates.command" in Python\'s folder under Applications. On Linux, install '
    "ca-certificates."
)
_SESSIONS_AT_ONCE = 300
_SESSIONS_PER_DAY = 500
_FREE_FAILURES = 2
_LONGEST_PAUSE_SECONDS = 300


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise SetupError(REFUSED) from None
    except discord.ConnectionClosed as error:
        fixes = {
            4004: REFUSED,
            4011: "The bot is in too many servers for its shards. Raise `discord.shard_count`.",
        }
        raise SetupError(fixes.get(error.code, f"Discord closed the gateway with code {error.code}.")) from None
    except discord.HTTPException as error:
        raise SetupError(f"Discord answered the login with status {error.status}. Try again later.") from None
    except aiohttp.ClientConnectorCertificateError:
        raise SetupError(_UNTRUSTED) from None
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound):
        raise SetupError("Cannot reach Discord. Check this machine's network, then start again.") from None


async def application_id(token: str) -> int:
    """Checks the token without starting a gateway session."""
    silence_voice_warnings()
    with explained():
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await asyncio.wait_for(client.login(token), 30)
            return client.application_id or 0


class Logins(Struct):
    """A token's recent attempts to log in. They are kept in the database, so that they outlast a restart."""

    token_digest: str
    failures: int = 0
    last_at: float = 0
    spent_until: float = 0
    """When the day's allowance of sessions will be whole again."""

    @classmethod
    async def load(cls, database: Database, shards: Shards, token: str) -> "Logins":
        digest = hashlib.sha256(token.encode()).hexdigest()[:16]
        stored = await database.recall(_key(shards))
        logins = msgspec.json.decode(stored, type=cls) if stored else None
        return logins if logins and logins.token_digest == digest else cls(digest)

    async def save(self, database: Database, shards: Shards) -> None:
        await database.remember(_key(shards), msgspec.json.encode(self).decode())

    def follow_clock(self, now: float) -> None:
        """Only the wall clock outlasts a process. If it has gone back, count the last attempt as just made."""
        if now < self.last_at:
            self.spent_until -= self.last_at - now
            self.last_at = now

    def pause_seconds(self, now: float) -> float:
        """How long to wait before the next attempt: longer after each failure, and while sessions are used up."""
        after_failures = 0.0
        if self.failures > _FREE_FAILURES:
            backoff = min(5 * 2 ** (self.failures - _FREE_FAILURES), _LONGEST_PAUSE_SECONDS)
            after_failures = self.last_at + backoff - now
        over_allowance = self.spent_until - now - _SESSIONS_AT_ONCE * DAY_SECONDS / _SESSIONS_PER_DAY
        return float(max(after_failures, over_allowance, 0))

    def attempt(self, now: float, shards: Shards) -> None:
        """Counts as a failure until the bot is seen to connect. Every shard of the bot starts a session."""
        self.failures += 1
        self.last_at = now
        self.spent_until = max(self.spent_until, now) + shards.count * DAY_SECONDS / _SESSIONS_PER_DAY


def _key(shards: Shards) -> str:
    return f"logins:{shards.ids[0]}"
