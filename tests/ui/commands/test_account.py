import json

import pytest

from tests.support.wording import assert_says


async def test_ones_own_data(club, stack):
    for _ in range(6):
        stack("TS 7S KS TH")
        await club.slash(club.ada, "blackjack")
        await club.press(club.ada, "Stand")
    assert len(json.loads(await club.file(await club.slash(club.ada, "account export")))["entries"]) == 13
    assert "on a break" in await club.confirmed(club.ada, "account break", length="1d")
    assert "erased" in await club.confirmed(club.ada, "account delete")
    kept = json.loads(await club.file(await club.slash(club.ada, "account export")))
    assert (kept["account"], kept["entries"], kept["kept_after_deletion"]["break_until"] > 0) == (None, [], True)
    assert "Nothing is stored" in await club.private(club.cy, "account export")
    assert "on a break" in await club.private(club.ada, "blackjack")
    assert "Former player" in await club.private(club.mod, "mod round", number=1)


async def test_limits_show_what_holds_now_and_what_is_to_come(club):
    assert_says(await club.private(club.ada, "account limit"), "Losses: no limit", "Hands: no limit")
    assert "Nothing is stored" in await club.private(club.ada, "account export")
    await club.slash(club.ada, "table", bet="300")
    tightened = await club.private(club.ada, "account limit", loss="0.2k", hands=50)
    assert_says(tightened, "at most 200 credits", "Hands: at most 50", "bet of 300 credits", "returned")
    await club.slash(club.ada, "table", bet="60")
    assert "Today 0 · 60 at stake · 140 before the limit" in await club.private(club.ada, "account limit")
    loosened = await club.private(club.ada, "account limit", loss="1,000")
    assert_says(loosened, "at most 200 credits", f"rises to 1,000 <t:{club.clock.now() + 86_400:.0f}:R>", "at most 50")


@pytest.mark.parametrize("typed", ["0", "off", " None ", "No limit"])
async def test_the_ways_to_ask_for_no_limit(club, typed):
    await club.slash(club.ada, "account limit", loss="200")
    assert_says(await club.private(club.ada, "account limit", loss=typed), "at most 200", "This limit ends")


async def test_the_daily_offers_no_play_to_someone_at_their_limit(club, stack):
    stack("A 7 K T")
    await club.slash(club.ada, "blackjack")
    await club.slash(club.ada, "account limit", hands=1)
    dailies = [await club.slash(member, "daily") for member in (club.ada, club.bo)]
    assert [club.buttons(daily.response.message) for daily in dailies] == [[], ["Play"]]
