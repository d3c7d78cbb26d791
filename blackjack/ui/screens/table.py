"""A table as one embed, which always fits Discord's limits: the cards, under them what comes next, and one footer."""

from functools import partial

import discord

from blackjack.tables.phases import Phase
from blackjack.tables.stored import Stage
from blackjack.tables.view import Departure, RoundView, SharedView, SoloView, TableView, TournamentView
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.hands import round_lines
from blackjack.ui.screens.headlines import headline, result_colour
from blackjack.ui.screens.prompts import solo_lines
from blackjack.ui.screens.shared_table import shared_lines
from blackjack.ui.screens.style import GOLD, GREEN, GREY, Look, embed_of, fit, row
from blackjack.ui.screens.tournament import tournament_lines

_SEAL_DIGITS = 32


def table_embed(view: TableView, look: Look) -> discord.Embed:
    title, colour = _title_and_colour(view, look.words)
    embed = discord.Embed(title=title, description=fit(partial(_lines, view), look), colour=colour)
    return embed.set_footer(text=_footer(view, look.words))


def own_hand(look: Look, round_: RoundView, phase: Phase) -> Payload:
    """The private answer to a move by command, from a view of that one seat."""
    description = fit(lambda look: round_lines(look, round_, phase), look)
    if phase is not Phase.RESULTS:
        return {"embed": discord.Embed(description=description, colour=GREEN)}
    return {"embed": embed_of(headline(look.words, round_), [description], result_colour(round_))}


def pointer(words: Words, sentence: str, link: str) -> Payload:
    """The private answer to someone who asks for a table that is still in view."""
    return {"content": f"{sentence} {words.say('table.link', link=link)}"}


def departure_text(words: Words, departure: Departure) -> str:
    sentences = [words.say("table.left")]
    if departure.has_hand:
        sentences.append(words.say("table.left_standing"))
    if departure.returned:
        sentences.append(
            words.say(
                "table.left_next_returned" if departure.has_hand else "table.left_returned", amount=departure.returned
            )
        )
    return " ".join(sentences)


def _lines(view: TableView, look: Look) -> list[str]:
    match view.occupants:
        case SoloView() if view.round and view.is_open:
            return solo_lines(view.round, view.phase, view.occupants, look)
        case SharedView():
            return shared_lines(view, view.occupants, look)
        case TournamentView():
            return tournament_lines(view, view.occupants, look)
    return [look.words.say("table.closed")]


def _title_and_colour(view: TableView, words: Words) -> tuple[str | None, int]:
    """While cards are out there is no title, which leaves the room to them."""
    if view.round and view.phase is Phase.RESULTS:
        return headline(words, view.round), result_colour(view.round)
    if view.round:
        return None, GREEN
    if isinstance(view.occupants, TournamentView) and view.occupants.status:
        stage = view.occupants.status.stage
        return words.say(f"tournament.title.{stage}"), GOLD if stage is Stage.FINISHED else GREEN
    return (words.say("table.taking_bets"), GREEN) if view.is_open else (None, GREY)


def _footer(view: TableView, words: Words) -> str | None:
    """The next seal shows where a bet is invited."""
    round_ = view.round
    if round_ is None or view.phase is Phase.RESULTS:
        return view.next_seal and words.say("table.footer_seal", seal=view.next_seal[:_SEAL_DIGITS])
    if isinstance(view.occupants, TournamentView):
        cells = [words.say("tournament.footer", hand=view.occupants.hand_number, hands=view.occupants.hands)]
    else:
        cells = [words.say("table.footer_round", number=round_.number)]
    key = "table.footer_answer" if view.phase is Phase.INSURANCE else "table.footer_turn"
    return row(*cells, words.say(key, seconds=view.turn_seconds))
