"""The lines of a tournament: its lobby, its hands, the bets between them, and the podium."""

from msgspec.structs import replace

from blackjack.tables.stored import Stage
from blackjack.tables.view import EntrantView, TableView, TournamentStatus, TournamentView
from blackjack.text.words import Words
from blackjack.ui.screens import marks
from blackjack.ui.screens.feats import shared_feat_lines
from blackjack.ui.screens.hands import round_lines
from blackjack.ui.screens.player_names import player_name
from blackjack.ui.screens.prompts import shoe_lines, turn_lines
from blackjack.ui.screens.style import Look, bold, row, subtext


def tournament_lines(view: TableView, tournament: TournamentView, look: Look) -> list[str]:
    words, round_, status = look.words, view.round, tournament.status
    if status is None:
        assert round_
        return [
            *round_lines(look, round_, view.phase),
            *turn_lines(round_, view.phase, look),
            *shoe_lines(round_, words),
        ]
    among = tuple([entrant.name for entrant in status.entrants])
    named = [(player_name(look, e.name, number, among), e) for number, e in enumerate(status.entrants, 1)]
    if status.stage is Stage.CANCELLED:
        return [words.say("tournament.cancelled" if tournament.buy_in else "tournament.cancelled_free")]
    if status.stage is Stage.LOBBY:
        return _lobby(view, tournament, status, [bold(name) for name, _ in named], words)
    if round_:
        by_chips = replace(round_, seats=tuple(sorted(round_.seats, key=lambda seat: -(seat.chips or 0))))
        lines = round_lines(look, by_chips, view.phase, has_headline=True)
    elif status.stage is Stage.FINISHED:
        feats = shared_feat_lines(words, [(name, entrant.feats) for name, entrant in named])
        return [*_podium(named, words), *feats, *_rematch(tournament.buy_in, status.rematch_buy_in, words)]
    else:
        lines = [f"{marks.READY if entrant.has_bet else marks.ACTING} {bold(name)}" for name, entrant in named]
    if status.stage is Stage.FINISHED:
        most = max(entrant.chips for _, entrant in named)
        winners = [bold(name) for name, entrant in named if entrant.chips == most]
        return [*lines, words.say("tournament.won_by", names=winners, count=len(winners))]
    return [*lines, *_bets_wanted(view, tournament, named, words)]


def _lobby(
    view: TableView, tournament: TournamentView, status: TournamentStatus, names: list[str], words: Words
) -> list[str]:
    seats = view.settings.table.seats
    most = min(tournament.most_entrants, seats)
    lines = [
        words.say(
            "tournament.stakes" if tournament.buy_in else "tournament.free", buy_in=tournament.buy_in, pot=status.pot
        ),
        words.say("tournament.terms", count=tournament.hands, chips=tournament.starting_chips),
        "",
        words.say("tournament.entrants", names=names, entered=len(names), most=most),
        words.say("tournament.starts", seconds=view.deal_seconds, at=view.deal_at),
    ]
    if not status.may_start:
        lines.append(subtext(words.say("tournament.takes_two")))
    if most < seats:
        lines.append(subtext(words.say("tournament.capped")))
    return lines


def _bets_wanted(
    view: TableView, tournament: TournamentView, named: list[tuple[str, EntrantView]], words: Words
) -> list[str]:
    lowest, next_hand = view.limits.lowest, tournament.hand_number + 1
    lines = [words.say("tournament.place_bet", hand=next_hand, hands=tournament.hands, seconds=view.deal_seconds)]
    to_bet = [bold(name) for name, entrant in named if entrant.can_bet and not entrant.has_bet]
    if view.round and any(entrant.has_bet for _, entrant in named):
        lines.append(words.say("tournament.still_to_bet", names=to_bet))
    dealt = {seat.name for seat in view.round.seats} if view.round else set()
    if out := [name for name, entrant in named if not entrant.can_bet and entrant.name not in dealt]:
        lines.append(subtext(words.say("tournament.out_of_chips", names=out)))
    key = "tournament.how_to_bet" if tournament.hand_number else "tournament.how_to_bet_first"
    return [*lines, subtext(words.say(key, lowest=lowest, chips=tournament.starting_chips))]


def _podium(named: list[tuple[str, EntrantView]], words: Words) -> list[str]:
    """Ties share a rank. A single winner's name is a heading."""
    ranked = sorted(named, key=lambda pair: -pair[1].chips)
    all_chips = [entrant.chips for _, entrant in ranked]
    lines = []
    for name, entrant in ranked:
        rank = all_chips.index(entrant.chips) + 1
        badge = marks.OF_RANK.get(rank, f"`{rank}`")
        cells = [words.say("tournament.chips", chips=entrant.chips)]
        if entrant.prize:
            cells.append(words.say("tournament.prize", prize=entrant.prize))
        if rank == 1 and all_chips.count(entrant.chips) == 1:
            lines += [f"# {badge} {name}", row(*cells)]
        else:
            lines.append(row(f"{badge} {bold(name)}", *cells))
    return lines


def _rematch(last_buy_in: int, buy_in: int, words: Words) -> list[str]:
    lines = [words.say("tournament.rematch" if buy_in else "tournament.rematch_free", buy_in=buy_in)]
    if buy_in < last_buy_in:
        lines.append(subtext(words.say("tournament.rematch_lowered")))
    return lines
