"""Changes to a server's own settings, which override the host's defaults."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from blackjack.core.member import Caller
from blackjack.core.refusals import NoSetting
from blackjack.core.settings import SECTIONS, overridden, value_of, with_setting
from blackjack.moderation.log import ActionKind, log_action
from blackjack.tables.registry import Room
from blackjack.wallets import seasons
from storage.book import Book
from storage.rows import Action


async def change_setting(room: Room, moderator: Caller, key: str, value: Any, reason: str = "") -> Action:
    """None goes back to the host's default. Raises BadSetting for a value that the config would refuse."""
    async with room.moderating:
        restores = json.dumps(room.overrides[key]) if key in room.overrides else None
        log = partial(log_action, kind=ActionKind.SETTING, moderator=moderator, reason=reason, restores=restores)
        if key == "monthly_seasons":
            # The end that players were told, which an undo brings back.
            log = partial(log, after=(await seasons.standing(room))[-1].ends_at)
        action = await save_overrides(room, key, _with_override(room, key, value), log)
    await seasons.schedule(room)
    return action


def _with_override(room: Room, key: str, value: Any) -> dict[str, Any]:
    if key not in SECTIONS:
        raise NoSetting(key=key)
    default = value_of(room.house.defaults, key)
    overrides = {name: own for name, own in room.overrides.items() if name != key}
    if value is not None:
        return overrides | {key: value_of(with_setting(room.settings, key, value, from_text=True), key)}
    if key != "default_bet":
        with_setting(room.settings, key, default)
    return overrides


async def save_overrides(room: Room, key: str, overrides: dict[str, Any], log: Callable[..., Action]) -> Action:
    """Store and apply them. `log` is given the Book, and what the log keeps of the change to `key`."""
    old, new = value_of(room.settings, key), value_of(overridden(room.house.defaults, overrides), key)
    in_use = await room.house.records.has_members(room.server_id)

    def act(book: Book) -> Action:
        book.save_settings(json.dumps(overrides))
        if not in_use:
            # Nobody has been told when today ends, so a new daily hour can count at once.
            book.forget_day()
        return log(book, subject=key, old=json.dumps(old), new=json.dumps(new))

    action = await room.run((), act)
    room.apply_overrides(overrides)
    return action
