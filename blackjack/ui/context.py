"""What every request can reach."""

import discord

from blackjack.learning.strategy import StrategyCharts
from blackjack.lifecycle.servers import Servers
from blackjack.ui.card_emoji import CardEmoji
from blackjack.ui.confirmations import Confirmations
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.exports import Exports


class Context:
    """The parts of the interface that there is one of in a process. It only holds them."""

    def __init__(self, client: discord.Client, servers: Servers) -> None:
        runtime = servers.runtime
        self.servers = servers
        self.outbox = Outbox(client, runtime.clock, runtime.shards)
        self.emoji = CardEmoji()
        self.confirmations = Confirmations(runtime.clock)
        self.exports = Exports()
        self.charts = StrategyCharts(runtime)
