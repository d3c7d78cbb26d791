async def test_a_broke_player_gets_a_way_back(club):
    await club.slash(club.mod, "mod adjust", member=club.ada, amount="-all")
    offer = await club.slash(club.ada, "blackjack")
    assert (offer.ephemeral, club.buttons(offer.response.message)) == (
        True,
        ["Claim daily", "Take rescue credits"],
    )
    assert "You have 50 credits" in club.words(await club.press(club.ada, "Take rescue credits", offer))
    assert "Rescue credits cannot be given" in await club.private(club.ada, "give", member=club.bo, amount="5")


async def test_gifts(club):
    robot = club.guild.add_member(club.env.create_user("robot", bot=True))
    assert "Bots have no credits" in await club.private(club.ada, "give", member=robot, amount="5")
    assert "yourself" in await club.private(club.ada, "give", member=club.ada, amount="5")
    gift = await club.slash(club.ada, "give", member=club.bo, amount="12.5")
    assert (gift.ephemeral, club.words(gift)) == (False, "Ada gave Bo 12.50 credits.")
    assert await club.private(club.ada, "balance", member=club.bo) == "1,012.50 credits · Bo"
