"""The moderation log: who did what to whom, why, and with what effect."""

from enum import StrEnum, auto
from typing import Any

from blackjack.core.member import Caller
from blackjack.core.refusals import ServerBusy
from storage.book import ACTION_KEY, Book
from storage.rows import Action


class ActionKind(StrEnum):
    RESET = auto()
    ADJUST = auto()
    RESET_ALL = auto()
    IMPORT = auto()
    BAN = auto()
    UNBAN = auto()
    SETTING = auto()
    CLOSE_TABLE = auto()
    UNDO = auto()


def action_key(number: int) -> str:
    """The key of an action's entries, by which its undo finds them."""
    return f"{ACTION_KEY}{number}"


def log_action(
    book: Book, kind: ActionKind, moderator: Caller, reason: str, member: Caller | None = None, **details: Any
) -> Action:
    server = book.server
    if server.job:
        raise ServerBusy
    server.actions += 1
    if member and not book.is_erased(member.user_id):
        details |= {"target_id": member.user_id, "target_name": member.name}
    when = (server.server_id, server.actions, int(book.now), server.season)
    action = Action(*when, kind, moderator.user_id, moderator.name, reason=reason, **details)
    book.save(action)
    return action
