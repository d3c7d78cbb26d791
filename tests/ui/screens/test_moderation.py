"""`/mod log` after someone whom it names has deleted their account."""

import re

import pytest

from blackjack.moderation.closing import close_tables
from blackjack.moderation.log import ActionKind, page_of_actions
from blackjack.privacy import deletion
from blackjack.text.words import words_in
from blackjack.ui.screens.moderation import log_screen
from tests.support.world import ADA, BO, CHANNEL, MOD


async def act_in_every_way(world):
    await world.daily(ADA)
    await world.daily(MOD)
    await world.undo(await world.set_balance(ADA, 1500))
    await world.reset(ADA)
    await world.undo(await world.ban(ADA))
    await world.ban(ADA)
    await world.ban(ADA, banned=False)
    await world.undo(await world.set(min_bet=6))
    await world.join(BO)
    await close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    await world.undo(await world.import_balances({ADA: 700}))
    await world.undo(await world.reset_all())


async def read_log(world):
    """Oldest first: what was done, and by whom."""
    entries, kinds = [], set()
    for number in (1, 2, 3):
        page = await page_of_actions(world.server, number)
        kinds |= {line.action.kind for line in page.lines}
        entries += log_screen(words_in(), page)["embed"].description.split("\n\n")
    assert kinds == set(ActionKind)
    lines = [re.sub(r"`#\d+` |\*\*|~~|-# | credits", "", entry).splitlines() for entry in reversed(entries)]
    return [" ".join(entry[:-1]) for entry in lines], {entry[-1].split(" · ")[0] for entry in lines}


ON_A_MEMBER = [
    "Adjusted user101: 1,100 → 1,500",
    "Undid #1 for user101: 1,500 → 1,100 ↩️ Adjusted user101: 1,100 → 1,500",
    "Reset user101: 1,100 → 1,000",
    "Banned user101",
    "Undid #4 for user101 ↩️ Banned user101",
    "Banned user101",
    "Unbanned user101",
]
ON_A_DELETED_MEMBER = [
    "Adjusted a deleted account",
    "Undid #1 ↩️ Adjusted a deleted account",
    "Reset a deleted account",
    "Banned a deleted account",
    "Undid #4 ↩️ Banned a deleted account",
    "Banned a deleted account",
    "Unbanned a deleted account",
]
ON_THE_SERVER = [
    "Set `min_bet`: 5 → 6",
    "Undid #8 for `min_bet`: 6 → 5 ↩️ Set `min_bet`: 5 → 6",
    "Closed the tables in <#77>",
    "Imported 1 balance: 1,000 → 700",
    "Undid #11 ↩️ Imported 1 balance: 1,000 → 700",
    "New season for 3 members, in total: 3,100 → 3,000",
    "Undid #13 ↩️ New season for 3 members, in total: 3,100 → 3,000",
]


@pytest.mark.parametrize("deleted", [(), (ADA,), (MOD,), (ADA, MOD)], ids=["nobody", "member", "moderator", "both"])
async def test_every_kind_of_action_reads_well_after_a_deletion(world, deleted):
    await act_in_every_way(world)
    for user in deleted:
        await deletion.delete(world.tables, user)
    done, by = await read_log(world)
    assert done == (ON_A_DELETED_MEMBER if ADA in deleted else ON_A_MEMBER) + ON_THE_SERVER
    assert by == {"by a deleted account" if MOD in deleted else "by user199"}
