"""A player's costliest mistakes, each with a way into practising it."""

import discord

from blackjack.engine.rules import Rules
from blackjack.learning.advice import Advice
from blackjack.learning.practice import Topic
from blackjack.learning.review import RECENT_DAYS, Habit, Review
from blackjack.odds.spots import HandKind, Spot
from blackjack.ui.payload import Payload
from blackjack.ui.screens.advice import hand_line, move_name, reason
from blackjack.ui.screens.buttons import button_controls, page_buttons
from blackjack.ui.screens.practice import practice_button
from blackjack.ui.screens.style import GREY, RED, Look, row, subtext


def review_screen(look: Look, review: Review) -> Payload:
    """Each mistake has an embed of its own, which sets it apart on a phone."""
    words = look.words
    summary = "review.total" if review.mistakes else "review.empty"
    lines = [words.say("review.title"), words.say(summary, count=review.mistakes, cost=review.cost, days=RECENT_DAYS)]
    if review.mistakes:
        is_paged = review.page > 1 or review.has_more
        page = [words.say("board.page", page=review.page)] if is_paged else []
        lines.append(subtext(row(*page, words.say("review.averages"))))
    embeds = [_habit_embed(look, habit, advice, review.rules) for habit, advice in review.habits]
    buttons = [practice_button(spot) for spot in _one_spot_a_hand(review)] or [practice_button(Topic.WEAK)]
    buttons += page_buttons("review", review.page, review.has_more, not review.habits, row=1)
    return {"content": "\n".join(lines), "embeds": embeds, "view": button_controls(words, buttons)}


def _one_spot_a_hand(review: Review) -> list[Spot]:
    """Of two mistakes with the same hand, practice starts with the costlier."""
    spots: dict[tuple[HandKind, int], Spot] = {}
    for habit, _ in review.habits:
        spots.setdefault(habit.situation.spot.hand, habit.situation.spot)
    return list(spots.values())


def _habit_embed(look: Look, habit: Habit, advice: Advice, rules: Rules) -> discord.Embed:
    words, situation = look.words, habit.situation
    made, best = move_name(words, advice, habit.move), move_name(words, advice, situation.best)
    notes = [words.say("review.times", count=habit.times, number=habit.round)]
    if situation.after_split:
        notes.append(words.say("review.after_split"))
    if situation.rules != rules:
        notes.append(words.say("review.other_rules"))
    if habit.is_learnt:
        notes.append(words.say("review.learnt"))
    lines = [
        hand_line(look, situation),
        words.say("review.moves", count=habit.times, made=made, best=best),
        words.say("review.cost", count=habit.times, cost=max(round(habit.cost), 1)),
        reason(words, advice, made=habit.move),
    ]
    embed = discord.Embed(description="\n".join(lines), colour=GREY if habit.is_learnt else RED)
    return embed.set_footer(text=row(*notes))
