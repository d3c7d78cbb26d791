"""Choosing channels and roles in `/mod settings`, and posting to them."""

import pytest
from discord import ChannelType, Permissions

from tests.support.payloads import MODERATOR_ID, User
from tests.support.places import INVITED, Channel, Role
from tests.support.wire import ADA, SERVER

HIDDEN = Permissions.none()


def without(**rights):
    return INVITED & ~Permissions(**rights)


def places(wire):
    return wire.bot.servers.get(SERVER).settings.server


async def setting(wire, key, value=None):
    options = {} if value is None else {"value": value}
    return (await wire.slash(MODERATOR_ID, "mod settings", setting=key, **options)).message


async def pick(wire, key, *picked):
    return (await wire.pick(MODERATOR_ID, await setting(wire, key), *picked)).message


async def act(wire):
    await wire.slash(MODERATOR_ID, "mod adjust", member=User(ADA), amount="5")
    await wire.clock.advance(0.1)


def posts_in(wire, channel):
    return [message.text for message in wire.discord.messages.values() if message["channel_id"] == str(channel.id)]


# Pickers


@pytest.mark.parametrize("key", ["log_channel", "announce_channel"])
@pytest.mark.parametrize("kind", ["text", "news", "voice", "stage_voice", "public_thread", "private_thread"])
async def test_a_channel_of_any_kind_that_takes_messages_is_picked(wire, key, kind):
    channel = await wire.add_channel("log", ChannelType[kind])
    answer = await pick(wire, key, channel)
    assert (getattr(places(wire), key), answer.private, "lacks" in answer.text) == (channel.id, True, False)
    assert answer.select["default_values"] == [{"id": channel.id, "type": "channel"}]
    await wire.pick(MODERATOR_ID, answer)
    assert getattr(places(wire), key) == 0


async def test_play_channels_are_picked_together(wire):
    kinds = (ChannelType.forum, ChannelType.stage_voice, ChannelType.public_thread)
    channels = [await wire.add_channel(kind.name, kind) for kind in kinds]
    await pick(wire, "channels", *channels)
    assert places(wire).channels == tuple(channel.id for channel in channels)
    assert "Try it there" in (await wire.slash(ADA, "blackjack")).message.text
    table = (await wire.handled(wire.discord.slash(ADA, SERVER, channels[2].id, "blackjack"))).message
    assert not table.private


async def test_a_role_is_picked_but_not_everyone(wire):
    role = await wire.add_role("Croupiers")
    assert "Discord hides `/mod`" in (await pick(wire, "mod_role", role)).text
    assert "everyone" in (await pick(wire, "mod_role", Role(SERVER, SERVER, "@everyone"))).text
    assert places(wire).mod_role == role.id


async def test_rights_are_checked_again_at_the_pick(club):
    role = club.guild.create_role("Croupiers")
    croupier = club.member("Croupier", roles=[role])
    [command] = [command for command in await club.bot.tree.fetch_commands() if command.name == "mod"]
    club.guild.set_command_permissions(command, {role: True, club.managers: True})
    await club.set(mod_role=role.mention)
    roles, logs = [await club.slash(croupier, "mod settings", setting=key) for key in ("mod_role", "log_channel")]
    assert "Choosing the moderator role" in club.words(await croupier.select(roles.response.message, [club.managers]))
    await club.set(mod_role="none")
    assert "Ask a moderator" in club.words(await croupier.select(logs.response.message, [club.channel]))


# Missing rights


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize(
    ("key", "rights", "lacks"),
    [
        ("log_channel", HIDDEN, "lacks **View Channel, Send Messages, Embed Links** in"),
        ("log_channel", without(embed_links=True), "lacks **Embed Links** in"),
        ("announce_channel", without(send_messages=True), "lacks **Send Messages"),
        ("channels", without(embed_links=True), "Play works"),
    ],
)
async def test_the_answer_says_which_right_is_missing(wire, key, rights, lacks, typed):
    channel = await wire.add_channel("staff", rights=rights)
    answer = await (setting(wire, key, f"<#{channel.id}>") if typed else pick(wire, key, channel))
    assert (lacks in answer.text, getattr(places(wire), key) in (channel.id, (channel.id,))) == (True, True)
    assert lacks in (await setting(wire, key)).text


async def test_a_thread_needs_its_own_right(wire):
    thread = await wire.add_channel("log", ChannelType.public_thread, without(send_messages_in_threads=True))
    assert "lacks **Send Messages in Threads** in" in (await pick(wire, "log_channel", thread)).text


async def test_an_administrator_lacks_nothing(wire):
    channel = await wire.add_channel("log", rights=Permissions(administrator=True))
    assert "lacks" not in (await pick(wire, "log_channel", channel)).text


