"""What the commands and the publishers share."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import aiohttp
import discord

from blackjack.core.refusals import ExportRunning
from blackjack.engine.rules import Rules
from blackjack.lifecycle.servers import Casino
from blackjack.ui.card_emoji import CardFaces
from blackjack.ui.confirmations import Previews
from blackjack.ui.delivery.deadlines import Deadlines
from blackjack.ui.delivery.load import Load
from blackjack.ui.rights import known_rights

log = logging.getLogger(__name__)

REQUEST_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
AUTOMOD = 200000

_MAX_EXPORTS = 2
_MAX_REFUSED_POSTS = 5
"""In one channel, within `_REFUSALS_KEPT_SECONDS`. Discord bans an address that is refused too often."""
_REFUSALS_KEPT_SECONDS = 60
_BOT_TOKEN_REQUESTS_PER_SECOND = 25
"""Half of Discord's global limit, which all of a bot's processes share."""


class Services:
    def __init__(self, client: discord.Client, casino: Casino) -> None:
        self.client = client
        self.casino = casino
        self.clock = casino.house.clock
        self.faces = CardFaces()
        self.load = Load()
        self.deadlines = Deadlines(self.clock)
        self.previews = Previews(self.clock)
        self.strategy_charts: dict[Rules, bytes] = {}
        self._exporting: set[int] = set()
        self._refused_posts: Counter[tuple[int, discord.Permissions | None]] = Counter()
        """By channel and by the bot's rights there, so that a change of rights starts a new count."""
        self.on_answer: Callable[[float], None] = lambda seconds: None
        self.on_request_error: Callable[[str], None] = lambda code: None
        shards = casino.house.shards
        self._slot_seconds = shards.count / len(shards.ids) / _BOT_TOKEN_REQUESTS_PER_SECOND
        self._next_slot = 0.0

    @contextmanager
    def exporting(self, owner_id: int) -> Iterator[None]:
        """An export holds a connection and some megabytes, so few run at once, and one for each owner."""
        if owner_id in self._exporting or len(self._exporting) >= _MAX_EXPORTS:
            raise ExportRunning
        self._exporting.add(owner_id)
        try:
            yield
        finally:
            self._exporting.remove(owner_id)

    def paced(self, start: Callable[[], object]) -> None:
        """Call back when it is this request's turn to use the bot's token."""
        now = self.clock.monotonic()
        slot = max(self._next_slot, now)
        self._next_slot = slot + self._slot_seconds
        self.clock.later(slot - now, start)

    def note_failure(self, doing: str, error: Exception) -> None:
        """Logs the code alone, since an error's text can hold a URL with a token in it."""
        code = f"{error.status}/{error.code}" if isinstance(error, discord.HTTPException) else type(error).__name__
        self.on_request_error(code)
        log.warning("Discord failed while %s: %s", doing, code)

    def post(self, channel_id: int, embed: discord.Embed) -> None:
        if channel_id:
            self.paced(lambda: self.clock.spawn(self._post(channel_id, embed)))

    async def _post(self, channel_id: int, embed: discord.Embed) -> None:
        place = channel_id, known_rights(self.client.get_channel(channel_id))
        if self._refused_posts[place] >= _MAX_REFUSED_POSTS:
            return
        try:
            await self.client.get_partial_messageable(channel_id).send(embed=embed)
        except REQUEST_ERRORS as error:
            self.note_failure(f"posting in channel {channel_id}", error)
            if isinstance(error, discord.HTTPException) and error.status in (401, 403, 404):
                if not self._refused_posts:
                    self.clock.later(_REFUSALS_KEPT_SECONDS, self._refused_posts.clear)
                self._refused_posts[place] += 1
