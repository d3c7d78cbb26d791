"""`/mod reset-all`: a new season for everyone, at once."""

from msgspec import Struct

from blackjack.core.member import Member
from blackjack.moderation.log import ActionKind, BulkTotals, log_action
from blackjack.moderation.refusals import PreviewExpired
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_every_table
from blackjack.tables.registry import Tables
from blackjack.wallets import seasons
from storage.book import Book
from storage.rows import Action


class SeasonTotals(Struct, frozen=True):
    """The season as it stands, which a new one would end."""

    season_number: int
    starting_balance: int
    members: int
    credits: int
    forfeited: int
    """Buy-ins that leavers get back when a new season calls their tournament off."""
    open_stakes: int

    @property
    def effect(self) -> BulkTotals:
        return BulkTotals(self.members, self.credits + self.forfeited, self.members * self.starting_balance)


async def totals(tables: Tables) -> SeasonTotals:
    server = tables.server
    counted = await seasons.counted(server)
    members, credits = await server.runtime.database.read(seasons.all_wallets(server, counted[-1]).totals)
    stakes = await server.queries.staked_accounts(server.id)
    this_season = {account.table_key for account in stakes if account.season >= counted[-1].season}
    tournaments = [table.state.tournament for table in tables.by_key.values() if table.key in this_season]
    forfeited = sum(tournament.buy_in * len(tournament.refundable) for tournament in tournaments if tournament)
    return SeasonTotals(len(counted), server.terms.starting_balance, members, credits, forfeited, len(stakes))


async def reset_all(tables: Tables, moderator: Member, reason: str, previewed: SeasonTotals) -> Action:
    server = tables.server
    async with server.moderating:
        counted, new_id = await seasons.counted(server), await seasons.next_id(server)
        if (len(counted), server.terms.starting_balance) != (previewed.season_number, previewed.starting_balance):
            raise PreviewExpired
        actual = previewed

        async def count_again() -> None:
            nonlocal actual
            # An empty change, which waits for whatever was accepted before the pause.
            await server.commit((), lambda book: None)
            actual = await totals(tables)

        def act(book: Book, changes: list[TableChange]) -> Action:
            for change in changes:
                change.seating.withdraw_all(change)
            seasons.begin(book, counted[-1], new_id, counted[-1].ends_at, announce=False)
            return log_action(book, ActionKind.RESET_ALL, moderator, reason, **actual.effect.details())

        return await change_every_table(tables, act, count_again)
