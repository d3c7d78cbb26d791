import pytest

from tests.support.payloads import MODERATOR_ID


@pytest.mark.parametrize("command", ["mod log", "leaderboard"])
async def test_previous_leads_from_past_the_end_to_the_first_page(wire, command):
    empty = (await wire.slash(MODERATOR_ID, command, page=9)).message
    assert empty.buttons["Previous"].endswith(":1")
