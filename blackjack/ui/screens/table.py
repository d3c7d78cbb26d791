"""A table as one embed, which always fits Discord's limits: the round, and under it what comes next."""

import discord

from blackjack.tables.view import RoundView, SoloView, TableView, TournamentView
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.hands import round_lines
from blackjack.ui.screens.prompts import prompt_lines
from blackjack.ui.screens.rules import rules_summary
from blackjack.ui.screens.style import GOLD, GREEN, GREY, RED, Look, fit, row

_SEAL_DIGITS = 32


def table_embed(view: TableView, look: Look, with_prompts: bool = True) -> discord.Embed:
    """Without prompts, it says nothing of what comes next, as suits a message that is left behind."""

    def describe(look: Look) -> list[str]:
        currency = view.settings.economy.currency if look.with_names else ""
        cards = round_lines(look, view.round, view.phase, currency) if view.round else []
        below = prompt_lines(view, look, currency) if with_prompts else []
        return [*cards, "", *below] if cards and below else cards + below

    embed = discord.Embed(title=_title(view, look.words), description=fit(describe, look), colour=_colour(view))
    return embed.set_footer(text=_footer(view, look.words))


def own_hand(view: TableView, look: Look) -> Payload:
    """The private answer to a move by command, from a view of that one seat."""
    return {"embed": table_embed(view, look, with_prompts=False).remove_footer()}


def _title(view: TableView, words: Words) -> str:
    if not isinstance(view.occupants, TournamentView):
        return words.say("table.title")
    if view.round is None:
        return words.say("tournament.title")
    return words.say("tournament.title_hand", hand=view.occupants.hand_number, hands=view.occupants.hands)


def _colour(view: TableView) -> int:
    """A solo table's results are coloured by how they went."""
    payout = view.round.seats[0].payout if view.round and isinstance(view.occupants, SoloView) else None
    if payout is None:
        return GREEN
    if payout.net == 0:
        return GREY
    return GOLD if payout.net > 0 else RED


def _footer(view: TableView, words: Words) -> str:
    lines = [_round_footer(view.round, words) if view.round else rules_summary(words, view.settings.rules)]
    if isinstance(view.occupants, SoloView) and view.occupants.first_seal:
        lines.append(words.say("table.footer_seal", seal=view.occupants.first_seal[:_SEAL_DIGITS]))
    if view.next_seal:
        lines.append(words.say("table.footer_next_seal", seal=view.next_seal[:_SEAL_DIGITS]))
    return "\n".join(lines)


def _round_footer(round_: RoundView, words: Words) -> str:
    cells = [words.say("table.footer_round", number=round_.number), rules_summary(words, round_.rules)]
    if round_.cards_left:
        cells.append(words.say("table.footer_left", count=round_.cards_left))
    elif not round_.rules.shuffle_every_round:
        cells.append(words.say("table.footer_shuffled"))
    return row(*cells)
