"""The lines of a channel's table: the round, who is in for the next, and what a press of its button would stake."""

from blackjack.tables.phases import Phase
from blackjack.tables.view import PlayerView, SharedView, TableView
from blackjack.text.words import Words
from blackjack.ui.screens import marks
from blackjack.ui.screens.hands import feat_lines, named_feat_lines, round_lines
from blackjack.ui.screens.headlines import headline
from blackjack.ui.screens.player_names import player_name
from blackjack.ui.screens.prompts import shoe_lines, turn_lines
from blackjack.ui.screens.style import Look, bold, row, subtext

_MOST_LINES = 13
"""With the footer, seven seats then take fourteen. The notes that matter least give way, but never a new feat."""


def shared_lines(view: TableView, shared: SharedView, look: Look) -> list[str]:
    words, round_ = look.words, view.round
    if not view.is_open:
        return [*(round_lines(look, round_, view.phase) if round_ else []), words.say("table.closed")]
    if round_ is None:
        seats = [_seat(shared, name, player, words) for name, player in _named(shared, look)]
        feats = map(subtext, named_feat_lines(look, shared.last_round)) if shared.last_round else ()
        return [*_last_round(shared, words), *feats, *seats, *_next_bets(view, shared, look), _countdown(view, words)]
    cards = round_lines(look, round_, view.phase, has_headline=True)
    next_round = [*_already_in(shared, look), *_next_bets(view, shared, look)]
    notes = [*_unseated(shared, look), *_last_round(shared, words), *shoe_lines(round_, words)]
    if view.phase is Phase.RESULTS:
        asked, title_lines = [*next_round, _countdown(view, words)], 1
    elif view.phase is Phase.INSURANCE:
        asked, title_lines = turn_lines(round_, view.phase, look), 0
    else:
        asked, title_lines = [*turn_lines(round_, view.phase, look), *next_round], 0
    taken = title_lines + 2 + len(round_.seats) + len(feat_lines(look, round_)) + len(asked)
    return [*cards, *asked, *notes[: max(_MOST_LINES - taken, 0)]]


def bet_on_show(view: TableView, look: Look, user_id: int, description: str) -> int | None:
    """The user's next bet, if this text of the table's message shows it. A message can lag behind its table."""
    if not isinstance(view.occupants, SharedView):
        return None
    words, default = look.words, view.limits.default
    name, bet, named = "", default, _named(view.occupants, look)
    for players_name, player in named:
        if player.user_id == user_id:
            name, bet = bold(players_name), player.usual_bet
    for line in description.splitlines():
        if line == words.say("table.next_bet_of_all", bet=default):
            return bet if bet == default else None
        if line.endswith(row("", words.say("table.next_bet_of_others", bet=default))):
            if name and name in line:
                return bet if row(words.say("table.bet_of", name=name, bet=bet), "") in line else None
            return bet if bet == default and not _names_a_stranger(line, named) else None
    return None


def _names_a_stranger(line: str, named: list[tuple[str, PlayerView]]) -> bool:
    """A name that nobody at the table goes by now may have been the user's."""
    for name, _ in named:
        line = line.replace(bold(name), "")
    return "**" in line


def _named(shared: SharedView, look: Look) -> list[tuple[str, PlayerView]]:
    among = tuple([player.name for player in shared.players])
    return [(player_name(look, player.name, number, among), player) for number, player in enumerate(shared.players, 1)]


def _seat(shared: SharedView, name: str, player: PlayerView, words: Words) -> str:
    if player.bet:
        cells = [f"{marks.READY} {words.say('table.is_in', name=name, bet=player.bet)}"]
    elif player.sits_out:
        cells = [f"{marks.TIMED_OUT} {words.say('table.sits_out', name=name)}"]
    else:
        cells = [f"{marks.ACTING} {words.say('table.has_to_bet', name=name)}"]
    last_seats = shared.last_round.seats if shared.last_round else ()
    for seat in last_seats:
        if seat.user_id == player.user_id and seat.payout and not seat.seat.withdrawn:
            cells.append(words.say("table.last_net" if seat.payout.net else "table.last_push", net=seat.payout.net))
    return row(*cells)


def _last_round(shared: SharedView, words: Words) -> list[str]:
    last = shared.last_round
    return [subtext(words.say("table.last_round", headline=headline(words, last)))] if last else []


def _unseated(shared: SharedView, look: Look) -> list[str]:
    names = [player_name(look, name, 0) for name in shared.unseated] if look.with_names else []
    return [subtext(look.words.say("table.unseated", names=names, count=len(names)))] if names else []


def _already_in(shared: SharedView, look: Look) -> list[str]:
    bets = [look.words.say("table.bet_of", name=bold(name), bet=p.bet) for name, p in _named(shared, look) if p.bet]
    return [look.words.say("table.already_in", bets=bets)] if bets else []


def _next_bets(view: TableView, shared: SharedView, look: Look) -> list[str]:
    """It names each player whose next bet is not the default. A full table that has bet has no use for it."""
    words, default = look.words, view.limits.default
    to_bet = [(name, player) for name, player in _named(shared, look) if not player.bet and not player.sits_out]
    if not to_bet and len(shared.players) >= view.settings.table.seats:
        return []
    own = [words.say("table.bet_of", name=bold(name), bet=p.usual_bet) for name, p in to_bet if p.usual_bet != default]
    if not own:
        return [words.say("table.next_bet_of_all", bet=default)]
    return [words.say("table.next_bets", bets=row(*own, words.say("table.next_bet_of_others", bet=default)))]


def _countdown(view: TableView, words: Words) -> str:
    if view.deal_at is None:
        return words.say("table.invitation")
    if view.deal_seconds < view.settings.table.betting_seconds:
        return words.say("table.dealing_soon", seconds=view.deal_seconds)
    return words.say("table.bets_close", seconds=view.deal_seconds, at=view.deal_at)
