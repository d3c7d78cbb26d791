"""The lines under a table's cards: who is awaited, who has bet, and what a press of the button would stake."""

from collections import defaultdict

from blackjack.tables.phases import BETWEEN_ROUNDS, Phase
from blackjack.tables.view import PlayerView, SharedView, SoloView, TableView, TournamentView
from blackjack.ui.screens.hands import player_name
from blackjack.ui.screens.style import Look, row
from blackjack.ui.screens.tournament import tournament_lines


def prompt_lines(view: TableView, look: Look, currency: str) -> list[str]:
    words, occupants = look.words, view.occupants
    if view.phase not in BETWEEN_ROUNDS:
        next_round = _next_round(view, occupants, look) if isinstance(occupants, SharedView) else []
        return _awaited(view, look) + next_round
    if isinstance(occupants, TournamentView):
        return tournament_lines(view, occupants, look, currency)
    if isinstance(occupants, SharedView) and view.is_open:
        return _shared_table(view, occupants, look)
    if isinstance(occupants, SoloView) and occupants.player and view.is_open:
        return [words.say("table.next_bet", bet=occupants.player.usual_bet)]
    return [words.say("table.closed")]


def bet_on_show(view: TableView, look: Look, user_id: int, description: str) -> int | None:
    """The user's next bet, if this text of the table's message shows it. A message can lag behind its table."""
    occupants, bet, offer = view.occupants, view.limits.default, _offer_to_others(view, look)
    if isinstance(occupants, SoloView) and occupants.player:
        bet, offer = occupants.player.usual_bet, look.words.say("table.next_bet", bet=occupants.player.usual_bet)
    elif isinstance(occupants, SharedView):
        for name, player in _named(occupants, look):
            if player.user_id == user_id:
                bet, offer = player.usual_bet, look.words.say("table.offer", name=name, bet=player.usual_bet)
    return bet if offer in description else None


def _awaited(view: TableView, look: Look) -> list[str]:
    assert view.round
    by_deadline = defaultdict(list)
    for player in view.round.seats:
        if player.deadline is not None:
            by_deadline[round(player.deadline)].append(player_name(look, player.name, player.number))
    lines = [look.words.say("table.insurance_offer")] if view.phase is Phase.INSURANCE else []
    for at, names in sorted(by_deadline.items()):
        if view.phase is Phase.INSURANCE:
            key = "table.waiting_to_insure"
        else:
            key = "table.waiting_for_some" if len(names) > 1 else "table.waiting_for_one"
        lines.append(look.words.say(key, names=names, at=at))
    return lines


def _shared_table(view: TableView, shared: SharedView, look: Look) -> list[str]:
    words = look.words
    closing = words.say("table.deals", at=view.deal_at) if view.deal_at else words.say("table.invitation")
    if view.phase is Phase.RESULTS:
        return [*_next_round(view, shared, look), closing]
    seats = [
        row(name, words.say("table.in_for", bet=player.bet) if player.bet else words.say("table.not_in"))
        for name, player in _named(shared, look)
    ]
    heading = words.say("table.taking_bets", lowest=view.limits.lowest, highest=view.limits.highest)
    return [heading, *seats, "", _offers(view, shared, look), closing]


def _next_round(view: TableView, shared: SharedView, look: Look) -> list[str]:
    words = look.words
    waiting = [
        words.say("table.offer", name=name, bet=player.bet) for name, player in _named(shared, look) if player.bet
    ]
    lines = [words.say("table.next_round", names=waiting)] if waiting else []
    if view.phase is not Phase.INSURANCE:
        lines.append(_offers(view, shared, look))
    return lines


def _offers(view: TableView, shared: SharedView, look: Look) -> str:
    """What the shared button would stake for each player."""
    offers = [
        look.words.say("table.offer", name=name, bet=player.usual_bet)
        for name, player in _named(shared, look)
        if not player.bet
    ]
    return look.words.say("table.next_bets", offers=[*offers, _offer_to_others(view, look)])


def _offer_to_others(view: TableView, look: Look) -> str:
    return look.words.say("table.offer_to_others", bet=view.limits.default)


def _named(shared: SharedView, look: Look) -> list[tuple[str, PlayerView]]:
    return [(player_name(look, player.name, number), player) for number, player in enumerate(shared.players, 1)]
