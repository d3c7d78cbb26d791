import re

from tests.support.wire import ADA, BO


def title(message):
    return message["embeds"][0]["title"]


async def finish(wire, message):
    while "Share" not in message.buttons:
        await wire.click(ADA, message, "Next" if "Next" in message.buttons else "Stand")


async def test_from_the_first_situation_to_the_board_and_one_shared_row(wire):
    message = (await wire.slash(ADA, "challenge")).message
    assert (message.private, "Hint" in message.buttons) == (True, False)
    assert ("1 of 10" in title(message), "One attempt" in message.text) == (True, True)
    assert message.text == (await wire.slash(BO, "challenge")).message.text
    await wire.click(ADA, message, "Stand")
    assert re.search(r"You kept \*\*\d+\*\* of 100", message.text)
    assert "2 of 10" in title((await wire.slash(ADA, "challenge")).message)

    await finish(wire, message)
    score = re.search(r"challenge: ([\d,]+) of 1,000", title(message))[1]
    board = (await wire.click(ADA, message, "Today's board")).message
    assert (board.private, f"🥇 **{score} player1" in board.text) == (True, True)
    assert f"{score} player1" in (await wire.slash(ADA, "leaderboard", by="challenge")).message.text

    seen = message.snapshot()
    first, second = [await wire.click(ADA, seen, "Share") for _ in range(2)]
    [posted] = first.followups
    assert re.fullmatch(rf"\*\*player1\*\* scored \*\*{score}\*\* of 1,000 in today's .+\n[🟩🟨🟥]{{10}}", posted.text)
    assert (posted.private, second.followups) == (False, [])
    assert "Share" not in (await wire.slash(ADA, "challenge")).message.buttons
