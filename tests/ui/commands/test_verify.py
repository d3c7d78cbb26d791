import re

from msgspec.structs import replace

from blackjack.reports import history
from blackjack.reports.proofs import verify
from blackjack.text.words import words_in
from blackjack.ui.screens.cards import as_text
from blackjack.ui.screens.proofs import verify_screen
from blackjack.ui.screens.style import Look
from tests.support.world import ADA, BO


def seal_after(heading, text):
    return re.search(heading + r".*\n`([0-9a-f]{32})`", text)[1]


async def test_the_seals_given_during_a_first_round_are_those_of_the_proofs(club, stack, clock):
    stack("TS 7H KS TH")
    await club.slash(club.ada, "blackjack")
    during = await club.slash(club.ada, "verify")
    kept = club.words(during)
    assert (during.ephemeral, during.response.attachments, "Seed" in kept, "[" in kept) == (True, [], False, False)
    await club.press(club.ada, "Stand", wait=300)
    first = await club.private(club.ada, "verify")
    assert all(part in first for part in ("Round 1\n", "[TS][KS]", "[7H][TH]", "+10", "The replay holds"))
    assert seal_after("Seal\\b", first) == seal_after("Round 1, in play", kept)
    assert seal_after("next solo round", first) == seal_after("next solo round", kept)
    stack("AS 7H KS TH")
    await club.slash(club.ada, "blackjack")
    assert seal_after("Seal\\b", await club.private(club.ada, "verify")) == seal_after("next solo round", kept)


async def test_an_onlooker_gets_the_next_seal_of_the_channels_table(world, stack):
    stack("T 7 T T")
    table = await world.shared_round(ADA)
    found = await verify(world.tables, world.caller(BO), None)
    assert (found.round, [seal.round_number for seal in found.seals]) == (None, [1, None])
    assert found.seals[1].commitment == table.view().next_seal


async def test_a_payout_that_does_not_follow_from_the_seed_is_reported(world, stack, monkeypatch):
    await world.win(stack, ADA)
    decode = history.decode_record
    monkeypatch.setattr(history, "decode_record", lambda data: replace(decode(data), nets=(1,)))
    found = await verify(world.tables, world.caller(ADA), None)
    embed, _seals = verify_screen(Look(words_in(), as_text), found)["embeds"]
    assert embed.fields[0].name == "⚠️ The replay does not hold"
