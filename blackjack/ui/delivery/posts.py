"""Messages that answer nobody, such as those in the log channel."""

from collections import Counter

import discord

from blackjack.core.clock import Clock
from blackjack.ui.delivery.failures import Failures, is_denial
from blackjack.ui.delivery.pacing import Pacer
from blackjack.ui.delivery.rights import known_rights
from blackjack.ui.payload import Payload

_MAX_DENIALS = 5
"""In one channel, within `_DENIALS_KEPT_SECONDS`. Discord bans an address that is denied too often."""
_DENIALS_KEPT_SECONDS = 60


class ChannelPosts:
    """Posts with the bot's token, in the background, and stops trying a channel that keeps denying it."""

    def __init__(self, client: discord.Client, clock: Clock, pacer: Pacer, failures: Failures) -> None:
        self._client = client
        self._clock = clock
        self._pacer = pacer
        self._failures = failures
        self._denials: Counter[tuple[int, discord.Permissions | None]] = Counter()
        """By channel and by the bot's rights there, so that a change of rights starts a new count."""

    def post(self, channel_id: int, message: Payload) -> None:
        """A `channel_id` of 0 is a channel that was never set, and gets nothing."""
        if channel_id:
            self._pacer.in_turn(lambda: self._clock.spawn(self._post(channel_id, message)))

    async def _post(self, channel_id: int, message: Payload) -> None:
        access = channel_id, known_rights(self._client.get_channel(channel_id))
        if self._denials[access] >= _MAX_DENIALS:
            return
        channel = self._client.get_partial_messageable(channel_id)
        if is_denial(await self._failures.attempt(lambda: channel.send(**message), f"posting in channel {channel_id}")):
            if not self._denials:
                self._clock.later(_DENIALS_KEPT_SECONDS, self._denials.clear)
            self._denials[access] += 1
