"""Looking back: a wallet's entries, and finished rounds with their proofs."""

from msgspec import Struct

from blackjack.core.member import Member
from blackjack.core.server import DIRECT_MESSAGES, Server
from blackjack.engine.cards import Card
from blackjack.engine.hands import Hand
from blackjack.engine.proof import Proof, prove
from blackjack.engine.rules import CREDIT
from blackjack.reports.refusals import NoRound, NoRoundYet
from blackjack.tables.stored import RoundRecord, decode_record
from blackjack.tables.view import RoundView, view_of_finished_round
from blackjack.worker import jobs
from blackjack.worker.pool import WorkerError
from storage.rows import Account, Entry, RoundRow

PAGE_SIZE = 10
_CHART_POINTS = 240


class Line(Struct, frozen=True):
    """One entry of a wallet, with the round that it ended."""

    entry: Entry
    hands: tuple[Hand, ...] = ()
    dealer: tuple[Card, ...] | None = None
    """None unless the entry ended a round that is finished and still stored."""
    record: RoundRecord | None = None
    seat: int = 0


class HistoryPage(Struct, frozen=True):
    number: int
    lines: list[Line]
    """Newest first."""
    has_more: bool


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


async def page_of_lines(server: Server, user_id: int, page: int) -> HistoryPage:
    account = await server.queries.account(server.id, user_id)
    if account and account.season < (await server.queries.server(server.id)).season:
        # A wallet gets its entry for a new season when it is next used.
        account = await server.commit(
            [user_id], lambda book: None if book.is_erased(user_id) else book.open_account(user_id)
        )
    last = (account.entries if account else 0) - (page - 1) * PAGE_SIZE
    found = await lines(server, user_id, range(last - PAGE_SIZE + 1, last + 1))
    return HistoryPage(page, found[::-1], has_more=last > PAGE_SIZE)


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


async def balance_over_time(server: Server, account: Account) -> list[tuple[int, int]]:
    """Evenly sampled, so a long history costs no more than a short one. A stake counts as still owned."""
    # Stakes and payouts alternate, and an odd step samples both.
    step = (account.entries // _CHART_POINTS) | 1
    sequences = range(account.entries % step or step, account.entries + 1, step)
    entries = await server.queries.entries(server.id, account.user_id, sequences)
    if step == 1:
        entries = [entry for entry in entries if entry.held <= 0]
    return [(entry.at, entry.balance + max(entry.held, 0)) for entry in entries]


async def balance_chart(server: Server, account: Account, title: str) -> bytes | None:
    """None if there is too little to draw, or if the worker is too busy."""
    points = [(at, balance / CREDIT) for at, balance in await balance_over_time(server, account)]
    if len(points) < 2:
        return None
    try:
        return await server.runtime.worker.run(jobs.draw_balances, points, title, keep_warm=True)
    except WorkerError:
        return None
