async def test_a_bad_reset_is_logged_and_repaired(club):
    log = club.guild.create_text_channel("log")
    await club.set(log_channel="#log")
    await club.slash(club.mod, "mod adjust", member=club.ada, amount="7k")
    await club.private(club.mod, "mod reset", member=club.ada, reason="**oops** @everyone")
    await club.clock.advance(1)
    for text in (club.words(log.last_message), await club.private(club.mod, "mod log")):
        assert "Reset Ada: 8,000 → 1,000 credits\n-# by Mod" in text
        assert "\\*\\*oops\\*\\* @\u200beveryone" in text
    assert "1,000 → 8,000" in await club.confirmed(club.mod, "mod undo")
    assert "has only 8,000" in await club.private(club.mod, "mod adjust", member=club.ada, amount="-9k")
    assert "Moderator's undo" in await club.private(club.mod, "mod history", member=club.ada)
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
    assert await club.private(club.ada, "balance") == "You have 1,100 credits."
    await club.confirmed(club.mod, "mod reset-all")
    assert "Season 1\n🥇 1,100 credits · Ada" in club.words(await club.slash(club.ada, "leaderboard", period="past"))


async def test_an_import_previews_applies_and_can_be_undone(club):
    await club.slash(club.ada, "daily")
    exported = await club.file(await club.slash(club.mod, "mod export"))
    bad = exported + b"1.2E+17,Bo,5\r\n"
    assert "Row 3" in await club.private(club.mod, "mod import", file=("b.csv", bad))
    preview = await club.slash(club.mod, "mod import", file=("b.csv", exported.replace(b"1100.00", b'"2,500"')))
    assert "1,100 → 2,500" in club.words(preview)
    await club.press(club.mod, "Confirm", preview)
    assert await club.private(club.ada, "balance") == "You have 2,500 credits."
    await club.confirmed(club.mod, "mod undo")
    assert await club.private(club.ada, "balance") == "You have 1,100 credits."
