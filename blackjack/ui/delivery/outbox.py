"""What all of a process's requests to Discord share."""

from collections.abc import Awaitable, Callable

import discord

from blackjack.core.clock import Clock
from blackjack.ui.delivery.deadlines import Deadlines
from blackjack.ui.delivery.failures import Failures
from blackjack.ui.delivery.load import Load
from blackjack.ui.delivery.pacing import Pacer
from blackjack.ui.delivery.posts import ChannelPosts
from storage.backends.base import Shards


class Outbox:
    """The client, with the limits and counts that hold across every message that it sends."""

    def __init__(self, client: discord.Client, clock: Clock, shards: Shards) -> None:
        self.client = client
        self.clock = clock
        self.load = Load()
        self.deadlines = Deadlines(clock)
        self.failures = Failures()
        self.pacer = Pacer(clock, shards)
        self.posts = ChannelPosts(client, clock, self.pacer, self.failures)

    def attempt_in_background(self, make_request: Callable[[], Awaitable[object]], doing: str) -> None:
        self.clock.spawn(self.failures.attempt(make_request, doing))
