async def test_a_broke_player_gets_a_way_back(club):
    await club.slash(club.mod, "mod adjust", member=club.ada, amount="-all")
    offer = await club.slash(club.ada, "blackjack")
    assert (offer.ephemeral, club.buttons(offer.response.message)) == (
        True,
        ["Claim daily", "Take rescue credits"],
    )
    rescued = await club.press(club.ada, "Take rescue credits", offer)
    assert club.words(rescued) == "🛟 The rescue gave you 50 credits. You now have 50."
    assert club.buttons(rescued.response.message) == ["Play"]
    assert "Rescue credits cannot be given" in await club.private(club.ada, "give", member=club.bo, amount="5")


async def test_gifts(club):
    robot = club.guild.add_member(club.env.create_user("robot", bot=True))
    assert "Bots have no credits" in await club.private(club.ada, "give", member=robot, amount="5")
    assert "yourself" in await club.private(club.ada, "give", member=club.ada, amount="5")
    gift = await club.slash(club.ada, "give", member=club.bo, amount="12.5")
    assert (gift.ephemeral, club.words(gift)) == (False, "🎁 Ada gave Bo 12.50 credits.")
    assert await club.private(club.ada, "balance", member=club.bo) == "Bo has 1,012.50 credits."


async def test_the_daily_names_the_currency_and_ends_in_play(club, clock):
    await club.set(currency="gems")
    await club.slash(club.ada, "daily")
    clock.step(86_400)
    daily = await club.slash(club.ada, "daily")
    assert club.words(daily).splitlines()[:2] == [
        "🎁 Today's daily is 110 gems. You now have 1,210.",
        "🔥 That includes 10 for 2 days in a row.",
    ]
    [[play]] = [row.children for row in daily.response.message.components]
    assert (play.label, play.custom_id) == ("Play", "play")
    assert club.words(await club.slash(club.ada, "give", member=club.bo, amount="10 gems")).endswith("Bo 10 gems.")


async def test_a_balance_tells_what_is_on_the_table(club, stack):
    stack("T 7 T T")
    await club.slash(club.ada, "blackjack", bet="25")
    assert await club.private(club.ada, "balance") == "You have 975 credits, and 25 more on the table."


async def test_the_days_last_rescue_says_so(club):
    await club.set(rescues_per_day=2, rescue_minutes=0)
    said = []
    for _ in range(2):
        await club.slash(club.mod, "mod adjust", member=club.ada, amount="-all")
        offer = await club.slash(club.ada, "blackjack")
        said.append("last one today" in club.words(await club.press(club.ada, "Take rescue credits", offer)))
    assert said == [False, True]
