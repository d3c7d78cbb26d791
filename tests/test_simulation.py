import pytest
from msgspec.structs import replace

from blackjack.engine import payout
from blackjack.play import casino
from storage.book import Book
from tests.simulation import simulate


async def test_a_run_loses_nothing_and_its_seed_replays_it(tmp_path_factory):
    runs = [await simulate(tmp_path_factory.mktemp("run"), 4000, 1, restart_chance=0.05) for _ in range(2)]
    (tally, wallets), (_, again) = runs
    assert wallets == again
    assert all(tally[name] for name in ("restarts", "failed commits", "timeouts", "tournament", "undo", "reset_all"))


def break_settlement(monkeypatch):
    showdown = payout._showdown

    def pushes_win(*arguments):
        result = showdown(*arguments)
        return replace(result, net=result.net or 100)

    monkeypatch.setattr(payout, "_showdown", pushes_win)


def break_resume(monkeypatch):
    decode = casino.decode_table

    def with_new_cards(data):
        state, played = decode(data)
        if state.live and not state.record.moves:
            state.record = replace(state.record, deal=replace(state.record.deal, public="other"))
            played = state.record.replay()
        return state, played

    monkeypatch.setattr(casino, "decode_table", with_new_cards)


def break_ledger(monkeypatch):
    post = Book.post

    def doubles_unrecorded(book, account, reason, *rest, **more):
        post(book, account, reason, *rest, **more)
        if reason == "double":
            next(rows for put, rows in book.rows.items() if put.table.name == "entries").pop()

    monkeypatch.setattr(Book, "post", doubles_unrecorded)


@pytest.mark.parametrize(
    ("sabotage", "caught_as"),
    [
        (break_settlement, "wrong credits"),
        (break_resume, "a hand was lost"),
        (break_ledger, "does not match"),
    ],
)
async def test_the_simulation_catches_a_planted_fault(tmp_path, monkeypatch, sabotage, caught_as):
    sabotage(monkeypatch)
    with pytest.raises(AssertionError, match=caught_as):
        await simulate(tmp_path, 600, 2, server_count=8, restart_chance=0.1)
