import json

from blackjack.core.member import Caller
from blackjack.moderation import members
from blackjack.privacy import deletion
from blackjack.privacy.export import export_own_data
from tests.support.world import ADA, BO, CHANNEL, MOD


async def exported(world, user):
    [data] = [part async for part in export_own_data(world.tables, user)]
    return json.loads(data)


async def test_what_a_moderator_wrote_stays_in_the_log(world):
    await members.set_banned(world.tables, Caller(MOD, "Morgan"), world.caller(ADA), True, "keeps spamming")
    data = await exported(world, ADA)
    assert [action["kind"] for action in data["moderation"]] == ["ban"]
    assert not any(secret in json.dumps(data) for secret in ("Morgan", "spamming", f": {MOD},"))
    await deletion.delete(world.tables, ADA)
    [logged] = await world.runtime.queries.actions(world.server.id, 0, 5)
    assert (logged.reason, logged.target_id, logged.target_name) == ("keeps spamming", 0, "")
    data = await exported(world, ADA)
    assert (data["kept_after_deletion"]["banned"], len(data["moderation"])) == (True, 1)


async def test_a_moderator_with_no_wallet_gets_their_own_actions(world):
    await world.ban(ADA, reason="keeps spamming")
    data = await exported(world, MOD)
    [action] = data["actions_as_moderator"]
    assert (action["moderator_name"], action["reason"], data["moderation"]) == (f"user{MOD}", "keeps spamming", [])
    assert f"user{ADA}" not in json.dumps(data)


async def test_it_has_ones_own_part_of_rounds_tables_and_imports(world, stack):
    await world.import_balances({ADA: 700, BO: 900})
    stack("T 2 7 T 3 T 4")
    await world.join(BO, 10)
    await world.shared_round(ADA, bet=25)
    await world.play(BO, "stand")
    await world.play(ADA, "hit stand")
    data = await exported(world, ADA)
    entry = data["entries"][-1]
    assert (entry["bet"], [move["move"] for move in entry["moves"]]) == (2500, ["hit", "stand"])
    assert entry["bet_interaction"] == "3"
    assert ([row["balance"] for row in data["imported"]], data["table_channels"]) == ([70_000], [str(CHANNEL)])


async def test_an_export_has_every_entry_and_ones_own_cards(world, stack):
    stack("AS 7S KS TS")
    await world.solo(ADA, 100)
    [data] = [json.loads(part) async for part in export_own_data(world.tables, ADA)]
    assert [(entry["reason"], entry["balance"]) for entry in data["entries"]] == [
        ("opening", 100_000),
        ("bet", 90_000),
        ("payout", 115_000),
    ]
    assert (data["entries"][-1]["hands"], data["account"]["user_id"]) == (["AS KS"], str(ADA))
