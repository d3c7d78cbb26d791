"""No link in a user's text survives, however it is spelt and wherever it is shown."""

import re
import unicodedata
from urllib.parse import unquote

import pytest

from blackjack.text.names import literal

INVITE = "Discord.gg/abc"


def links_in(shown):
    """Reads more loosely than Discord does: without backslashes, and with every dot and slash in its plain form."""
    plain = unicodedata.normalize("NFKC", unquote(shown.replace("\\", ""))).replace("。", ".")
    return re.findall(r"\w+://|\w+\.[^\W\d]+", plain)


@pytest.mark.parametrize(
    "text",
    [
        INVITE,
        "DISCORD.GG/abc",
        "discordapp.com/invite\\abc",
        "dis\\cord.\\gg/abc",
        "dsc.gg/abc",
        "HTTPS://example.com",
        "http://10.0.0.1",
        "steam://run/1",
        "<https://example.com>",
        "[free](https://example.com)",
        "discord\uff0egg/abc",
        "discord\u3002gg/abc",
        "discord\uff61gg/abc",
        "discord\u2024gg/abc",
        "https\uff1a\uff0f\uff0fexample",
        "discord%2Egg/abc",
        "ada@example.com",
    ],
)
def test_no_spelling_of_a_link_survives(text):
    assert links_in(text)
    assert links_in(literal(text)) == []


@pytest.mark.parametrize("text", ["1.234", "Dr. Who", "100%", "Ada."])
def test_what_cannot_be_a_link_can_still_be_copied(text):
    assert literal(text) == text


async def test_no_screen_shows_a_link_from_a_name_a_reason_a_currency_or_a_typed_value(club, stack):
    spammer = club.member("spammer", nick=INVITE, roles=[club.managers])
    log = club.guild.create_text_channel("log")
    await club.set(log_channel=log.mention, currency=INVITE)
    stack("T 7 T T")
    await club.slash(spammer, "blackjack")
    await club.press(spammer, "Stand")
    screens = [club.words(club.table)]
    for command, options in [
        ("give", {"member": club.ada, "amount": "5"}),
        ("balance", {}),
        ("stats", {}),
        ("rules", {}),
        ("leaderboard", {}),
        ("tournament", {}),
        ("mod adjust", {"member": spammer, "amount": "5", "reason": INVITE}),
        ("mod adjust", {"member": spammer, "amount": "-9k"}),
        ("mod log", {}),
        ("mod undo", {}),
        ("mod round", {"number": 1}),
        ("mod settings", {"setting": "currency"}),
        ("mod settings", {"setting": INVITE}),
        ("mod settings", {"setting": "log_channel", "value": INVITE}),
        ("mod import", {"file": ("a.csv", f"id,balance\n{INVITE},5\n".encode())}),
    ]:
        screens.append(club.words(await club.slash(spammer, command, **options)))
    screens.append(await club.private(club.mod, "mod history", member=spammer))
    await club.clock.advance(1)
    for text in [*screens, club.words(log.last_message)]:
        assert ("gg/" in text, links_in(text)) == (True, []), text
