"""The game in one screen. It names only the moves and commands that work where it is asked for."""

from blackjack.core.settings import Settings
from blackjack.engine.rules import CREDIT
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.style import embed_of


def help_screen(words: Words, settings: Settings, in_server: bool, for_moderator: bool) -> Payload:
    lines = [
        words.say("help.goal"),
        "",
        words.say("help.pays", pays=settings.rules.blackjack_pays),
        *_ways_to_play(words, settings, in_server),
        *_moves(words, settings),
        words.say("help.improve"),
        *_other_commands(words, settings, in_server),
    ]
    embed = embed_of(words.say("help.title"), lines).set_footer(text=words.say("help.footer"))
    if for_moderator:
        embed.add_field(name=words.say("help.moderators"), value=words.say("help.moderator_body"))
    return {"embed": embed}


def _ways_to_play(words: Words, settings: Settings, in_server: bool) -> list[str]:
    limits = settings.table.limits
    lines = [words.say("help.play"), words.say("help.solo_private" if settings.table.private_solo else "help.solo")]
    if in_server and settings.table.seats > 1:
        lines += [words.say("help.shared"), words.say("help.tournament")]
    lines.append(words.say("help.limits", lowest=limits.lowest, highest=limits.highest))
    if settings.server.channels:
        lines.append(words.say("help.channels", channel_ids=settings.server.channels))
    return lines


def _moves(words: Words, settings: Settings) -> list[str]:
    rules = settings.rules
    double = words.say("help.double" if rules.double_on == "any" else "help.double_totals", totals=rules.double_on)
    lines = [words.say("help.moves"), words.say("help.hit"), words.say("help.stand"), double]
    if rules.max_hands > 1:
        lines.append(words.say("help.split"))
    if rules.surrender:
        lines.append(words.say("help.surrender"))
    if rules.insurance:
        lines.append(words.say("help.insurance"))
    if settings.table.hints:
        lines.append(words.say("help.hint"))
    return lines


def _other_commands(words: Words, settings: Settings, in_server: bool) -> list[str]:
    economy = settings.economy
    lines = [words.say("help.more")]
    if economy.daily_credits:
        lines.append(words.say("help.daily", amount=economy.daily_credits * CREDIT))
    if in_server and economy.gifts and economy.daily_give_limit:
        lines.append(words.say("help.give"))
    if in_server:
        lines.append(words.say("help.board"))
    return [*lines, *[words.say(key) for key in ("help.record", "help.learn", "help.seal", "help.account")]]
