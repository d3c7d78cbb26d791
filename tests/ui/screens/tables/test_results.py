"""How a round's end is told: marks, headlines, colours and balances."""

import re

import pytest

from blackjack.engine.hands import Move
from blackjack.tables.actions import moves, solo
from blackjack.tables.phases import Phase
from blackjack.ui.screens.style import GOLD, GREEN, GREY, RED
from tests.support.drawing import Film, draw
from tests.support.wording import assert_says
from tests.support.world import ADA, BO, CY, DI


async def test_marks_tell_every_ending_apart(world, stack, clock):
    world.names = dict(enumerate(["Winner", "Loser", "Pusher", "Buster", "Idler", "Leaver", "Natural"], ADA))
    winner, loser, pusher, buster, _, leaver, _ = world.names
    stack("T T T T T T A 9 K 8 9 6 7 7 K K Q")
    table = await world.shared_round(*world.names)
    for user, move in ((winner, "stand"), (loser, "stand"), (pusher, "stand"), (buster, "hit")):
        await world.play(user, move)
    await world.leave(leaver)
    in_play = draw(table.view())
    assert [in_play.line_of(name)[0] for name in ("Winner", "Buster", "Idler", "Leaver")] == ["✅", "💥", "👉", "🚪"]

    await clock.advance(30)
    results = draw(table.view())
    shown = [re.findall("[^ -\u2667\ufe0e]", results.line_of(name)) for name in world.names.values()]
    assert shown == [["🏆"], ["❌"], ["🤝"], ["💥"], ["❌", "💤"], ["❌", "🚪"], ["✨"]]


@pytest.mark.parametrize(
    ("cards", "moves", "headline", "colour"),
    [
        ("A 6 K 9", "", ("Blackjack!", "+37.50"), GOLD),
        ("T 7 T T", "stand", ("🏆", "+25"), GOLD),
        ("T 6 T T T", "stand", ("Dealer busts", "+25"), GOLD),
        ("5 7 6 T T", "double", ("🏆", "+50"), GOLD),
        ("T T T T", "stand", ("Push",), GREY),
        ("T T 7 T", "stand", ("❌", "−25"), RED),
        ("T T 6 T T", "hit", ("Bust", "−25"), RED),
        ("T T 6 T", "surrender", ("Surrendered", "−12.50"), RED),
        ("T T 9 A", "", ("Dealer", "blackjack", "−25"), RED),
        ("T A 9 K", "insure", ("Insurance covers",), GREY),
        ("T A 9 8", "insure stand", ("Push", "insurance", "−12.50"), RED),
        ("9 8 9 T T 8", "split stand stand", ("1 of 2", "0"), GREY),
        ("9 8 9 T T T", "split stand stand", ("2 of 2", "+50"), GOLD),
    ],
)
async def test_a_solo_result_has_a_headline_and_a_colour(world, stack, clock, cards, moves, headline, colour):
    stack(cards)
    film = Film(await world.solo(ADA, 25))
    await world.play(ADA, moves)
    await clock.advance(4)
    *in_play, result = film.frames
    assert_says(result.title, *headline)
    assert result.colour == colour
    assert {(frame.title, frame.colour) for frame in in_play if frame.view.phase is not Phase.RESULTS} <= {("", GREEN)}


@pytest.mark.parametrize(
    ("cards", "headline", "colour"),
    [
        ("T T 6 T 2 T T", ("Dealer busts", "2 of 2 win"), GOLD),
        ("T T 9 T 2 T", ("Dealer has 19", "1 of 2 wins"), GOLD),
        ("T T T T 2 T", ("Dealer has 20", "nobody wins"), GREY),
        ("T T T 9 2 A", ("Dealer blackjack", "nobody wins"), RED),
    ],
)
async def test_a_shared_result_tells_of_the_dealer_and_counts_the_winners(world, stack, clock, cards, headline, colour):
    stack(cards)
    table = await world.shared_round(ADA, BO)
    await clock.advance(35)
    result = draw(table.view())
    assert_says(result.title, *headline)
    assert result.colour == colour


async def test_a_dealers_bust_is_spelt_out_and_only_a_lost_bet_is_struck_through(world, stack):
    stack("T T 6 T 6 7 T T")
    table = await world.shared_round(ADA, BO, bet=25)
    await world.play(BO, "hit")
    await world.play(ADA, "stand")
    result = draw(table.view())
    assert "Busted (23)" in result.description.splitlines()[0]
    assert ["~~" in result.line_of(name) for name in ("Ada", "Bo")] == [False, True]