async def test_without_its_bot_user_the_pickers_work_and_the_answer_has_the_invite(wire):
    wire.discord.places.has_bot_user = False
    channel, role = await wire.add_channel("log"), await wire.add_role("Croupiers")
    offer = await setting(wire, "log_channel", "#log")
    answer = (await wire.pick(MODERATOR_ID, offer, channel)).message
    assert ("without its bot user" in answer.text, "scope=bot" in answer.text) == (True, True)
    assert answer.select["default_values"] == [{"id": channel.id, "type": "channel"}]
    await pick(wire, "mod_role", role)
    assert (places(wire).log_channel, places(wire).mod_role) == (channel.id, role.id)


# Typed values and suggestions


async def test_a_hidden_channel_is_never_offered_or_named(wire):
    await wire.add_channel("staff", rights=HIDDEN)
    stage = await wire.add_channel("stage", ChannelType.stage_voice)
    offers = await wire.suggest(MODERATOR_ID, "mod settings", "value", setting="log_channel", value="")
    assert ([label for label in offers if "hidden" in label], offers["#stage"]) == ([], str(stage.id))
    for value in ("___hidden___", "#staff", next(iter(offers.values()))):
        assert (await setting(wire, "log_channel", value)).select
    assert places(wire).log_channel == 0


async def test_naming_a_channel_keeps_an_archived_thread_and_drops_a_deleted_channel(wire):
    archived = Channel(wire.discord.new_id(), SERVER, "old", ChannelType.public_thread, INVITED)
    deleted = Channel(wire.discord.new_id(), SERVER, "gone", ChannelType.text, INVITED)
    games = await wire.add_channel("games")
    wire.discord.places.channels[archived.id] = archived
    archived.parent_id = games.id
    await pick(wire, "channels", archived, deleted)
    await setting(wire, "channels", "games")
    assert places(wire).channels == (archived.id, games.id)
    await setting(wire, "channels", "games")
    assert places(wire).channels == (archived.id,)


@pytest.mark.parametrize("key", ["log_channel", "channels", "mod_role", "hints", "turns"])
async def test_a_suggestions_label_does_what_its_value_does(wire, key):
    await wire.add_channel("log")
    await wire.add_role("Croupiers")
    settings = await wire.suggest(MODERATOR_ID, "mod settings", "setting", setting=key)
    [setting_label] = [label for label, value in settings.items() if value == key]

    async def offers():
        return await wire.suggest(MODERATOR_ID, "mod settings", "value", setting=setting_label, value="")

    async def outcome(name, value):
        await setting(wire, key, "default")
        answer = await setting(wire, name, value)
        return wire.bot.servers.get(SERVER).settings, "Set `" in answer.text, "for certain" in answer.text

    assert len(await offers()) > 2
    for label, value in (await offers()).items():
        assert await outcome(setting_label, label) == await outcome(key, value), label


async def test_the_label_that_removes_a_channel_is_read(wire):
    games = await wire.add_channel("games")
    await pick(wire, "channels", games)
    await setting(wire, "channels", "remove #games")
    assert places(wire).channels == ()


async def test_a_label_that_two_channels_share_picks_neither(wire):
    for _ in range(2):
        await wire.add_channel("log")
    assert ("cannot tell" in (await setting(wire, "log_channel", "#log")).text, places(wire).log_channel) == (True, 0)


# Posting


@pytest.mark.parametrize("actions_before", [0, 40])
async def test_the_log_channel_posts_as_soon_as_the_rights_are_granted(wire, actions_before):
    log = await wire.add_channel("log", rights=HIDDEN)
    await setting(wire, "log_channel", str(log.id))
    for _ in range(actions_before):
        await act(wire)
    await wire.set_rights(log, INVITED)
    await act(wire)
    assert (len(posts_in(wire, log)), 1 <= wire.discord.counts[403] <= 5) == (1, True)


async def test_a_refusal_that_the_bot_cannot_see_lifted_is_tried_again_within_a_minute(wire, clock):
    log = await wire.add_channel("log")
    wire.fail("channel_post", *[(403, 160005)] * 5)
    await setting(wire, "log_channel", str(log.id))
    for _ in range(20):
        await act(wire)
    assert wire.discord.counts["channel_post"] == 5
    await clock.advance(60)
    await act(wire)
    assert len(posts_in(wire, log)) == 1


async def test_channel_edits_that_were_refused_are_tried_again_after_a_click(wire, stack, clock):
    stack("2 7 2 T 2 2")
    table = await wire.deal()
    wire.fail("token_edit", *[(401, 50027)] * 2)
    wire.fail("channel_edit", (403, 50013))
    await wire.slash(ADA, "hit")
    await clock.advance(1)
    await wire.click(ADA, table, "Hit")
    await clock.advance(130)
    assert "balance **900" in table.text
