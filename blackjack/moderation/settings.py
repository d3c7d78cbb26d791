"""Changes to a server's own settings, which override the host's defaults."""

import json
from collections.abc import Callable
from typing import Any

from blackjack.core.member import Member
from blackjack.core.refusals import NoSetting
from blackjack.core.server import Server
from blackjack.core.settings import SECTIONS, overridden, value_of, with_setting
from blackjack.moderation.log import ActionKind, Details, SettingChange, log_action
from blackjack.wallets import seasons
from storage.book import Book
from storage.rows import Action


async def change_setting(server: Server, moderator: Member, key: str, value: object, reason: str = "") -> Action:
    """None goes back to the host's default. A value that the config file could not have is refused."""
    async with server.moderating:
        for_undo = Details(restores=json.dumps(server.overrides[key]) if key in server.overrides else None)
        if key == "monthly_seasons":
            for_undo["after"] = (await seasons.counted(server))[-1].ends_at

        def log(book: Book, changed: SettingChange) -> Action:
            return log_action(book, ActionKind.SETTING, moderator, reason, **(changed.details() | for_undo))

        action = await save_overrides(server, key, _with_override(server, key, value), log)
    await seasons.schedule(server)
    return action


def stated_season_end(setting: Action) -> int:
    """The season's end as players had been told it when `monthly_seasons` was changed, or else 0."""
    return setting.after or 0


def overrides_before(server: Server, setting: Action) -> dict[str, Any]:
    """The server's own settings, with one change taken back."""
    others = _without(server, setting.subject)
    return others if setting.restores is None else others | {setting.subject: json.loads(setting.restores)}


async def save_overrides(
    server: Server, key: str, overrides: dict[str, Any], log: Callable[[Book, SettingChange], Action]
) -> Action:
    """Store and apply them, in one commit with what `log` writes about the change to `key`."""
    amended = overridden(server.runtime.defaults, overrides)
    changed = SettingChange(key, value_of(server.settings, key), value_of(amended, key))
    in_use = await server.queries.is_in_use(server.id)

    def act(book: Book) -> Action:
        book.save_settings(json.dumps(overrides))
        if not in_use:
            # Nobody has been told when today ends, so a new daily hour can count at once.
            book.forget_day()
        return log(book, changed)

    action = await server.commit((), act)
    server.apply_overrides(overrides)
    return action


def _with_override(server: Server, key: str, value: object) -> dict[str, Any]:
    if key not in SECTIONS:
        raise NoSetting(key=key)
    if value is not None:
        amended = with_setting(server.settings, key, value, from_text=True)
        return _without(server, key) | {key: value_of(amended, key)}
    # The default has to fit the server's other settings too. Only the default bet gives way to them by itself.
    if key != "default_bet":
        with_setting(server.settings, key, value_of(server.runtime.defaults, key))
    return _without(server, key)


def _without(server: Server, key: str) -> dict[str, Any]:
    return {name: own for name, own in server.overrides.items() if name != key}
