from tests.support.wire import ADA, BO


async def test_an_import_names_the_columns_that_it_took_and_left(club):
    data = f"user_id,name,balance,bank,_xp_\n{ADA},José,10,5000,1\n{BO},,20,1,1\n".encode("cp1252")
    preview = await club.private(club.mod, "mod import", file=("balances.csv", data))
    assert "Columns read: “user\\_id”, “balance”, “name”\nLeft out: “bank”, “\\_xp\\_”" in preview
    assert f"Their total: 0 → 30 credits\nJosé → 10\n<@{BO}> → 20" in preview


async def test_an_undo_says_how_much_was_already_spent_also_in_the_log(club, stack):
    await club.slash(club.mod, "mod adjust", member=club.ada, amount="-all")
    await club.slash(club.mod, "mod adjust", member=club.ada, amount="500")
    stack("T T 7 T")
    await club.slash(club.ada, "blackjack", bet="120")
    await club.press(club.ada, "Stand")
    for answer in (await club.confirmed(club.mod, "mod undo"), await club.private(club.mod, "mod log")):
        assert "Undid #2 for Ada: 380 → 0 credits\n↩️ ~~Adjusted Ada: 0 → 500 credits~~\n" in answer
        assert "Stopped at 0, since 120 was already spent or taken away." in answer


async def test_an_undo_of_a_setting_names_it(club):
    await club.set(min_bet=20)
    assert "Undid #1 for `min_bet`: 20 → 5" in await club.confirmed(club.mod, "mod undo")


async def test_a_new_seasons_preview_and_answer_both_count_a_leavers_buy_in(club):
    await club.slash(club.ada, "tournament", buy_in="100")
    for member, label in ((club.bo, "Join"), (club.cy, "Join"), (club.ada, "Start")):
        await club.press(member, label)
    await club.confirmed(club.cy, "leave")
    preview = await club.slash(club.mod, "mod reset-all")
    assert "3,000 → 3,000" in club.words(preview)
    assert "3,000 → 3,000" in club.words(await club.press(club.mod, "Confirm", preview))
    assert "New season 0 → 1,000" in await club.private(club.ada, "history")
