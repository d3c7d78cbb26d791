"""A player's own daily limits, with how much of each is used."""

from blackjack.tables.seating.base import TakenBack
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.style import embed_of, row
from blackjack.wallets.own_limits import Cap, OwnLimits


def limits_screen(words: Words, limits: OwnLimits, taken_back: TakenBack | None) -> Payload:
    losses = [*_cap_lines(words, "loss", limits.loss, limits.now), _losses_today(words, limits)]
    hands = _cap_lines(words, "hands", limits.hands, limits.now)
    lines = [*losses, "", *hands, words.say("limits.hands.today", count=limits.rounds_today), ""]
    if taken_back:
        key = "limits.left_tournament" if taken_back.was_buy_in else "limits.returned"
        lines += [words.say(key, amount=taken_back.amount), ""]
    lines.append(words.say("limits.about", at=limits.day_ends_at))
    return {"embed": embed_of(words.say("limits.title"), lines)}


def _losses_today(words: Words, limits: OwnLimits) -> str:
    cells = [words.say("limits.loss.today", net=limits.net_today)]
    if limits.at_stake:
        cells.append(words.say("limits.loss.at_stake", amount=limits.at_stake))
    if (left := limits.left_to_stake) is not None:
        cells.append(words.say("limits.loss.left" if left else "limits.loss.reached", amount=left))
    return row(*cells)


def _cap_lines(words: Words, name: str, cap: Cap, now: float) -> list[str]:
    limit = cap.in_force(now)
    lines = [words.say(f"limits.{name}.at_most" if limit else f"limits.{name}.none", count=limit)]
    if cap.is_loosening(now):
        key = f"limits.{name}.rises" if cap.chosen else "limits.ends"
        lines.append(words.say(key, count=cap.chosen, at=cap.old_until))
    return lines
