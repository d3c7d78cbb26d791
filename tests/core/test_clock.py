"""simcord gives the bot's handlers a time of its own, which the demo's timers do not share."""

import time

from blackjack.core.clock import Clock


def test_waits_do_not_follow_a_replaced_time_monotonic(monkeypatch):
    clock = Clock()
    before = clock.monotonic()
    with monkeypatch.context() as simulated:
        simulated.setattr(time, "monotonic", lambda: before - 1000)
        assert clock.monotonic() >= before
