"""A drill and its verdict. Their buttons carry all that the next step needs."""

from typing import NamedTuple

import discord

from blackjack.engine.cards import ACE
from blackjack.learning.practice import Drill, Focus, Topic, Verdict
from blackjack.odds.situations import Situation
from blackjack.odds.spots import INSURANCE, HandKind, Spot
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.ui.screens.quiz import question_buttons, question_embed, verdict_buttons, verdict_embed
from blackjack.ui.screens.rules import dealer_summary
from blackjack.ui.screens.style import Look, row


class Session(NamedTuple):
    """What one message practises, and its score so far."""

    focus: Focus
    right: int = 0
    answered: int = 0

    @classmethod
    def read(cls, text: str) -> "Session":
        focus, right, answered = text.split(",")
        return cls(Spot.from_key(focus) if "-" in focus else Topic(focus), int(right), int(answered))

    def __str__(self) -> str:
        return f"{self.focus.key if isinstance(self.focus, Spot) else self.focus},{self.right},{self.answered}"

    def after(self, verdict: Verdict) -> "Session":
        return Session(self.focus, self.right + verdict.is_right, self.answered + 1)


def practice_button(focus: Focus, row: int = 0) -> Button:
    """It starts a session in a message of its own."""
    total = focus.total if isinstance(focus, Spot) else 0
    return Button(f"practise.{_name_of(focus)}", f"practise:{Session(focus)}", row=row, amount=total)


def drill_screen(look: Look, session: Session, drill: Drill) -> Payload:
    words, situation, focus = look.words, drill.situation, session.focus
    # Insurance gives way to other hands if the rules have dropped it.
    has_given_way = focus == INSURANCE and not situation.is_insurance
    shown = Topic.WEAK if has_given_way else focus
    title = words.say(f"practice.title.{_name_of(shown)}", total=situation.spot.total)
    notes = [words.say("practice.weak_spot")] if drill.owed else []
    if drill.focus_is_learnt:
        notes.append(words.say("practice.hand_learnt"))
    embed = question_embed(look, title, situation, notes)
    cards = bytes([*situation.cards, situation.upcard]).hex()
    return _screen(
        words, session, situation, embed, question_buttons(situation, f"drill:{session}:{cards}:{drill.owed}")
    )


def drill_verdict_screen(look: Look, session: Session, verdict: Verdict, owed_before: int, owed: int) -> Payload:
    words, situation = look.words, verdict.advice.situation
    notes = []
    if owed:
        notes.append(words.say("practice.comes_back", count=owed))
    elif owed_before:
        notes.append(words.say("practice.mended"))
    buttons = verdict_buttons(verdict, f"next_drill:{session}:{situation.spot.key}")
    return _screen(words, session, situation, verdict_embed(look, verdict, notes), buttons)


def _screen(
    words: Words, session: Session, situation: Situation, embed: discord.Embed, buttons: list[Button]
) -> Payload:
    score = words.say("practice.score", right=session.right, answered=session.answered)
    footer = row(score if session.answered else words.say("quiz.no_stake"), dealer_summary(words, situation.rules))
    return {"embed": embed.set_footer(text=footer), "view": button_controls(words, buttons)}


def _name_of(focus: Focus) -> str:
    if isinstance(focus, Topic):
        return focus.value
    return "aces" if focus.hand == (HandKind.PAIR, ACE) else f"of_{focus.kind}"
