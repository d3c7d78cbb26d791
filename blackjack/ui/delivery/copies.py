"""Keeps a table's private messages showing its newest frame.

Discord makes some answers private whatever the bot asks, such as those to a member who may not send messages in
the channel. Nobody else can see such a message, and only its token can edit it. So a table never moves there: the
message is a copy, which follows the table until its token ends, and again from its next click.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from blackjack.engine.rules import MAX_SEATS
from blackjack.tables.live.table import Table
from blackjack.ui.request import TOKEN_SECONDS, Edit
from blackjack.ui.services import REQUEST_ERRORS, Services

_MAX_COPIES = 2 * MAX_SEATS

Draw = Callable[[], dict[str, Any]]


@dataclass
class _Copy:
    edit: Edit
    token_until: float
    shown: int | None
    """The revision that the message is known to show."""


class PrivateCopies:
    """At most one for each user, with at most one edit of it in flight."""

    def __init__(self, services: Services, table: Table) -> None:
        self._services = services
        self._table = table
        self._copies: dict[int, _Copy] = {}
        self._editing: set[int] = set()

    def keep(self, user_id: int, edit: Edit, shown: int) -> None:
        self.forget(user_id)
        self._copies[user_id] = _Copy(edit, self._services.clock.monotonic() + TOKEN_SECONDS, shown)
        if len(self._copies) > _MAX_COPIES:
            self.forget(next(iter(self._copies)))

    def forget(self, user_id: int) -> None:
        self._copies.pop(user_id, None)

    def follow(self, draw: Draw) -> None:
        """Start an edit of each copy that is behind."""
        for user_id, copy in self._copies.items():
            if copy.shown != self._table.revision and user_id not in self._editing:
                self._editing.add(user_id)
                self._services.clock.spawn(self._update(user_id, copy, draw))

    async def _update(self, user_id: int, copy: _Copy, draw: Draw) -> None:
        try:
            worked = await self._edit(copy, draw)
        finally:
            self._editing.remove(user_id)
        newest = self._copies.get(user_id)
        if newest is copy and not worked:
            self.forget(user_id)
        elif newest and newest is not copy:
            # Discord may have applied this edit after the answer to a later click.
            newest.shown = None
        self.follow(draw)

    async def _edit(self, copy: _Copy, draw: Draw) -> bool:
        if self._services.clock.monotonic() >= copy.token_until:
            return False
        copy.shown = self._table.revision
        try:
            await copy.edit(**draw())
        except REQUEST_ERRORS as error:
            self._services.note_failure("editing a private table", error)
            return False
        return True
