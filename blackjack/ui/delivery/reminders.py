"""Mentions those whom a table is about to stop waiting for. Each mention is deleted when its wait ends."""

import discord

from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.failures import is_denial
from blackjack.ui.delivery.frames import Frames
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.public_message import PublicMessage
from blackjack.ui.delivery.reply import Posted, follow_up


class Reminders:
    """One table's reminders that are still in its channel."""

    def __init__(self, outbox: Outbox, table: TableHandle, frames: Frames, message: PublicMessage) -> None:
        self._outbox = outbox
        self._table = table
        self._frames = frames
        self._message = message
        self._standing: list[tuple[list[int], Posted]] = []

    def post(self, user_ids: list[int]) -> None:
        if self._message.interaction and self._message.by_token():
            self._outbox.clock.spawn(self._post(self._message.interaction, user_ids))

    def delete_outdated(self) -> None:
        for user_ids, posted in list(self._standing):
            if not any(map(self._table.reminder_stands, user_ids)):
                self._standing.remove((user_ids, posted))
                self._outbox.attempt_in_background(posted.delete, "deleting a reminder")

    async def _post(self, token: discord.Interaction, user_ids: list[int]) -> None:
        async def post() -> None:
            pings = discord.AllowedMentions(users=[discord.Object(user_id) for user_id in user_ids])
            posted = await follow_up(token, content=self._frames.reminder(user_ids), allowed_mentions=pings)
            self._standing.append((user_ids, posted))
            self.delete_outdated()

        error = await self._outbox.failures.attempt(post, "reminding players")
        if is_denial(error) and token is self._message.interaction:
            self._message.token_failed()
