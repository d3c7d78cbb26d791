"""The daily challenge: a situation, its verdict, the result, and the row of squares that is shared."""

from discord import ButtonStyle

from blackjack.learning.challenge import CHALLENGE_BET, FULL_POINTS, PERFECT_SCORE, Attempt
from blackjack.learning.practice import Topic, Verdict
from blackjack.odds.puzzles import PUZZLES
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.boards import todays_challenge_button
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.ui.screens.practice import practice_button
from blackjack.ui.screens.quiz import question_buttons, question_embed, verdict_buttons, verdict_embed
from blackjack.ui.screens.rules import dealer_summary
from blackjack.ui.screens.style import GOLD, Look, embed_of, row

_BEST, _CLOSE, _MISSED, _TO_COME = "🟩", "🟨", "🟥", "⬜"
_CLOSE_POINTS = FULL_POINTS // 2


def challenge_screen(look: Look, attempt: Attempt, in_server: bool) -> Payload:
    """Wherever the attempt stands: its next situation, or its result."""
    return _result(look.words, attempt, in_server) if attempt.is_finished else _question(look, attempt)


def challenge_verdict_screen(look: Look, attempt: Attempt, index: int, verdict: Verdict) -> Payload:
    words, points = look.words, attempt.points
    embed = verdict_embed(look, verdict, [words.say("challenge.kept", points=points[index], full=FULL_POINTS)])
    embed.set_footer(text=row(_squares(points), words.say("challenge.points", points=sum(points))))
    return {"embed": embed, "view": button_controls(words, verdict_buttons(verdict, f"challenge:{attempt.day}"))}


def shared_result(words: Words, name: str, attempt: Attempt) -> Payload:
    """It names no card and no move."""
    points = attempt.points
    best = points.count(FULL_POINTS)
    score = words.say(
        "challenge.shared", name=name, points=sum(points), perfect=PERFECT_SCORE, best=best, count=PUZZLES
    )
    return {"content": f"{score}\n{_squares(points)}"}


def _question(look: Look, attempt: Attempt) -> Payload:
    words, index = look.words, len(attempt.moves)
    situation, title = attempt.situations[index], words.say("challenge.title", number=index + 1, count=PUZZLES)
    note = (
        _squares(attempt.points)
        if index
        else words.say("challenge.how", full=FULL_POINTS, bet=CHALLENGE_BET, at=attempt.ends_at)
    )
    embed = question_embed(look, title, situation, [note])
    embed.set_footer(text=row(words.say("quiz.no_stake"), dealer_summary(words, situation.rules)))
    buttons = question_buttons(situation, f"puzzle:{attempt.day}:{index}")
    return {"embed": embed, "view": button_controls(words, buttons)}


def _result(words: Words, attempt: Attempt, in_server: bool) -> Payload:
    points = attempt.points
    lines = [
        _squares(points),
        words.say("challenge.best_moves", best=points.count(FULL_POINTS), count=PUZZLES),
        words.say("challenge.key", best=_BEST, close=_CLOSE, missed=_MISSED),
        words.say("challenge.next", at=attempt.ends_at),
    ]
    embed = embed_of(words.say("challenge.result", points=sum(points), perfect=PERFECT_SCORE), lines, GOLD)
    buttons = [practice_button(Topic.WEAK)]
    if in_server:
        # Share comes last, away from where Next was, so that a double tap posts nothing.
        share = Button("share", f"share_challenge:{attempt.day}", ButtonStyle.primary, not attempt.was_shared)
        buttons = [todays_challenge_button(), *buttons, share]
    return {"embed": embed, "view": button_controls(words, buttons)}


def _squares(points: list[int]) -> str:
    return "".join(map(_square, points)) + _TO_COME * (PUZZLES - len(points))


def _square(points: int) -> str:
    if points == FULL_POINTS:
        return _BEST
    return _CLOSE if points >= _CLOSE_POINTS else _MISSED
