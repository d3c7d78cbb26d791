"""A player's own daily limits, with how much of each is used."""

from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.style import embed_of
from blackjack.wallets.own_limits import Cap, OwnLimits


def limits_screen(words: Words, limits: OwnLimits, returned: int = 0) -> Payload:
    lost = max(-limits.net_today, 0)
    lines = [
        *_cap_lines(words, "loss", limits.loss, limits.now),
        words.say("limits.loss.today" if lost else "limits.loss.nothing_today", amount=lost),
        "",
        *_cap_lines(words, "hands", limits.hands, limits.now),
        words.say("limits.hands.today", count=limits.rounds_today),
        "",
    ]
    if returned:
        lines += [words.say("limits.returned", amount=returned), ""]
    lines.append(words.say("limits.about", at=limits.day_ends_at))
    return {"embed": embed_of(words.say("limits.title"), lines)}


def _cap_lines(words: Words, name: str, cap: Cap, now: float) -> list[str]:
    limit = cap.in_force(now)
    lines = [words.say(f"limits.{name}.at_most" if limit else f"limits.{name}.none", count=limit)]
    if cap.is_loosening(now):
        key = f"limits.{name}.rises" if cap.chosen else "limits.ends"
        lines.append(words.say(key, count=cap.chosen, at=cap.old_until))
    return lines
