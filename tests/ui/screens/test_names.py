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
    assert board.embeds[0].description.splitlines()[0] == f"🥇 **1,100** {shown}"
    assert club.env.http_requests[-1].json["data"]["allowed_mentions"] == {"parse": []}
