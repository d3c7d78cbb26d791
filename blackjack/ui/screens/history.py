"""The past: a wallet's entries, one round in full, and a round's proof."""

from blackjack.core.member import Member
from blackjack.engine.proof import Proof, write_proof
from blackjack.reports.history import HistoryPage, Line
from blackjack.tables.phases import Phase
from blackjack.tables.stored import RecordedMove, RoundRecord
from blackjack.tables.view import RoundView, SeatView
from blackjack.text.names import literal
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import pager
from blackjack.ui.screens.hands import round_lines
from blackjack.ui.screens.player_names import player_name
from blackjack.ui.screens.rules import rules_summary
from blackjack.ui.screens.style import Look, attachment, bold, embed_of, fit, row

_MOVES_IN_EMBED_LENGTH = 1500
"""What is left of a message's 6,000 characters beside the largest round."""


def history_screen(look: Look, page: HistoryPage, owner: Member, reader_id: int) -> Payload:
    def describe(look: Look) -> list[str]:
        whose = [bold(literal(owner.name))] if look.with_names and owner.user_id != reader_id else []
        lines = [text for line in page.lines for text in _entry_lines(look, line)]
        return whose + (lines or [look.words.say("history.empty")])

    words = look.words
    embed = embed_of(words.say("history.title"), [fit(describe, look)])
    embed.set_footer(text=words.say("board.page", page=page.number))
    return {"embed": embed, "view": pager(words, f"history:{owner.user_id}", page.number, page.has_more)}


def round_screen(look: Look, record: RoundRecord, round_: RoundView) -> Payload:
    """Its moves follow in a second embed, or in a file if they are too many."""

    def describe(look: Look) -> list[str]:
        return [look.words.say("round.dealt", at=record.at), *round_lines(look, round_, Phase.RESULTS)]

    words = look.words
    cards = embed_of(words.say("round.title", number=record.number), [fit(describe, look)])
    cards.set_footer(text=rules_summary(words, round_.rules))
    moves = "\n".join([_move_line(look, round_.seats[recorded.seat], recorded) for recorded in record.moves])
    if len(moves) > _MOVES_IN_EMBED_LENGTH:
        return {"embeds": [cards], "file": attachment(f"round-{record.number}-moves.md", moves.encode())}
    return {"embeds": [cards, embed_of(words.say("round.moves"), [moves])] if moves else [cards]}


def proof_screen(words: Words, proof: Proof) -> Payload:
    body = words.say("verify.body", commitment=proof.commitment, seed=proof.seed, public=proof.public)
    embed = embed_of(words.say("verify.title", number=proof.round), [body])
    return {"embed": embed, "file": attachment(f"round-{proof.round}.json", write_proof(proof))}


def _entry_lines(look: Look, line: Line) -> list[str]:
    words, entry = look.words, line.entry
    reason = words.say(f"reason.{entry.reason}")
    if entry.round:
        reason = row(reason, words.say("history.round", number=entry.round))
    lines = [row(bold(reason), words.say("history.change", amount=entry.amount, balance=entry.balance, at=entry.at))]
    if line.dealer:
        hands = row(*[look.show_cards(hand.cards) for hand in line.hands])
        lines.append(words.say("history.cards", hands=hands, dealer=look.show_cards(line.dealer)))
    return lines


def _move_line(look: Look, player: SeatView, recorded: RecordedMove) -> str:
    return look.words.say(
        "round.timed_out" if recorded.timed_out else "round.move",
        seconds=recorded.after_seconds,
        name=bold(player_name(look, player.name, player.number)),
        move=look.words.say(f"move.{recorded.move}"),
    )
