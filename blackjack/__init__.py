"""A blackjack bot for Discord."""
