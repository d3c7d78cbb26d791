"""`Deal me in` stakes what the "Next bet" line of the clicked message showed, however far that lags, or else asks."""

from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from blackjack.core.settings import Settings
from blackjack.engine.hands import Hand, Seat
from blackjack.engine.rules import Rules
from blackjack.tables.phases import Phase
from blackjack.tables.view import PlayerView, RoundView, SeatView, SharedView, TableView
from blackjack.text.words import words_in
from blackjack.ui.screens.player_names import player_name
from blackjack.ui.screens.shared_table import bet_on_show
from tests.support.drawing import TEXT, draw

NAMES = [
    *("Al", "Al 25", "Ali", "*Al*", "Al**", "Al** 25 · **", "others", "· others 10", "a · others", "25 ·", "مرحب"),
    *("Bartholomew the First", "Bartholomew the Second", "Bartholomew is First"),
]
CURRENCIES = ["credits", "· others 10", "**Al** 25 · ", "each", "0 credits", "a, b · c"]

amounts = st.sampled_from([1000, 2500, 10_000, 25_000, 250_000])
names = st.lists(st.sampled_from(NAMES), min_size=7, max_size=7)
looks = st.sampled_from([TEXT._replace(words=words_in(currency=currency)) for currency in CURRENCIES])
seats = st.tuples(amounts, st.booleans())
"""A usual bet, and whether it has been placed."""
seatings = st.dictionaries(st.integers(0, 6), seats)


def shared_view(names, seating, default, is_dealt):
    players = tuple(PlayerView(user, names[user], bet, bet * placed, False) for user, (bet, placed) in seating.items())
    seats = tuple(
        SeatView(number, player.name, Seat((Hand.of((4, 8), player.usual_bet),)), (), False, None, is_awaited=True)
        for number, player in enumerate(players, 1)
    )
    round_ = RoundView(1, Rules(), (20,), seats, False, None) if is_dealt and seats else None
    return TableView(
        key="c1",
        table_id="a",
        is_open=True,
        settings=Settings(),
        limits=replace(Settings().table.limits, default=default),
        occupants=SharedView(players, None, (), False),
        phase=Phase.PLAYING if round_ else Phase.BETTING,
        round=round_,
        round_number=1,
        dealt_at=None,
        moment="1",
        moves=frozenset(),
        offers_hints=False,
        turn_seconds=30,
        deal_at=None,
        deal_seconds=15,
        next_seal=None,
    )


def shown_names(view):
    players = view.occupants.players
    among = tuple(player.name for player in players)
    return {player.user_id: player_name(TEXT, player.name, 0, among) for player in players}


def listed_bets(view):
    players = view.occupants.players
    return {p.user_id: p.usual_bet for p in players if not p.bet and p.usual_bet != view.limits.default}


@settings(max_examples=300)
@given(names, seatings, amounts, st.booleans(), looks)
def test_an_up_to_date_message_stakes_what_it_shows(names, seating, default, is_dealt, look):
    view = shared_view(names, seating, default, is_dealt)
    description, shown = draw(view, look).description, shown_names(view)
    for user in range(7):
        has_bet = user in seating and seating[user][1]
        has_namesake = list(shown.values()).count(shown.get(user)) > 1
        if not has_bet:
            expected = listed_bets(view).get(user, default)
            assert bet_on_show(view, look, user, description) in ({expected, None} if has_namesake else {expected})


@settings(max_examples=500)
@given(
    names,
    seatings,
    st.dictionaries(st.integers(0, 6), st.none() | seats),
    amounts,
    st.none() | amounts,
    st.booleans(),
    looks,
)
@example(NAMES[:7], {0: (2500, False)}, {0: None}, 1000, None, False, TEXT)
@example(NAMES[-2:] * 4, {0: (2500, False)}, {0: (1000, False), 1: (1000, True)}, 1000, None, False, TEXT)
def test_a_lagging_message_stakes_what_it_shows_or_nothing(names, seating, changes, default, new_default, dealt, look):
    then = shared_view(names, seating, default, dealt)
    stayed = {user: seat for user, seat in (seating | changes).items() if seat}
    now = shared_view(names, stayed, new_default or default, dealt)
    description, listed = draw(then, look).description, listed_bets(then)
    names_then, names_now = shown_names(then), shown_names(now)
    for user in range(7):
        if names_then.get(user) in {name for other, name in names_now.items() if other != user}:
            # Nobody could tell whose entry that is.
            continue
        namesakes_bets = {bet for other, bet in listed.items() if names_then[other] == names_now.get(user)}
        shown = {listed.get(user, default), *namesakes_bets} if "Next bet" in description else set()
        assert bet_on_show(now, look, user, description) in {None, *shown}
