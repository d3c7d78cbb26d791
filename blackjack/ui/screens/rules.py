"""The house rules: in full for `/rules`, and in one row for a footer."""

from functools import lru_cache

from blackjack.core.settings import Settings
from blackjack.engine.rules import Rules
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.style import embed_of, row


@lru_cache(maxsize=256)
def rules_summary(words: Words, rules: Rules) -> str:
    return row(words.say("rule.pays", pays=rules.blackjack_pays), dealer_summary(words, rules))


def dealer_summary(words: Words, rules: Rules) -> str:
    """The rules that change a best move, and that no button shows."""
    return row(
        words.say("rule.hits_soft_17" if rules.hit_soft_17 else "rule.stands_on_17"),
        words.say("rule.one_deck" if rules.decks == 1 else "rule.decks", count=rules.decks),
    )


def rules_screen(words: Words, settings: Settings, player_ev: float | None) -> Payload:
    rules, table = settings.rules, settings.table
    limits = table.limits
    payouts = [words.say("rules.pays", pays=rules.blackjack_pays), edge_line(words, player_ev)]
    dealer = [
        words.say("rules.dealer_hits" if rules.hit_soft_17 else "rules.dealer_stands"),
        words.say("rules.shuffled" if rules.shuffle_every_round else "rules.lasting", count=rules.decks),
    ]
    moves = [
        words.say(_doubling_key(rules), totals=rules.double_on),
        words.say(_splitting_key(rules), hands=rules.max_hands),
        words.say("rules.surrender" if rules.surrender else "rules.no_surrender"),
        words.say("rules.insurance" if rules.insurance else "rules.no_insurance"),
    ]
    seating = [
        words.say("rules.limits", lowest=limits.lowest, highest=limits.highest),
        words.say(f"rules.{table.turns}", count=table.seats),
        words.say("rules.timers", shared=table.turn_seconds, solo=table.solo_turn_seconds),
    ]
    embed = embed_of(words.say("rules.title"), payouts)
    for part, lines in {"dealer": dealer, "moves": moves, "table": seating}.items():
        embed.add_field(name=words.say(f"rules.part.{part}"), value="\n".join(lines), inline=False)
    return {"embed": embed}


def edge_line(words: Words, player_ev: float | None) -> str:
    if player_ev is None:
        return words.say("rules.edge_unknown")
    return words.say("rules.player_edge" if player_ev > 0 else "rules.house_edge", edge=abs(player_ev))


def _doubling_key(rules: Rules) -> str:
    if rules.double_on == "any":
        return "rules.double_any_after_split" if rules.double_after_split else "rules.double_any"
    return "rules.double_totals_after_split" if rules.double_after_split else "rules.double_totals"


def _splitting_key(rules: Rules) -> str:
    if rules.max_hands == 1:
        return "rules.no_split"
    return "rules.resplit" if rules.resplit_aces else "rules.split"
