"""A tournament between its hands: the lobby, the standings and the winners."""

from blackjack.tables.stored import Stage
from blackjack.tables.view import EntrantView, TableView, TournamentStatus, TournamentView
from blackjack.text.words import Words
from blackjack.ui.screens.hands import player_name
from blackjack.ui.screens.style import Look, row


def tournament_lines(view: TableView, tournament: TournamentView, look: Look, currency: str) -> list[str]:
    words, status = look.words, tournament.status
    assert status
    if status.stage is Stage.CANCELLED:
        return [words.say("tournament.cancelled")]
    names = [player_name(look, entrant.name, number) for number, entrant in enumerate(status.entrants, 1)]
    if status.stage is Stage.LOBBY:
        terms = words.say(
            "tournament.terms",
            buy_in=tournament.buy_in,
            hands=tournament.hands,
            chips=tournament.starting_chips,
            pot=status.pot,
            currency=currency,
        )
        entrants = words.say("tournament.entrants", names=names)
        return [
            terms,
            "",
            entrants,
            _capacity(view, tournament, words),
            words.say("tournament.starts", at=view.deal_at),
        ]
    by_chips = sorted(zip(names, status.entrants, strict=True), key=lambda named: -named[1].chips)
    return [
        words.say("tournament.standings", pot=status.pot, currency=currency),
        *[_standing(words, status, name, entrant) for name, entrant in by_chips],
        _what_follows(view, tournament, words),
    ]


def _capacity(view: TableView, tournament: TournamentView, words: Words) -> str:
    if tournament.most_entrants < view.settings.table.seats:
        return words.say("tournament.places_capped", places=tournament.most_entrants)
    return words.say("tournament.places", places=view.settings.table.seats)


def _standing(words: Words, status: TournamentStatus, name: str, entrant: EntrantView) -> str:
    rank = 1 + len([other for other in status.entrants if other.chips > entrant.chips])
    cells = [f"`{rank}.` {name}", words.say("tournament.chips", chips=entrant.chips)]
    if status.stage is Stage.FINISHED:
        if rank == 1:
            cells.append(words.say("tournament.prize", prize=entrant.prize))
    elif entrant.has_bet:
        cells.append(words.say("tournament.ready"))
    elif not entrant.can_bet:
        cells.append(words.say("tournament.out"))
    return row(*cells)


def _what_follows(view: TableView, tournament: TournamentView, words: Words) -> str:
    if view.deal_at is None:
        return words.say("tournament.finished")
    key = "tournament.betting" if tournament.hand_number else "tournament.first_betting"
    return words.say(key, at=view.deal_at, lowest=view.limits.lowest)
