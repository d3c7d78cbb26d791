"""What every request can reach."""

import discord

from blackjack.core.server import Server
from blackjack.learning.challenge import Challenges
from blackjack.learning.strategy import StrategyCharts
from blackjack.lifecycle.servers import Servers
from blackjack.text.words import DEFAULT_LANGUAGE, NO_COMMAND_IDS, Words, words_in
from blackjack.ui.card_emoji import CardEmoji
from blackjack.ui.confirmations import Confirmations
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.exports import Exports
from blackjack.ui.shares import Shares


class Context:
    """The parts of the interface that there is one of in a process."""

    def __init__(self, client: discord.Client, servers: Servers) -> None:
        runtime = servers.runtime
        self.servers = servers
        self.outbox = Outbox(client, runtime.clock, runtime.shards)
        self.emoji = CardEmoji()
        self.confirmations = Confirmations(runtime.clock)
        self.exports = Exports()
        self.shares = Shares()
        self.charts = StrategyCharts(runtime)
        self.challenges = Challenges()
        self.command_ids = NO_COMMAND_IDS
        """It is replaced once Discord has told them."""

    def words_for(self, server: Server) -> Words:
        return words_in(DEFAULT_LANGUAGE, server.settings.economy.currency, self.command_ids)
