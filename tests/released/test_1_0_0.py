"""Today's bot carries on from what release 1.0.0 left behind.

The files in 1.0.0/ were made by commit f2e024c: its real bot, on SQLite, played over the stand-in on a fake clock
and was stopped with rounds open. They are its rows, its messages and the proofs that `/verify` sent. Hosts have
data like this, so the files are never edited or made again. tests/support/released.py says what they hold.
"""

import json
import time

import pytest

from blackjack.engine.proof import alterations, read_proof, write_proof
from blackjack.reports import history
from blackjack.tables.kinds import stakes_of
from blackjack.wallets.accounts import account_of
from storage.maintenance import audit
from tests.support import released
from tests.support.fakes import FakeClock
from tests.support.payloads import MODERATOR_ID
from tests.support.released import PLAYING, A, B, C, D, E, F, G, H
from tests.support.standin import StandIn
from tests.support.verifier import verify
from tests.support.wire import open_wire

SOLO_ROUND, SHARED_ROUND, TOURNAMENT_ROUNDS = 15, 14, (12, 13, 16)
NEXT_ROUND = 16
BUY_IN = 5000


@pytest.fixture
def clock():
    return FakeClock(released.SAVED_AT + 60)


@pytest.fixture
async def wire(url, clock, inline_worker, monkeypatch, caplog):
    await released.load_released(url)
    async with StandIn(rate_limits=False, now=clock.now) as standin:
        standin.ahead_seconds = clock.now() - time.time()
        standin.messages.update({message["id"]: message for message in released.saved_messages().values()})
        async with open_wire(url, clock, monkeypatch, standin) as wire:
            yield wire
    assert [record.message for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


class OldTable:
    def __init__(self, wire, name):
        self.wire, self.saved = wire, released.saved_messages()[name]
        self.message = wire.discord.messages[self.saved["id"]]

    async def press_saved(self, user, label):
        await self._press(user, self.saved, label)

    async def press(self, user, label):
        await self._press(user, self.message, label)

    async def press_until_gone(self, users, label):
        for user in users:
            if label in self.message.buttons:
                await self.press(user, label)

    async def _press(self, user, message, label):
        answer = (await self.wire.click(user, message, message.buttons[label])).message
        if not answer.private:
            self.message = answer
        await self.wire.clock.advance(10)


async def proof_of(wire, number, server=PLAYING):
    past = await history.past_round(wire.bot.servers.get(server), number, A)
    return json.loads(write_proof(past.proof()))


async def nets_of(wire, number):
    """As the cards give them, by a verifier that shares no code with the bot."""
    replay = verify(await proof_of(wire, number))
    return [replay.net(seat) for seat in replay.seats]


def saved_credits(user):
    """The wallet and its stakes, added up from the saved entries."""
    entries = [e for e in released.saved_rows()["entries"] if (e["server_id"], e["user_id"]) == (PLAYING, user)]
    return sum(entry["amount"] + entry["held"] for entry in entries)


async def finish_the_tournament(wire):
    """Returns what it won or lost for E and for F."""
    table = OldTable(wire, "tournament")
    await table.press_saved(E, "Stand")
    await table.press(F, "Stand")
    for user in (E, F):
        await table.press(user, "Deal me in")
    for label in ("No insurance", "Stand"):
        await table.press_until_gone((E, F), label)
    hands = [await nets_of(wire, number) for number in TOURNAMENT_ROUNDS]
    lead = sum(first - second for first, second in hands)
    won = BUY_IN if lead > 0 else -BUY_IN if lead < 0 else 0
    return won, -won


async def test_open_rounds_are_finished_by_their_old_buttons(wire):
    solo, shared = OldTable(wire, "solo"), OldTable(wire, "shared")
    await solo.press_saved(A, "Stand")
    await solo.press(A, "Stand")
    await shared.press_saved(C, "Stand")
    await shared.press(D, "Stand")
    nets = [*await nets_of(wire, SOLO_ROUND), *await nets_of(wire, SHARED_ROUND), *await finish_the_tournament(wire), 0]

    [split] = (await proof_of(wire, SOLO_ROUND))["seats"]
    assert (split["bet"], split["hands"][0], split["hands"][1][0]) == (10_000, ["6S", "TH"], "6D")
    seats = (await proof_of(wire, SHARED_ROUND))["seats"]
    assert [seat["hands"] for seat in seats] == [[["6H", "3S"]], [["3S", "KH"]], [["KD", "8S"]]]
    for user, net in zip((A, B, C, D, E, F, G), nets, strict=True):
        account = await account_of(wire.bot.servers.get(PLAYING), user)
        assert (account.balance, account.held) == (saved_credits(user) + net, 0)
    assert (await audit.check_books(wire.bot.servers.runtime.database, stakes_of)).problems == []


async def test_an_old_deal_button_names_no_amount_and_stakes_only_what_it_then_shows(wire):
    idle = OldTable(wire, "idle")
    offer = (await wire.click(G, idle.saved, "Deal")).message
    assert (offer.private, await wire.wallet(G)) == (True, (1050, 0))
    await wire.click(G, offer, "Deal 40")
    await wire.slash(G, "leave")
    [seat] = (await proof_of(wire, NEXT_ROUND))["seats"]
    assert seat["bet"] == 4000


async def test_settings_seasons_the_log_and_a_deleted_account_carry_on(wire):
    assert (await audit.check_books(wire.bot.servers.runtime.database, stakes_of)).problems == []
    assert "1,050 gems" in (await wire.slash(G, "balance")).message.text
    assert "1,000" in (await wire.slash(MODERATOR_ID, "mod settings", setting="max_bet")).message.text
    assert "Season 1" in (await wire.slash(G, "leaderboard", period="past")).message.text
    assert "Quiz prize" in (await wire.slash(MODERATOR_ID, "mod log", page=2)).message.text
    assert "on a break" in (await wire.slash(H, "blackjack", bet="10")).message.text
    for row in released.saved_rows()["rounds"]:
        verify(await proof_of(wire, row["number"], row["server_id"]))
    for path in released.PROOFS:
        saved = json.loads(path.read_bytes())
        assert await proof_of(wire, saved["round"]) == saved


@pytest.mark.parametrize("name", ["split", "insurance", "leave-and-withdraw", "lasting-shoe"])
def test_old_proofs_hold(name):
    data = (released.FOLDER / "proofs" / f"{name}.json").read_bytes()
    assert alterations(read_proof(data)) == []
    verify(json.loads(data))
