import pytest
from msgspec.structs import replace

from blackjack.engine import payout
from blackjack.lifecycle import recovery
from blackjack.moderation import bulk
from blackjack.tables.seating import base
from blackjack.wallets import claims, limits
from storage import tally
from storage.book import Book
from storage.rows import Entry
from tests.simulation import simulate

MUST_HAPPEN = (
    *("restarts", "failed commits", "timeouts", "double clicks", "stale clicks", "tournament starts", "deletions"),
    *("undos that fell short", "new seasons", "stakes over a month's end", "gifts", "dailies", "rescues", "boards"),
    *("own limits", "refused as over_loss_limit", "refused as hands_limit_reached"),
)


async def test_a_run_goes_as_the_model_predicts(tmp_path):
    counts, _ = await simulate(tmp_path, 1500, 1, server_count=16, restart_chance=0.05, play_share=0.4)
    assert [name for name in MUST_HAPPEN if not counts[name]] == []


async def test_a_seed_replays_its_run(tmp_path_factory):
    first, again = [await simulate(tmp_path_factory.mktemp("run"), 300, 3, 8, 0.05, 0.5) for _ in range(2)]
    assert first == again


def break_settlement(monkeypatch):
    showdown = payout._showdown

    def pushes_win(*arguments):
        result = showdown(*arguments)
        return replace(result, net=result.net or 100)

    monkeypatch.setattr(payout, "_showdown", pushes_win)


def break_resume(monkeypatch):
    decode = recovery.decode_table

    def with_new_cards(data):
        state, round_ = decode(data)
        if state.round_is_unpaid and not state.record.moves:
            state.record = replace(state.record, deal=replace(state.record.deal, public="other"))
            round_ = state.record.replay()
        return state, round_

    monkeypatch.setattr(recovery, "decode_table", with_new_cards)


def break_ledger(monkeypatch):
    post = Book.post

    def doubles_unrecorded(book, account, reason, *rest, **more):
        post(book, account, reason, *rest, **more)
        if reason == "double":
            book.rows.remove([row for row in book.rows if isinstance(row, Entry)][-1])

    monkeypatch.setattr(Book, "post", doubles_unrecorded)


def remove_a_guard(monkeypatch):
    for module in (limits, base):
        monkeypatch.setattr(module, "active_account", lambda book, user_id, name: book.open_account(user_id, name))


def refuse_too_much(monkeypatch):
    monkeypatch.setattr(claims, "daily_is_due", lambda book, account: False)


def break_a_board(monkeypatch):
    add_result = tally.add_result

    def losses_keep_streaks(account, net, today):
        if net < 0:
            account.net += net
            return []
        return add_result(account, net, today)

    monkeypatch.setattr(tally, "add_result", losses_keep_streaks)


def break_undo(monkeypatch):
    def withdraws_everyone(book, changes, entries):
        for change in changes:
            change.seating.withdraw_all(change)

    monkeypatch.setattr(bulk, "withdraw_if_short", withdraws_everyone)


@pytest.mark.parametrize(
    ("sabotage", "caught_as"),
    [
        (break_settlement, "wrong (board of )?credits|reported"),
        (break_resume, "a hand was lost"),
        (break_ledger, "does not match"),
        (remove_a_guard, "accepted, not refused as {'banned'}"),
        (refuse_too_much, "refused as daily_claimed, not accepted"),
        (break_a_board, "wrong board of streak"),
        (break_undo, "a stake was withdrawn for nothing"),
    ],
)
async def test_the_simulation_catches_a_planted_fault(tmp_path, monkeypatch, sabotage, caught_as):
    sabotage(monkeypatch)
    with pytest.raises(AssertionError, match=caught_as):
        await simulate(tmp_path, 3000, 2, server_count=12, restart_chance=0.1, play_share=0.4)
