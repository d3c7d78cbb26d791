"""Commands in the bot's sentences are links, in every process, and only where Discord draws one."""

import re

from blackjack.text.words import NO_COMMAND_IDS
from blackjack.ui.registration import register_commands
from tests.support.payloads import MODERATOR_ID
from tests.support.wire import ADA


def id_of(wire, name):
    return next(command["id"] for command in wire.discord.commands if command["name"] == name)


async def test_help_and_refusals_link_each_command_and_a_subcommand_by_its_groups_id(wire):
    [embed] = (await wire.slash(MODERATOR_ID, "help")).message["embeds"]
    assert f"</account break:{id_of(wire, 'account')}>" in embed["description"]
    assert f"</mod reset-all:{id_of(wire, 'mod')}>" in embed["fields"][0]["value"]
    assert "`/" not in str(embed)
    assert f"</blackjack:{id_of(wire, 'blackjack')}>" in (await wire.slash(ADA, "hit")).message["content"]


async def test_a_process_that_does_not_register_reads_the_ids_and_waits_for_missing_ones(wire, monkeypatch):
    bot, standin = wire.bot, wire.discord
    monkeypatch.setattr(type(bot.servers.runtime.shards), "leads", False)
    bot.context.command_ids = NO_COMMAND_IDS
    registered, standin.commands = standin.commands, []
    assert not await register_commands(bot.tree, bot.context)
    standin.commands = registered
    assert await register_commands(bot.tree, bot.context)
    assert (bot.context.command_ids.link("`/daily`"), standin.counts["sync"]) == (f"</daily:{id_of(wire, 'daily')}>", 0)


async def test_no_link_and_no_emoji_currency_is_put_where_it_would_show_as_code(wire, stack, clock):
    await wire.slash(MODERATOR_ID, "mod settings", setting="currency", value="<:gem:123456789012345678>")
    stack("T 7 T T")
    await wire.deal()
    commands = ["hint", "stand", "help", "rules", "strategy", "verify", "stats", "history", "leaderboard", "daily"]
    for command in commands:
        message = (await wire.slash(ADA, command)).message
        plain = [*message.buttons]
        for embed in message["embeds"]:
            plain += [embed.get("title"), embed.get("footer"), *[field["name"] for field in embed.get("fields", ())]]
        assert not re.search("</|<:gem", str(plain)), command
    assert "</" not in str(wire.discord.commands)
