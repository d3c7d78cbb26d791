"""`/mod reset-all`: a new season for everyone, at once."""

from msgspec import Struct

from blackjack.core.member import Caller
from blackjack.moderation.bulk import change_all_tables
from blackjack.moderation.log import ActionKind, log_action
from blackjack.moderation.refusals import PreviewExpired
from blackjack.tables.change import Dealer
from blackjack.tables.registry import Room
from blackjack.wallets import seasons
from storage.book import Book
from storage.rows import Action


class Totals(Struct, frozen=True):
    season_number: int
    starting_balance: int
    members: int
    credits: int
    forfeited: int
    """Buy-ins that leavers get back when a new season calls their tournament off."""
    open_stakes: int


async def totals(room: Room) -> Totals:
    house = room.house
    standing = await seasons.standing(room)
    members, credits = await house.database.read(seasons.all_wallets(room, standing[-1]).totals)
    stakes = await house.records.staked_accounts(room.server_id)
    this_season = {account.table_key for account in stakes if account.season >= standing[-1].season}
    tournaments = [table.state.tournament for table in room.tables.values() if table.key in this_season]
    forfeited = sum(tournament.buy_in * len(tournament.refundable) for tournament in tournaments if tournament)
    return Totals(len(standing), room.terms.starting_balance, members, credits, forfeited, len(stakes))


async def reset_all(room: Room, moderator: Caller, reason: str, previewed: Totals) -> Action:
    async with room.moderating:
        standing, new_id = await seasons.standing(room), await seasons.next_id(room)
        if (len(standing), room.terms.starting_balance) != (previewed.season_number, previewed.starting_balance):
            raise PreviewExpired
        actual = previewed

        async def count_again() -> None:
            nonlocal actual
            # An empty change, which waits for whatever was accepted before the pause.
            await room.run((), lambda book: None)
            actual = await totals(room)

        def act(book: Book, dealers: list[Dealer]) -> Action:
            for dealer in dealers:
                dealer.withdraw_all()
            seasons.begin(book, standing[-1], new_id, standing[-1].ends_at, announce=False)
            before, after = actual.credits + actual.forfeited, actual.members * actual.starting_balance
            details = {"subject": str(actual.members), "old": str(before), "new": str(after)}
            return log_action(book, ActionKind.RESET_ALL, moderator, reason, None, **details)

        return await change_all_tables(room, act, count_again)
