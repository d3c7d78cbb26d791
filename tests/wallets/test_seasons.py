from datetime import UTC, datetime

from blackjack.lifecycle.upkeep import Upkeep
from blackjack.wallets import seasons
from blackjack.wallets.refusals import (
    SeasonEnding,
)
from tests.support.world import ADA, DAY, refused


async def test_no_bet_comes_from_last_seasons_wallet(world, stack, clock):
    await world.set(monthly_seasons=True)
    await world.set_balance(ADA, 8000)
    stack("T 7 T T")
    await world.shared_round(ADA, bet=100)
    clock.step(22 * DAY)
    await seasons.end_if_due(world.server)
    with refused(SeasonEnding):
        await world.join(ADA, 500)
    await world.play(ADA, "stand")
    await world.join(ADA, 500)
    assert await world.balance(ADA) == 500


async def test_a_seasons_top_ten_does_not_wait_for_the_next_seasons_stakes(world, clock):
    await world.set(monthly_seasons=True)
    await world.import_balances({user: user for user in range(1, 12)})
    clock.step(22 * DAY)
    await seasons.end_if_due(world.server)
    await world.join(ADA)
    finale = await seasons.finale(world.server, (await seasons.counted(world.server))[-1])
    assert [ranking.user_id for ranking in finale.rankings] == list(range(11, 1, -1))


async def test_decembers_season_ends_with_the_year(world, clock):
    clock.step(datetime(2027, 12, 15, tzinfo=UTC).timestamp() - clock.now())
    await world.set(monthly_seasons=True)
    [season] = await seasons.counted(world.server)
    assert datetime.fromtimestamp(season.ends_at, UTC) == datetime(2028, 1, 1, tzinfo=UTC)


async def test_only_a_new_season_cuts_the_seasons_streak_short(world, stack):
    await world.win(stack, ADA)
    await world.set_balance(ADA, 70)
    await world.win(stack, ADA)
    assert await world.board("streak") == {ADA: 2}
    await world.reset_all()
    await world.win(stack, ADA)
    assert await world.board("streak") == {ADA: 1}


async def test_a_monthly_season_lets_an_open_round_finish_then_announces_once(world, stack, clock):
    finales = []

    async def announce(finale):
        finales.append((finale.number, [(ranking.user_id, ranking.value) for ranking in finale.rankings]))

    await world.set(monthly_seasons=True, solo_turn_seconds=600)
    await clock.advance(21.5 * 86_400 - 30)
    Upkeep(world.servers, announce, 0, 90).start()
    stack("5 7 6 T K")
    await world.solo(ADA, 100)
    await clock.advance(120)
    assert (finales, await world.board()) == ([], {})
    await world.play(ADA, "double")
    await clock.advance(180)
    assert (finales, await world.balance(ADA)) == ([(1, [(ADA, 120_000)])], 1000)
