import os
import re
import time

import pytest

from blackjack.tables.live.clicks import CLICK_GAP_SECONDS
from tests.support.browser import CHROMIUM, demo


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium or Chrome on the PATH")
def test_friends_play_in_a_browser_and_their_credits_outlast_a_restart(tmp_path):
    """With BLACKJACK_SCREENSHOT set to a path, this also takes the README's picture."""
    (tmp_path / "config.toml").write_text("[table]\nbetting_seconds = 12\nturn_seconds = 60\n")
    players = {"Ada": "25", "Bo": "10", "Cy": "50"}
    with demo(tmp_path, width=760, scale=2) as visitor:
        for name, bet in players.items():
            visitor.become(name)
            visitor.slash("table", bet=bet)
        deadline, picture = time.monotonic() + 120, os.environ.get("BLACKJACK_SCREENSHOT")
        while "Balance" not in (shown := visitor.table.inner_text()):
            assert time.monotonic() < deadline
            awaited = re.search(r"Waiting for (\w+)", shown)
            if not awaited or awaited[1] not in players:
                time.sleep(0.2)
                continue
            visitor.become(awaited[1])
            if picture and awaited[1] != "Ada" and visitor.can_press("Stand"):
                visitor.screenshot(picture, width=540)
                picture = None
            total = int(re.search(rf"{awaited[1]} · (?:soft )?(\d*)", shown)[1] or 21)
            visitor.press("No insurance" if "Insurance?" in shown else "Hit" if total < 17 else "Stand")
            time.sleep(CLICK_GAP_SECONDS)
        balances = dict(re.findall(r"(Ada|Bo|Cy) · .*?Balance ([\d,.]+)", shown, re.S))
        assert visitor.table.locator(".embed-description img").count() >= 6
        board = visitor.slash("leaderboard").inner_text()
        assert all(f"{name} · {balance}" in board for name, balance in balances.items())
        visitor.become("Moderator")
        assert f"{balances['Bo']} → 1,000" in visitor.slash("mod reset", member="Bo").inner_text()
    with demo(tmp_path) as visitor:
        for name, balance in (balances | {"Bo": "1,000"}).items():
            visitor.become(name)
            assert f"{balance} credits" in visitor.slash("balance").inner_text()
