import json

import pytest

from blackjack.text.names import literal


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("**b** _i_ `c`", r"\*\*b\*\* \_i\_ \`c\`"),
        ("[x](https://a.b)", "\\[x\\]\\(https\\:\u200b//a.\u200bb\\)"),
        ("@everyone <@1>", "@\u200beveryone \\<@\u200b1\\>"),
        ("discord.gg/x", "discord.\u200bgg/x"),
        ("مرحب", "\u200e\u2068مرحب\u2069"),
        ("{balance}", "{balance}"),
    ],
)
async def test_names_are_shown_literally(club, name, shown):
    member = club.member("someone", nick=f"\u202e{name}")
    await club.slash(member, "daily")
    club.guild.remove_member(member)
    await club.env.restart_bot(await club.new_bot())
    board = (await club.slash(club.ada, "leaderboard")).response
    assert literal(name) == shown
    assert board.embeds[0].description.splitlines()[0] == f"`1.` {shown} · **1,100**"
    assert club.env.http_requests[-1].json["data"]["allowed_mentions"] == {"parse": []}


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


async def test_a_bad_reset_is_logged_and_repaired(club):
    log = club.guild.create_text_channel("log")
    await club.set(log_channel="#log")
    await club.slash(club.mod, "mod adjust", member=club.ada, amount="7k")
    await club.private(club.mod, "mod reset", member=club.ada, reason="**oops** @everyone")
    await club.clock.advance(1)
    for text in (club.words(log.last_message), await club.private(club.mod, "mod log")):
        assert "Reset Ada: 8,000 → 1,000\nby Mod" in text
        assert "\\*\\*oops\\*\\* @\u200beveryone" in text
    assert "1,000 → 8,000" in await club.confirmed(club.mod, "mod undo")
    assert "has only 8,000" in await club.private(club.mod, "mod adjust", member=club.ada, amount="-9k")
    assert "Undone by a moderator" in await club.private(club.mod, "mod history", member=club.ada)
    await club.private(club.mod, "mod ban", member=club.ada)
    assert "banned" in await club.private(club.ada, "table")
    await club.private(club.mod, "mod unban", member=club.ada)
    await club.slash(club.ada, "table")
    await club.private(club.mod, "mod close-table")
    assert "closed" in club.words(club.table)


async def test_rights_are_checked_at_the_command_and_again_at_confirm(club):
    role = club.guild.create_role("Croupiers")
    croupier = club.member("Croupier", roles=[role])
    [command] = [command for command in await club.bot.tree.fetch_commands() if command.name == "mod"]
    club.guild.set_command_permissions(command, {role: True, club.managers: True})
    assert "Manage Server" in await club.private(croupier, "mod reset", member=club.ada)
    assert "Discord hides `/mod`" in (await club.set(mod_role="croupiers"))[0]
    assert "takes the Manage Server" in await club.private(croupier, "mod settings", setting="mod_role", value="none")
    await club.slash(club.ada, "daily")
    preview = await club.slash(croupier, "mod reset-all")
    assert "Members: 1, each back to 1,000 credits\nTotal: 1,100 → 1,000" in club.words(preview)
    await club.set(mod_role="none")
    assert "Manage Server" in club.words(await club.press(croupier, "Confirm", preview))
    assert "Nothing was changed" in club.words(await club.press(croupier, "Cancel", preview))
    assert await club.private(club.ada, "balance") == "1,100 credits"
    await club.confirmed(club.mod, "mod reset-all")
    assert "Season 1\n`1.` Ada · 1,100" in club.words(await club.slash(club.ada, "leaderboard", period="past"))


async def test_settings_offer_choices_and_take_values_as_typed(club):
    async def offers(option, typed, **filled):
        return [c["value"] for c in await club.mod.autocomplete(club.channel, "mod settings", option, typed, **filled)]

    assert await offers("setting", "soft") == ["hit_soft_17"]
    assert await offers("value", "", setting="blackjack_pays") == ["1:1", "2:1", "3:2", "6:5", "default"]
    other = club.guild.create_text_channel("other")
    await club.env.settle()
    assert await offers("value", "oth", setting="channels") == [str(other.id)]
    await club.set(max_bet="2.5k", turns="In order", deal_delay_seconds="0,5", currency="gems", channels=other.mention)
    overview = await club.private(club.mod, "mod settings")
    assert all(line in overview for line in ("`max_bet` 2,500", "`turns` in\\_order", "`deal_delay_seconds` 0.5"))
    assert "from 1 to 8" in (await club.set(decks=9))[0]
    assert "from 1 to 8" in await club.private(club.mod, "mod settings", setting="Decks")
    elsewhere = club.env.create_guild().create_text_channel("elsewhere")
    assert "cannot tell which channel" in (await club.set(log_channel=elsewhere.id))[0]
    assert other.mention in await club.private(club.ada, "blackjack")
    assert await club.private(club.ada, "balance") == "1,000 gems"


async def test_an_import_previews_applies_and_can_be_undone(club):
    await club.slash(club.ada, "daily")
    exported = await club.file(await club.slash(club.mod, "mod export"))
    bad = exported + b"1.2E+17,Bo,5\r\n"
    assert "Row 3" in await club.private(club.mod, "mod import", file=("b.csv", bad))
    preview = await club.slash(club.mod, "mod import", file=("b.csv", exported.replace(b"1100.00", b'"2,500"')))
    assert "1,100 → 2,500" in club.words(preview)
    await club.press(club.mod, "Confirm", preview)
    assert await club.private(club.ada, "balance") == "2,500 credits"
    await club.confirmed(club.mod, "mod undo")
    assert await club.private(club.ada, "balance") == "1,100 credits"


async def test_a_monthly_season_announces_its_top_ten(club, stack, clock):
    stack("A 6 K 9")
    await club.slash(club.ada, "blackjack")
    await club.set(monthly_seasons="on")
    clock.time += 22 * 86_400
    await clock.advance(61)
    assert "Season 1 is over\n`1.` Ada · 1,015" in club.words(club.channel.last_message)
