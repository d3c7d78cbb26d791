async def test_settings_offer_choices_and_take_values_as_typed(club):
    async def offers(option, typed, **filled):
        return [c["value"] for c in await club.mod.autocomplete(club.channel, "mod settings", option, typed, **filled)]

    assert await offers("setting", "soft") == ["hit_soft_17"]
    assert await offers("value", "", setting="blackjack_pays") == ["1:1", "2:1", "3:2", "6:5", "default"]
    other = club.guild.create_text_channel("other")
    await club.env.settle()
    assert await offers("value", "oth", setting="channels") == [str(other.id)]
    await club.set(max_bet="2.5k", turns="In order", deal_delay_seconds="0,5", currency="gems", channels=other.mention)
    table = club.words(await club.press(club.mod, "Table", await club.slash(club.mod, "mod settings")))
    assert all(line in table for line in ("Largest bet: 2,500", "Turns: in order", "Seconds between cards: 0.5"))
    assert "from 1 to 8" in (await club.set(decks=9))[0]
    assert "from 1 to 8" in await club.private(club.mod, "mod settings", setting="Decks")
    elsewhere = club.env.create_guild().create_text_channel("elsewhere")
    assert "cannot tell which channel" in (await club.set(log_channel=elsewhere.id))[0]
    assert other.mention in await club.private(club.ada, "blackjack")
    assert await club.private(club.ada, "balance") == "You have 1,000 gems."
