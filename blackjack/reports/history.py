"""Looking back: a wallet's entries, and finished rounds with their proofs."""

import math
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from blackjack.core.member import Member
from blackjack.core.server import DIRECT_MESSAGES, Server
from blackjack.engine.cards import Card
from blackjack.engine.hands import Hand
from blackjack.engine.proof import Proof, prove
from blackjack.reports.refusals import NoRound, NoRoundYet
from blackjack.tables.registry import Tables
from blackjack.tables.stored import RoundRecord, decode_record
from blackjack.tables.view import RoundView, view_of_finished_round
from blackjack.wallets.reasons import EntryReason
from storage.rows import Account, Entry, RoundRow

ENTRIES_PER_PAGE = 20
"""About ten rounds. A page is a range of entries, so the oldest is found as quickly as the newest."""
_STAKES = (EntryReason.BET, EntryReason.DOUBLE, EntryReason.SPLIT, EntryReason.INSURE, EntryReason.BUY_IN)


class Line(Struct, frozen=True):
    """One entry of a wallet, with the round that it ended."""

    entry: Entry
    hands: tuple[Hand, ...] = ()
    dealer: tuple[Card, ...] | None = None
    """None unless the entry ended a round that is finished and still stored."""
    record: RoundRecord | None = None
    seat: int = 0

    @property
    def net(self) -> int:
        """What the entry gained or lost. A stake that goes out or comes back is neither."""
        return self.entry.amount + self.entry.held


class Change(Struct, frozen=True):
    """A line of a history. A round's stakes have none of their own: they are in its net."""

    line: Line
    worth: int
    """The balance after it, with whatever was then at stake."""


class HistoryPage(Struct, frozen=True):
    number: int
    pages: int
    changes: list[Change]
    """Newest first."""
    held: int = 0
    """What is at stake now."""


class PastRound(Struct, frozen=True):
    """A finished round, and who held each of its seats."""

    record: RoundRecord
    user_ids: list[int]

    @classmethod
    def of(cls, row: RoundRow) -> "PastRound":
        return cls(decode_record(row.record), row.user_ids)

    def proof(self) -> Proof:
        record = self.record
        return prove(record.number, record.deal, [(m.seat, m.move) for m in record.moves], record.nets)


async def lines(server: Server, user_id: int, sequences: range) -> list[Line]:
    entries = await server.queries.entries(server.id, user_id, sequences)
    rows = await server.queries.rounds(server.id, [entry.round for entry in entries if entry.round])
    rounds = {row.number: PastRound.of(row) for row in rows}
    found = []
    for entry in entries:
        past = rounds.get(entry.round or 0)
        if past and user_id in past.user_ids:
            round_, seat = past.record.replay(), past.user_ids.index(user_id)
            found.append(Line(entry, round_.seats[seat].hands, round_.dealer, past.record, seat))
        else:
            found.append(Line(entry))
    return found


def round_in_play(tables: Tables, user_id: int) -> int | None:
    """The user's round whose results are not shown yet. It is paid before the dealer's cards are revealed."""
    table = tables.of_player(user_id)
    return table.state.round_number if table and table.has_cards(user_id) else None


async def page_of_lines(server: Server, user_id: int, page: int, in_play: int | None = None) -> HistoryPage:
    """The round `in_play` counts as still at stake, even if it is paid."""
    account = await server.queries.account(server.id, user_id)
    if account and account.season < (await server.queries.server(server.id)).season:
        # A wallet gets its entry for a new season when it is next used.
        account = await server.commit(
            [user_id], lambda book: None if book.is_erased(user_id) else book.open_account(user_id)
        )
    if account is None:
        return HistoryPage(page, 0, [])
    pages = math.ceil(account.entries / ENTRIES_PER_PAGE)
    if page > pages:
        return HistoryPage(page, pages, [])
    last = account.entries - (page - 1) * ENTRIES_PER_PAGE
    held = await _held_after(server, account, last)
    changes = []
    for line in reversed(await lines(server, user_id, range(last - ENTRIES_PER_PAGE + 1, last + 1))):
        if line.entry.reason not in _STAKES:
            changes.append(Change(line, line.entry.balance + held))
        held -= line.entry.held
    return _before_payout(HistoryPage(page, pages, changes, account.held), in_play)


def _before_payout(page: HistoryPage, round_number: int | None) -> HistoryPage:
    for index, change in enumerate(page.changes):
        entry = change.line.entry
        if entry.round and entry.round == round_number:
            since = [replace(later, worth=later.worth - change.line.net) for later in page.changes[:index]]
            return replace(page, changes=since + page.changes[index + 1 :], held=page.held - entry.held)
    return page


async def _held_after(server: Server, account: Account, sequence: int) -> int:
    """What was at stake after an entry. It is summed from whichever end of the history is nearer."""
    change_in_stakes = partial(server.queries.change_in_stakes, server.id, account.user_id)
    if sequence <= account.entries // 2:
        return await change_in_stakes(range(1, sequence + 1))
    return account.held - await change_in_stakes(range(sequence + 1, account.entries + 1))


async def past_round(server: Server, number: int | None, user_id: int) -> PastRound:
    """A finished round; by default the user's latest. A live round is never among them."""
    number = number or await server.queries.last_round(server.id, user_id)
    if number is None:
        raise NoRoundYet
    for row in await server.queries.rounds(server.id, [number]):
        past = PastRound.of(row)
        if server.id != DIRECT_MESSAGES or user_id in past.user_ids:
            return past
    raise NoRound(number=number)


async def view_of_past_round(server: Server, past: PastRound) -> RoundView:
    names = await server.queries.names(server.id, past.user_ids)
    return view_of_finished_round(past.record, [names.get(user_id, "") for user_id in past.user_ids])


async def member_by_id(server: Server, user_id: int) -> Member:
    """Under the name that was last stored, or else their id."""
    names = await server.queries.names(server.id, [user_id])
    return Member(user_id, names.get(user_id) or str(user_id))
