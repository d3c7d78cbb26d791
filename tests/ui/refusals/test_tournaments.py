from blackjack.learning.refusals import NoHintsInTournaments
from blackjack.tables.refusals import (
    AlreadyIn,
    BadBuyIn,
    BetsClosed,
    BuyInOverCap,
    FreeTournamentsOnly,
    LastSeasonsTournament,
    NotEntered,
    OnlyWatching,
    OutOfChips,
    PrizeOverCap,
    ShortOfChips,
    TooFewEntrants,
    TournamentJustEnded,
    TournamentNotStarted,
    TournamentOver,
    TournamentRunning,
    TournamentTerms,
)
from blackjack.wallets.refusals import SeasonEnding
from tests.support.wire import ADA, BO, CY


async def started(scene, *users, **terms):
    for user in users:
        await scene.slash(user, "tournament", **terms)
    await scene.press(users[0], scene.wire.table, "Start")


async def test_buy_ins_that_cannot_be_played_for(scene):
    for buy_in in ("lots", "-1"):
        await scene.refused(BadBuyIn, scene.slash(ADA, "tournament", buy_in=buy_in))
    await scene.refused(BuyInOverCap, scene.slash(ADA, "tournament", buy_in="250.01"), "at most 250.")
    lobby = await scene.shown(ADA, "tournament", buy_in="250", hands=3)
    terms = "3 hands, for a buy-in of 250 credits"
    await scene.refused(TournamentTerms, scene.slash(BO, "tournament", buy_in="100"), terms)
    await scene.refused(TournamentTerms, scene.slash(BO, "tournament", hands=4), terms)
    asked = await scene.refused(TournamentTerms, scene.slash(BO, "tournament"), terms)
    await scene.press(BO, asked, "Join")
    lobby = scene.wire.table
    assert await scene.wire.wallet(BO) == (750, 250)
    await scene.refused(PrizeOverCap, scene.click(CY, lobby, "Join"), "750, and player1 can receive only 500")


async def test_no_buy_in_is_taken_with_gifts_off(scene):
    lobby = await scene.shown(ADA, "tournament")
    await scene.set(gifts="off")
    await scene.refused(FreeTournamentsOnly, scene.click(BO, lobby, "Join"))
    await scene.press(ADA, lobby, "Leave")
    await scene.refused(FreeTournamentsOnly, scene.slash(BO, "tournament", buy_in="0.01"))
    assert "Free to enter" in (await scene.shown(BO, "tournament")).text


async def test_a_lobby_starts_only_with_two_and_only_for_an_entrant(scene):
    lobby = await scene.shown(ADA, "tournament")
    await scene.refused(AlreadyIn, scene.click(ADA, lobby, "Join"))
    await scene.refused(TournamentNotStarted, scene.slash(ADA, "bet", amount="10"))
    await scene.press(BO, lobby, "Join")
    await scene.refused(NotEntered, scene.click(CY, lobby, "Start"))
    seen = lobby.snapshot()
    await scene.press(BO, lobby, "Leave")
    await scene.refused(TooFewEntrants, scene.click(ADA, seen, "Start"))
    await scene.press(ADA, lobby, "Leave")
    await scene.refused(TournamentOver, scene.click(BO, seen, "Join"))


async def test_a_running_tournament(scene, stack):
    stack("T T 7 T T T")
    await started(scene, ADA, BO, hands=1)
    await scene.refused(TournamentRunning, scene.slash(CY, "tournament"))
    await scene.refused(OnlyWatching, scene.click(CY, scene.wire.table, "Deal me in"))
    for user in (ADA, BO):
        await scene.press(user, scene.wire.table, "Deal me in")
    table = scene.wire.table
    await scene.refused(OnlyWatching, scene.click(CY, table, "Hit"))
    await scene.refused(BetsClosed, scene.slash(ADA, "bet", amount="20"))
    await scene.refused(NoHintsInTournaments, scene.slash(ADA, "hint"))
    leaving = await scene.shown(ADA, "leave")
    for user in (ADA, BO):
        await scene.press(user, table, "Stand")
    await scene.refused(TournamentJustEnded, scene.slash(ADA, "bet", amount="20"), "To bet credits")
    await scene.slash(ADA, "table")
    await scene.refused(TournamentOver, scene.click(ADA, leaving, "Confirm"))


async def test_nobody_bets_more_chips_than_they_have(scene, stack, clock):
    stack("5 5 T 7 6 6 T T 2 2")
    await started(scene, ADA, BO, CY)
    for user, chips in ((ADA, "500"), (BO, "300"), (CY, "10")):
        await scene.slash(user, "bet", amount=chips)
    for user, move in ((ADA, "double"), (BO, "double"), (CY, "stand")):
        await scene.slash(user, move)
    await clock.advance(5)
    await scene.refused(OutOfChips, scene.slash(ADA, "bet", amount="10"))
    await scene.refused(ShortOfChips, scene.slash(BO, "bet", amount="401"), "401 chips and you have 400 free")
    assert "You bet 400 chips" in (await scene.shown(BO, "bet", amount="400")).text


async def test_a_lobby_that_is_open_at_the_end_of_a_season(scene, clock):
    await scene.set(monthly_seasons="on")
    await clock.advance(30)
    lobby = await scene.shown(ADA, "tournament")
    clock.step(22 * 86_400)
    await clock.advance(31)
    await scene.refused(LastSeasonsTournament, scene.click(BO, lobby, "Join"))
    await scene.refused(SeasonEnding, scene.slash(ADA, "daily"))
    await scene.refused(SeasonEnding, scene.mod("adjust", ADA, amount="5"))