@pytest.mark.parametrize(
    ("cards", "moves", "balances"),
    [
        ("T 2 T 3 4 T", "stand", ["900", "1,100"]),
        ("T 2 8 3 4 T", "stand", ["900"]),
        ("5 2 6 3 T 4 T", "double", ["900", "800", "1,200"]),
        ("A 2 A 3 T 9 4 T", "split", ["900", "800", "1,200"]),
        ("T A T 2 3 2", "insure stand", ["900", "850", "1,050"]),
    ],
)
async def test_a_solo_table_always_shows_the_balance_and_a_payout_only_at_the_end(world, stack, cards, moves, balances):
    stack(cards)
    film = Film(await world.solo(ADA, 100))
    await world.play(ADA, moves)
    shown = [re.search(r"(?i)balance ([\d,]+)", frame.text)[1] for frame in film.frames]
    assert list(dict.fromkeys(shown)) == balances
    assert film.frames[-2].view.phase is Phase.DEALER
    assert int(shown[-2]) <= 900


async def test_a_solo_tables_balance_follows_the_wallet(world, stack):
    stack("T 7 T T")
    film = Film(await world.solo(ADA))
    await world.daily(ADA)
    assert "1,090" in film.frames[-1].text
    await world.play(ADA, "stand")
    await world.give(BO, ADA, 7)
    await solo.step_bet(world.tables, world.caller(ADA), up=True)
    assert "1,117" in film.frames[-1].text


@pytest.mark.parametrize("players", [(ADA,), (ADA, BO), (ADA, BO, CY, DI)], ids=len)
async def test_a_shared_table_shows_nobodys_balance(world, stack, clock, players):
    await world.set(starting_credits=765_500)
    stack(" ".join(["T"] * len(players) + ["6"] + ["9"] * len(players) + ["T", "2"]))
    film = Film(await world.join(ADA))
    await world.shared_round(*players)
    await clock.advance(35)
    await world.join(ADA)
    assert [frame.text for frame in film.frames if re.search(r"(?i)balance|765,", frame.text)] == []


@pytest.mark.parametrize("hole_card", ["K", "7"])
async def test_a_blackjack_under_an_ace_is_offered_even_money(world, stack, hole_card):
    stack(f"A A K {hole_card}")
    table = await world.solo(ADA, 100)
    offer = draw(table.view())
    assert ("Even money?" in offer.text, "Insurance?" in offer.text) == (True, False)
    assert offer.buttons[:2] == ["Even money", "No insurance"]
    await moves.move(world.tables, table.key, ADA, Move.INSURE, table.moment(), as_even_money=True)
    await world.clock.advance(4)
    assert_says(draw(table.view()).title, "Even money", "+100")
    assert await world.balance(ADA) == 1100


async def test_a_mixed_table_makes_each_offer_while_someone_has_it_to_answer(world, stack):
    stack("A T A K 9 7")
    table = await world.shared_round(ADA, BO)
    both = draw(table.view())
    assert ("Even money?" in both.text, "Insurance?" in both.text) == (True, True)
    assert both.buttons[:3] == ["Insure", "Even money", "No insurance"]
    await world.play(ADA, "insure")
    rest = draw(table.view())
    assert ("Even money?" in rest.text, "Insurance?" in rest.text) == (False, True)
    assert rest.buttons[:3] == ["Insure", "(Even money)", "No insurance"]


@pytest.mark.parametrize(("pays", "cards"), [("6:5", "A A K 7"), ("3:2", "T A 9 7")])
async def test_insurance_is_not_called_even_money_where_it_is_not_that(world, stack, pays, cards):
    await world.set(blackjack_pays=pays)
    stack(cards)
    film = Film(await world.solo(ADA, 100))
    assert ("Insurance?" in film.frames[0].text, film.frames[0].buttons[0]) == (True, "Insure")
    await world.play(ADA, "insure")
    assert not any("even money" in f"{frame.text}{frame.buttons}".lower() for frame in film.frames)


@pytest.mark.parametrize(("cards", "reason"), [("A A K 9", "Even money holds"), ("9 A 7 9", "Insurance takes")])
async def test_an_offer_that_cannot_be_paid_for_says_so(world, stack, cards, reason):
    await world.set_balance(ADA, 100)
    stack(cards)
    assert reason in draw((await world.solo(ADA, 100)).view()).text
