import json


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
