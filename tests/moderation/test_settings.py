import pytest

from blackjack.core.refusals import BadSetting, NoSetting


async def test_settings_are_checked_as_the_config_is_and_are_kept(world):
    for change in (
        {"decks": 9},
        {"min_bet": 501},
        {"blackjack_pays": "7:5"},
        {"default_bet": 1},
        {"nope": 1},
    ):
        with pytest.raises((BadSetting, NoSetting)):
            await world.set(**change)
    await world.set(min_bet="25", currency="gems")
    await world.restart()
    assert (world.server.settings.table.default_bet, world.server.settings.economy.currency) == (25, "gems")
    await world.set(min_bet=None)
    assert world.server.settings.table == world.runtime.defaults.table


@pytest.mark.parametrize("bad", ['"from_the_future": 1', '"decks": "many"'])
async def test_one_stored_setting_that_is_not_valid_leaves_the_others(world, caplog, bad):
    await world.server.commit((), lambda book: book.save_settings(f'{{"min_bet": 25, {bad}, "channels": [7]}}'))
    await world.restart()
    assert world.server.overrides == {"min_bet": 25, "channels": (7,)}
    assert bad.split('"')[1] in caplog.text
