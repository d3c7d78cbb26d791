"""A player's record, with their skill and luck in plain words. It names them, so it reads the same when shared."""

import discord

from blackjack.core.feats import Feat
from blackjack.engine.rules import CREDIT
from blackjack.learning.skill import expected_winnings, percent_best, skill_of
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.ui.screens.feats import feat_name
from blackjack.ui.screens.style import GREEN, attachment, row
from storage.rows import Account

_FEWEST_HANDS = 20
"""It takes this many to call anyone lucky or unlucky."""


def statistics_screen(words: Words, name: str, account: Account, chart: bytes | None, may_share: bool) -> Payload:
    heading = words.say("stats.heading", name=name, balance=account.worth)
    record = _record(words, account) if account.hands else [words.say("stats.no_hands")]
    if account.tournament_hands:
        record.append(words.say("stats.tournaments", won=account.tournaments_won, count=account.tournament_hands))
    embed = discord.Embed(description="\n".join([heading, *record]), colour=GREEN)
    if account.hands:
        for verdict, figures in (_skill(words, account), _luck(words, account)):
            embed.add_field(name=verdict, value=figures, inline=False)
    if feats := Feat(account.feats):
        names = [feat_name(words, feat) for feat in feats]
        embed.add_field(
            name=words.say("stats.feats", earned=len(feats), count=len(Feat)), value=row(*names), inline=False
        )
    files = [attachment("balance.png", chart, words.say("stats.chart"))] if chart else []
    if files:
        embed.set_image(url=files[0].uri)
    buttons = [Button("feats", f"feats:{account.user_id}")]
    if may_share:
        buttons.append(Button("share", "share"))
    return {"embed": embed, "files": files, "view": button_controls(words, buttons)}


def has_record(account: Account) -> bool:
    return bool(account.hands or account.tournament_hands or account.feats)


def _record(words: Words, account: Account) -> list[str]:
    if account.net:
        net = words.say("stats.up" if account.net > 0 else "stats.down", amount=abs(account.net))
    else:
        net = words.say("stats.level")
    losses = account.hands - account.wins - account.pushes
    return [
        net,
        row(words.say("stats.hands", count=account.hands), words.say("stats.naturals", count=account.naturals)),
        words.say("stats.results", wins=account.wins, pushes=account.pushes, losses=losses),
    ]


def _skill(words: Words, account: Account) -> tuple[str, str]:
    """A verdict, and the figures behind it."""
    verdict = words.say(f"stats.skill.{skill_of(account)}")
    if not account.decisions:
        return verdict, words.say("stats.no_decisions")
    best, percent = account.best_moves, percent_best(account)
    return verdict, words.say("stats.best_moves", best=best, count=account.decisions, percent=percent)


def _luck(words: Words, account: Account) -> tuple[str, str]:
    """Likewise. It is in whole credits, since it is measured against an average."""
    luck = round((account.net - expected_winnings(account)) / CREDIT) * CREDIT
    kind = "good" if luck > 0 else "bad"
    if not luck:
        kind = "average"
    verdict = kind if account.hands >= _FEWEST_HANDS else "unknown"
    return words.say(f"stats.luck.{verdict}"), words.say(f"stats.cards_gave.{kind}", amount=abs(luck))
