async def test_the_leaderboard_pages_and_shows_each_reader_their_rank(club):
    for number in range(11):
        await club.slash(club.mod, "mod adjust", member=club.member(f"m{number}"), amount="5")
    await club.slash(club.mod, "mod adjust", member=club.ada, amount="-1")
    board = await club.slash(club.ada, "leaderboard")
    assert (board.ephemeral, club.buttons()) == (False, ["(Previous)", "Next"])
    assert "Your rank: 12, with 999" in club.words(board)
    copy = await club.press(club.bo, "Next")
    assert (copy.ephemeral, "not on this board" in club.words(copy)) == (True, True)
    await club.press(club.ada, "Next")
    assert "`12.` Ada · 999" in club.words(club.table)


async def test_each_choice_of_measure_and_period_shows_its_own_board(club, stack, clock):
    async def play(names, bet):
        stack(names)
        await club.slash(club.ada, "blackjack", bet=str(bet))
        await club.press(club.ada, "Stand")

    await play("T 7 T T", 200)
    await club.confirmed(club.mod, "mod reset-all")
    for days_later, bet in ((0, 100), (7, 30), (1, 20)):
        clock.step(days_later * 86_400)
        await play("T 7 T T", bet)
    await play("T T 7 T", 5)
    periods = {"today": "today", "week": "this week", "season": "season 2", "all": "all time"}
    for by, measure, values in (
        ("credits", "credits", ["1,145"] * 4),
        ("net", "net winnings", ["+15", "+45", "+145", "+345"]),
        ("biggest", "biggest win", ["+20", "+30", "+100", "+200"]),
        ("streak", "streak", [f"{wins} in a row" for wins in (1, 2, 3, 4)]),
    ):
        for (period, when), value in zip(periods.items(), values, strict=True):
            board = club.words(await club.slash(club.ada, "leaderboard", by=by, period=period))
            assert board.startswith(f"Leaderboard · {measure} · {when}\n`1.` Ada · {value}\n")


async def test_a_monthly_season_announces_its_top_ten(club, stack, clock):
    stack("A 6 K 9")
    await club.slash(club.ada, "blackjack")
    await club.set(monthly_seasons="on")
    clock.time += 22 * 86_400
    await clock.advance(61)
    assert "Season 1 is over\n`1.` Ada · 1,015" in club.words(club.channel.last_message)
