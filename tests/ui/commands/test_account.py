import json


async def test_statistics_history_and_ones_own_data(club, stack):
    assert "Hands 0" in await club.private(club.ada, "stats")
    for _ in range(6):
        stack("TS 7S KS TH")
        await club.slash(club.ada, "blackjack")
        await club.press(club.ada, "Stand")
    stats = await club.slash(club.bo, "stats", member=club.ada)
    assert "Hands 6 · wins 6" in club.words(stats)
    assert "100% of 6" in club.words(stats)
    assert (await club.file(stats)).startswith(b"\x89PNG")
    history = await club.slash(club.ada, "history")
    assert "Payout · round 6 · +20 → 1,060" in club.words(history)
    assert "[TS][KS] against [7S][TH]" in club.words(history)
    assert "Starting credits" in club.words(await club.press(club.ada, "Next", history))
    assert len(json.loads(await club.file(await club.slash(club.ada, "account export")))["entries"]) == 13
    assert "on a break" in await club.confirmed(club.ada, "account break", length="1d")
    assert "erased" in await club.confirmed(club.ada, "account delete")
    kept = json.loads(await club.file(await club.slash(club.ada, "account export")))
    assert (kept["account"], kept["entries"], kept["kept_after_deletion"]["break_until"] > 0) == (None, [], True)
    assert "Nothing is stored" in await club.private(club.cy, "account export")
    assert "on a break" in await club.private(club.ada, "blackjack")
    assert "Former player" in await club.private(club.mod, "mod round", number=1)
