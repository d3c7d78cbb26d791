"""Cards as application emoji, or as text until those exist."""

import logging
from collections.abc import Iterable

import discord

from blackjack.core.clock import Timer
from blackjack.core.runtime import Runtime
from blackjack.engine.cards import NAMES, Card
from blackjack.ui.screens.cards import as_text
from blackjack.worker import jobs

log = logging.getLogger(__name__)


_EMOJI_NAMES = (*NAMES, "back")
_REPORT_EVERY = 10
_REPORT_SECONDS = 30


class CardEmoji:
    """The application's 53 emoji, once they are all there."""

    def __init__(self) -> None:
        self._emoji: list[str] = []

    def show(self, cards: Iterable[Card]) -> str:
        emoji = self._emoji
        return "".join([emoji[card] for card in cards]) if emoji else as_text(cards)

    async def load(self, client: discord.Client, runtime: Runtime) -> bool:
        """Find the emoji. The leading process uploads those that are missing. Returns whether all are there."""
        found = {e.name: e for e in await client.fetch_application_emojis() if e.name in _EMOJI_NAMES}
        if len(found) < len(_EMOJI_NAMES):
            if not runtime.shards.leads:
                return False
            await _upload_the_rest(client, runtime, found)
        self._emoji = [str(found[name]) for name in _EMOJI_NAMES]
        return True


async def _upload_the_rest(client: discord.Client, runtime: Runtime, found: dict[str, discord.Emoji]) -> None:
    """discord.py waits out a throttle within its call, so a timer reports as well."""
    timer: Timer

    def report() -> None:
        log.info("Uploading the card emoji: %d of %d. Cards are text until all are up.", len(found), len(_EMOJI_NAMES))

    def report_in_time() -> None:
        nonlocal timer
        report()
        timer = runtime.clock.later(_REPORT_SECONDS, report_in_time)

    images = await runtime.worker.run(jobs.draw_cards)
    report()
    timer = runtime.clock.later(_REPORT_SECONDS, report_in_time)
    try:
        for name in [name for name in _EMOJI_NAMES if name not in found]:
            found[name] = await client.create_application_emoji(name=name, image=images[name])
            if len(found) % _REPORT_EVERY == 0:
                report()
    finally:
        timer.cancel()
    log.info("All %d card emoji are up.", len(found))
