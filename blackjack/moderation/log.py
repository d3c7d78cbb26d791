"""The moderation log: who did what to whom, why, and with what effect."""

import json
from enum import StrEnum, auto
from typing import NamedTuple, TypedDict, Unpack

from msgspec import Struct

from blackjack.core.member import Member
from blackjack.core.refusals import ServerBusy
from blackjack.core.server import Server
from storage.book import ACTION_KEY, Book
from storage.rows import Action

_PAGE_SIZE = 5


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


ON_ONE_BALANCE = (ActionKind.RESET, ActionKind.ADJUST)
ON_MANY_BALANCES = (ActionKind.RESET_ALL, ActionKind.IMPORT)
ON_BALANCES = (*ON_ONE_BALANCE, *ON_MANY_BALANCES)
BANS = (ActionKind.BAN, ActionKind.UNBAN)
UNDOABLE = (*ON_BALANCES, *BANS, ActionKind.SETTING)


class Details(TypedDict, total=False):
    """The columns of an Action that depend on its kind."""

    subject: str
    before: int
    after: int
    old: str
    new: str
    undoes: int
    target_digest: int
    restores: str | None


class BulkTotals(Struct, frozen=True):
    """What a new season or an import did: how many members it concerned, and their credits in all."""

    members: int = 0
    before: int = 0
    after: int = 0

    @classmethod
    def of(cls, action: Action) -> "BulkTotals":
        return cls(int(action.subject), int(action.old or 0), int(action.new or 0))

    def details(self) -> Details:
        """They are stored as text, since a total can pass the largest integer that a column holds."""
        return Details(subject=str(self.members), old=str(self.before), new=str(self.after))


class SettingChange(Struct, frozen=True):
    """What a change of a setting did, or its undo."""

    key: str
    old: object
    new: object

    @classmethod
    def of(cls, action: Action) -> "SettingChange | None":
        if action.kind in ON_MANY_BALANCES or action.old is None or action.new is None:
            return None
        return cls(action.subject, json.loads(action.old), json.loads(action.new))

    def details(self) -> Details:
        return Details(subject=self.key, old=json.dumps(self.old), new=json.dumps(self.new))


class LogLine(NamedTuple):
    action: Action
    undone: Action | None = None
    """What the action took back, if it is an undo."""


class LogPage(NamedTuple):
    number: int
    lines: list[LogLine]
    """Newest first."""
    has_more: bool


def action_key(number: int) -> str:
    """The key of an action's entries, by which its undo finds them."""
    return f"{ACTION_KEY}{number}"


def log_action(
    book: Book,
    kind: ActionKind,
    moderator: Member,
    reason: str,
    member: Member | None = None,
    **details: Unpack[Details],
) -> Action:
    server = book.server_row
    if server.job:
        raise ServerBusy
    server.actions += 1
    target = member if member and not book.is_erased(member.user_id) else Member(0, "")
    action = Action(
        server_id=server.server_id,
        number=server.actions,
        at=int(book.now),
        season=server.season,
        kind=kind,
        moderator_id=moderator.user_id,
        moderator_name=moderator.name,
        target_id=target.user_id,
        target_name=target.name,
        reason=reason,
        **details,
    )
    book.save(action)
    return action


async def page_of_actions(server: Server, page: int) -> LogPage:
    found = await server.queries.actions(server.id, (page - 1) * _PAGE_SIZE, _PAGE_SIZE + 1)
    lines = [
        LogLine(action, await server.queries.action(server.id, action.undoes) if action.undoes else None)
        for action in found[:_PAGE_SIZE]
    ]
    return LogPage(page, lines, has_more=len(found) > _PAGE_SIZE)
