"""A copy of all that a server stores about one user, and of nothing that is someone else's.

Who moderated them, and the reason written for the log, are the moderators' own.
"""

from collections.abc import AsyncIterator, Iterable
from typing import Any

import msgspec
from msgspec.structs import asdict

from blackjack.core.feats import Feat
from blackjack.engine.cards import NAMES, Card
from blackjack.learning.review import read_situation
from blackjack.privacy.refusals import NoAccount
from blackjack.reports import history
from blackjack.tables.registry import Tables
from blackjack.tables.stored import TableKind
from storage.rows import Account, Action, Mistake

_ENTRIES_PER_READ = 500
_ENTRIES_PER_FILE = 10_000
_MOST_ACTIONS = 10_000
_UNDERGONE = ("number", "at", "kind", "before", "after", "undoes", "undone_by")
_TAKEN = ("number", "at", "kind", "moderator_name", "reason", "subject", "old", "new", "undoes", "undone_by")


async def export_own_data(tables: Tables, user_id: int) -> AsyncIterator[bytes]:
    """JSON files that each fit in a message."""
    about = await _about(tables, user_id)
    if not any(about.values()):
        raise NoAccount
    count = about["account"]["entries"] if about["account"] else 0
    about = {"amounts": "hundredths of a credit", "times": "Unix seconds"} | about
    for start in range(1, max(count, 1) + 1, _ENTRIES_PER_FILE):
        entries = []
        for first in range(start, min(start + _ENTRIES_PER_FILE, count + 1), _ENTRIES_PER_READ):
            for line in await history.lines(tables.server, user_id, range(first, first + _ENTRIES_PER_READ)):
                entries.append(_plain(line.entry) | _round(line))
        yield msgspec.json.format(msgspec.json.encode(about | {"entries": entries}), indent=1)
        about = {}


async def _about(tables: Tables, user_id: int) -> dict[str, Any]:
    server, server_id = tables.server, tables.server.id
    account = await server.queries.account(server_id, user_id)
    tombstone = await server.queries.tombstone(server_id, user_id)
    actions = await server.queries.actions(server_id, 0, _MOST_ACTIONS, naming=user_id)
    channels = {table.channel_id for table in tables.knowing(user_id)}
    if solo := await server.queries.table(server_id, TableKind.SOLO.key(user_id)):
        channels.add(solo.channel_id)
    undergone = [action for action in actions if action.moderator_id != user_id or action.target_id == user_id]
    return {
        "account": account and _account(account),
        "kept_after_deletion": tombstone and _plain(tombstone) | {"digest": str(tombstone.digest)},
        "table_channels": [str(channel_id) for channel_id in sorted(channels)],
        "leaderboards": [_plain(row) for row in await server.queries.board_rows_of(server_id, user_id)],
        "mistakes": [_mistake(mistake) for mistake, _ in await server.queries.mistakes(server_id, user_id)],
        "practice": [_plain(lesson) for lesson in await server.queries.lessons(server_id, user_id)],
        "moderation": [_some(action, _UNDERGONE) for action in undergone],
        "actions_as_moderator": [_some(action, _TAKEN) for action in actions if action.moderator_id == user_id],
        "imported": [_plain(row) for row in await server.queries.imported_for(server_id, user_id)],
    }


def _account(account: Account) -> dict[str, Any]:
    ids = {"user_id": str(account.user_id), "server_id": str(account.server_id)}
    return _plain(account) | ids | {"feats": [feat.key for feat in Feat(account.feats)]}


def _mistake(mistake: Mistake) -> dict[str, Any]:
    situation = read_situation(mistake.situation)
    cards = {"cards": _names(situation.cards), "upcard": NAMES[situation.upcard]}
    return _plain(mistake) | {"situation": asdict(situation) | cards}


def _plain(row: msgspec.Struct) -> dict[str, Any]:
    return {key: value for key, value in asdict(row).items() if not key.endswith("_id") and key != "reversal"}


def _some(action: Action, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(action, name) for name in names}


def _round(line: history.Line) -> dict[str, Any]:
    if line.record is None or line.dealer is None:
        return {}
    deal = line.record.deal
    moves = [recorded for recorded in line.record.moves if recorded.seat == line.seat]
    return {
        "dealt_at": line.record.at,
        "bet": deal.bets[line.seat],
        "bet_interaction": deal.public.split(",")[line.seat],
        "hands": [_names(hand.cards) for hand in line.hands],
        "dealer": _names(line.dealer),
        "moves": [{"move": m.move, "after_seconds": m.after_seconds, "timed_out": m.timed_out} for m in moves],
    }


def _names(cards: Iterable[Card]) -> str:
    return " ".join(NAMES[card] for card in cards)
