"""The past: a wallet's history, and one round in full."""

from blackjack.core.member import Member
from blackjack.reports.history import Change, HistoryPage, Line
from blackjack.tables.phases import Phase
from blackjack.tables.stored import RecordedMove, RoundRecord
from blackjack.tables.view import RoundView, SeatView
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens import marks
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.ui.screens.hands import round_lines
from blackjack.ui.screens.player_names import player_name
from blackjack.ui.screens.rules import rules_summary
from blackjack.ui.screens.style import Look, attachment, bold, embed_of, fit, row
from blackjack.wallets.reasons import EntryReason

_MOVES_IN_EMBED_LENGTH = 1500
"""What is left of a message's 6,000 characters beside the largest round."""
_SITTING_SECONDS = 15 * 60
"""Changes this close to a time that is shown go under it."""


def history_screen(look: Look, page: HistoryPage, owner: Member, reader_id: int) -> Payload:
    def describe(look: Look) -> list[str]:
        is_named = look.with_names and owner.user_id != reader_id
        whose = [look.words.say("history.title_of", name=owner.name)] if is_named else []
        return whose + _page_lines(look, page)

    words = look.words
    embed = embed_of(words.say("history.title"), [fit(describe, look)])
    if page.pages > 1 and page.changes:
        embed.set_footer(text=words.say("history.page", page=page.number, pages=page.pages))
    return {"embed": embed, "view": button_controls(words, _page_buttons(page, owner))}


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


def _page_buttons(page: HistoryPage, owner: Member) -> list[Button]:
    """From past the end, the way back leads to the last page."""
    newer, older = min(page.number - 1, page.pages), page.number + 1
    if newer < 1 and older > page.pages:
        return []
    return [
        Button("previous", f"history:{owner.user_id}:{newer}", enabled=newer >= 1),
        Button("next", f"history:{owner.user_id}:{older}", enabled=older <= page.pages),
    ]


def _page_lines(look: Look, page: HistoryPage) -> list[str]:
    words = look.words
    if not page.changes:
        return [words.say("history.past_end", count=page.pages) if page.pages else words.say("history.empty")]
    lines = [words.say("history.open_stake", held=page.held)] if page.held and page.number == 1 else []
    time_shown = None
    for change in page.changes:
        at = change.line.entry.at
        if time_shown is None or abs(time_shown - at) > _SITTING_SECONDS:
            time_shown = at
            lines.append(words.say("history.time", at=at))
        lines.append(" ".join(_cells(look, change)))
    return [*lines, words.say("history.legend")]


def _cells(look: Look, change: Change) -> list[str]:
    words, line, entry = look.words, change.line, change.line.entry
    number = [words.say("history.round", number=entry.round)] if entry.round else []
    balance = words.say("history.balance", balance=change.worth)
    reason = words.say(f"reason.{entry.reason}")
    if entry.reason == EntryReason.PAYOUT:
        return [*number, _mark(line, line.net), *_cards(look, line), _result(words, line), balance]
    if entry.reason == EntryReason.TOURNAMENT_HAND:
        if line.record is None:
            return [*number, reason]
        chips = line.record.nets[line.seat]
        return [*number, _mark(line, chips), *_cards(look, line), words.say("history.chips", net=chips)]
    if entry.reason == EntryReason.REFUND and not line.net:
        return [*number, words.say("history.returned", amount=entry.amount), balance]
    return [reason, bold(words.signed(line.net)), balance]


def _mark(line: Line, net: int) -> str:
    hands = line.hands
    if net > 0 and hands and hands[0].natural:
        return marks.NATURAL
    if net < 0 and hands and all(hand.bust for hand in hands):
        return marks.BUST
    if hands and hands[0].surrendered:
        return marks.SURRENDERED
    return marks.of_net(net)


def _cards(look: Look, line: Line) -> list[str]:
    """The player's own, as a phone's line has no room for the dealer's. A round that is no longer stored has none."""
    return [row(*[look.show_cards(hand.cards) for hand in line.hands])] if line.hands else []


def _result(words: Words, line: Line) -> str:
    if line.net:
        return words.say("history.won" if line.net > 0 else "history.lost", amount=abs(line.net))
    is_one_stake = len(line.hands) == 1 and line.entry.amount == line.hands[0].bet
    return words.say("history.push" if is_one_stake else "history.even")


def _move_line(look: Look, player: SeatView, recorded: RecordedMove) -> str:
    return look.words.say(
        "round.timed_out" if recorded.timed_out else "round.move",
        seconds=recorded.after_seconds,
        name=bold(player_name(look, player.name, player.number)),
        move=look.words.say(f"move.{recorded.move}"),
    )
