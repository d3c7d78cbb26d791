async def test_hints_rules_and_the_chart(club, stack):
    stack("T T 6 9")
    await club.slash(club.ada, "blackjack", bet="100")
    hint = club.words(await club.press(club.ada, "Hint"))
    assert hint.startswith("Surrender is the best move. On average it nets −50.\nHit costs 3.")
    assert "house edge is 0.28%" in await club.private(club.bo, "rules")
    assert (await club.file(await club.slash(club.bo, "strategy"))).startswith(b"\x89PNG")
    assert "players have the edge" in (await club.set(decks=1))[0]
    await club.set(hints="off")
    assert "Hints are off" in await club.private(club.ada, "hint")
    assert "/mod" not in await club.private(club.ada, "help")
    assert "/mod" in await club.private(club.mod, "help")
