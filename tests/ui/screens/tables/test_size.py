"""A full table fits a phone's screen, and any table fits Discord's limits."""

import pytest

from blackjack.engine.hands import Move
from blackjack.tables.actions import bets, moves
from blackjack.tables.phases import Phase
from blackjack.text.words import words_in
from blackjack.ui.screens import marks
from tests.support.drawing import EMOJI, TEXT, Film, draw
from tests.support.world import ADA, BO, CY, DI, asked_bet

SEVEN = range(ADA, ADA + 7)
LATECOMER = ADA + 7
UNDER_AN_ACE = "A 2 3 4 5 6 7 A K 9 9 9 9 9 9 5 T 8"
"""The first of seven seats has a blackjack, and the dealer draws twice."""
MOST_LINES = 14

either_pace = pytest.mark.parametrize(
    "settings", [{"turns": "together"}, {"turns": "in_order", "shuffle_every_round": False}], ids=["usual", "shoe"]
)


def assert_every_frame_fits(film):
    assert {frame.view.phase for frame in film.frames} == set(Phase)
    tallest = max(film.frames, key=lambda frame: len(frame.lines))
    assert len(tallest.lines) <= MOST_LINES, tallest.text


async def finish_round(world, table):
    while not table.between_rounds:
        await world.clock.advance(1)


@either_pace
async def test_seven_seats_take_fourteen_lines_at_a_shared_table(world, stack, settings):
    await world.set(**settings)
    stack(UNDER_AN_ACE)
    film = Film(table := await world.join(ADA, 25))
    await world.shared_round(*SEVEN[1:], bet=50)
    await world.join(BO, 30)
    await world.leave(DI)
    await world.join(LATECOMER, 20)
    crowded = film.frames[-1].text
    assert [part for part in ("Insurance?", "Even money?") if part not in crowded] == []

    for user in (ADA, BO, CY):
        await world.play(user, "insure")
    await finish_round(world, table)
    # Those who stay away are waited for, dealt out, and then lose their seats.
    for _ in range(2):
        await world.shared_round(ADA, BO, CY, LATECOMER, bet=15)
        await finish_round(world, table)
    assert_every_frame_fits(film)


@either_pace
async def test_seven_seats_take_fourteen_lines_round_after_round(world, stack, settings):
    await world.set(**settings)
    film = Film(table := await world.join(ADA, 25))
    for _ in range(2):
        if table.state.rounds == 0 or "shuffle_every_round" not in settings:
            stack(UNDER_AN_ACE)
        await world.shared_round(*SEVEN, bet=50)
        await finish_round(world, table)
    assert any("Last round" in frame.text and frame.view.round for frame in film.frames)
    assert_every_frame_fits(film)


@either_pace
async def test_seven_seats_take_fourteen_lines_in_a_tournament(world, stack, settings):
    await world.set(**settings)
    stack(UNDER_AN_ACE)
    film = Film(table := await world.lobby(ADA, buy_in="10", hands=2))
    await world.lobby(*SEVEN[1:], buy_in="10", hands=2)
    for _ in range(2):
        for user in SEVEN:
            await bets.bet_by_command(world.tables, world.caller(user), table.key, asked_bet(user))
        await finish_round(world, table)
    await world.clock.advance(5)
    assert film.frames[-1].buttons == ["Rematch"]
    assert any("shoe" in frame.text for frame in film.frames) == ("shuffle_every_round" in settings)
    assert_every_frame_fits(film)


@pytest.mark.parametrize("name", ["_*" * 15 + "|", "🂡" * 31, "@.:" * 10 + "a", "م" + "`" * 30, "a" + "\U000e0100" * 30])
async def test_seven_players_with_four_long_hands_and_hostile_names_fit_discord(world, stack, name):
    await world.set(decks=8, deal_delay_seconds=0, turn_seconds=600, max_bet=10**8, starting_credits=10**9)
    world.names = {user: f"{name}{user % 10}" for user in SEVEN}
    pairs = "5555555"
    stack(" ".join([*pairs, "T", *pairs, "9", *("55" + "234AK" * 4) * 7]), decks=8)
    table = await world.shared_round(*SEVEN, bet=10**8)
    for seat, user in enumerate(SEVEN):
        while legal := table.round.legal(seat):
            hand = table.round.seats[seat].hands[table.round.seats[seat].active]
            move = Move.SPLIT if Move.SPLIT in legal and hand.total == 10 else Move.HIT
            view_before = table.view()
            await moves.move(world.tables, table.key, user, move)
            await world.clock.advance()

    for look in (EMOJI, TEXT, EMOJI._replace(words=words_in(currency="*" * 60))):
        for view, busts in ((view_before, 27), (table.view(), 28)):
            drawing = draw(view, look)
            title, description, footer = (len(text.encode("utf-16-le")) // 2 for text in drawing[1:4])
            assert (title <= 256, description <= 4096, title + description + footer <= 6000) == (True, True, True)
            assert drawing.description.count(marks.BUST) == busts
        assert "Deal me in" in drawing.description.splitlines()[-1]


@pytest.mark.parametrize("look", [EMOJI, TEXT], ids=["emoji", "text"])
@pytest.mark.parametrize(("seats", "headings"), [(1, 2), (3, 4), (4, 1), (7, 1)])
async def test_up_to_three_hands_are_large_and_the_dealer_always_is(world, stack, look, seats, headings):
    stack(" ".join(["T"] * seats + ["7"] + ["9"] * seats + ["T"]))
    drawing = draw((await world.shared_round(*SEVEN[:seats])).view(), look)
    large = [line for line in drawing.lines if line.startswith("# ")]
    assert (len(large), "7" in large[0]) == (headings, True)


async def test_a_fourth_hand_by_a_split_puts_each_hand_on_one_line(world, stack):
    stack("8S T T 7 8H 9 9 T 3D 2C")
    table = await world.shared_round(ADA, BO, CY, bet=25)
    await world.play(ADA, "split")
    drawing = draw(table.view())
    assert len([line for line in drawing.lines if line.startswith("# ")]) == 1
    mark, _, _, total, name, *_, bet = drawing.line_of("Ada").split()
    assert (mark, total, name, bet) == (marks.ACTING, "11", "Ada", "25")


async def test_long_names_are_shortened_and_kept_apart(world):
    world.names = {ADA: "Bartholomew the First", BO: "Bartholomew the Second", CY: "Wolfeschlegelsteinhausen"}
    for user in world.names:
        table = await world.join(user)
    names = [line.split("**")[1] for line in draw(table.view()).description.splitlines() if "is in" in line]
    assert (len(set(names)), max(map(len, names)) <= 12) == (3, True)
