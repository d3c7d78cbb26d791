"""A situation to answer, and its verdict, as practice and the challenge show them. The buttons keep their places."""

import discord
from discord import ButtonStyle

from blackjack.engine.hands import Move
from blackjack.learning.practice import Verdict
from blackjack.odds.situations import INSURANCE_ANSWERS, Situation
from blackjack.ui.screens.advice import hand_line, move_name, reason, worth_lines
from blackjack.ui.screens.buttons import Button
from blackjack.ui.screens.cards import BACK
from blackjack.ui.screens.feats import own_feat_lines
from blackjack.ui.screens.hands import large_cards, upcard_line
from blackjack.ui.screens.style import GOLD, RED, Look, embed_of
from blackjack.ui.screens.table_buttons import move_buttons


def question_embed(look: Look, title: str, situation: Situation, notes: list[str]) -> discord.Embed:
    words, hand = look.words, situation.hand
    lines = [
        upcard_line(words, situation.upcard),
        large_cards(look, [situation.upcard, BACK]),
        words.say("quiz.you_have_soft" if hand.soft else "quiz.you_have", total=hand.total),
        large_cards(look, hand.cards),
        words.say("table.insurance_offer" if situation.is_insurance else "quiz.question"),
    ]
    return embed_of(title, [*lines, *notes])


def verdict_embed(look: Look, verdict: Verdict, notes: list[str]) -> discord.Embed:
    words, advice = look.words, verdict.advice
    move, best = move_name(words, advice, verdict.move), move_name(words, advice, advice.situation.best)
    title = words.say("quiz.right" if verdict.is_right else "quiz.wrong", move=move, best=best)
    lines = [hand_line(look, advice.situation), reason(words, advice, made=verdict.move)]
    lines += [*notes, *own_feat_lines(words, verdict.feats)]
    embed = embed_of(title, lines, GOLD if verdict.is_right else RED)
    worths = worth_lines(words, advice, is_staked=False)
    return embed.add_field(name=words.say("quiz.worth", bet=advice.bet), value="\n".join(worths))


def question_buttons(situation: Situation, id_prefix: str) -> list[Button]:
    """Next is there already, and off, so that a double tap on it cannot answer the situation that it brings."""
    return [*_moves(situation, id_prefix), Button("next", f"{id_prefix}:next", enabled=False, row=1)]


def verdict_buttons(verdict: Verdict, next_id: str) -> list[Button]:
    situation = verdict.advice.situation
    styles = {verdict.move: ButtonStyle.danger, situation.best: ButtonStyle.success}
    moves = [
        button._replace(style=styles.get(Move(button.word), button.style), enabled=False)
        for button in _moves(situation, "answered")
    ]
    return [*moves, Button("next", next_id, ButtonStyle.primary, row=1)]


def _moves(situation: Situation, id_prefix: str) -> list[Button]:
    if situation.is_insurance:
        return [Button(move, f"{id_prefix}:{move}") for move in INSURANCE_ANSWERS]
    # A table's colours would pass for a verdict here.
    buttons = move_buttons(situation.rules, id_prefix, situation.values)
    return [button._replace(style=ButtonStyle.secondary) for button in buttons]
