import pytest

from blackjack.core.settings import SECTIONS
from blackjack.text.words import words_in
from tests.support.payloads import MODERATOR_ID
from tests.support.wire import ADA, SERVER


async def pick(wire, message, value, user=MODERATOR_ID):
    return (await wire.handled(wire.discord.choose(user, SERVER, message, value))).message


async def open_setting(wire, key):
    panel = (await wire.slash(MODERATOR_ID, "mod settings")).message
    await wire.click(MODERATOR_ID, panel, f"panel:{SECTIONS[key]}")
    return await pick(wire, panel, key)


def settings_of(wire):
    return wire.bot.servers.get(SERVER).settings


async def test_every_setting_is_reached_by_its_plain_name_and_leads_back(wire):
    panel = (await wire.slash(MODERATOR_ID, "mod settings")).message
    assert panel.private
    for key, section in SECTIONS.items():
        await wire.click(MODERATOR_ID, panel, f"panel:{section}")
        name = words_in().say(f"setting_name.{key}")
        assert {option["value"]: option["label"] for option in panel.select["options"]}[key] == name
        assert f"{name}: " in panel.text
        await pick(wire, panel, key)
        assert words_in().say(f"setting.{key}") in panel.text
        await wire.click(MODERATOR_ID, panel, "Back")
        assert f"{name}: " in panel.text


async def test_a_switch_takes_one_press_and_can_go_back_to_its_default(wire):
    panel = await open_setting(wire, "hints")
    assert "Default" not in panel.buttons
    await wire.click(MODERATOR_ID, panel, "Turn off")
    assert "Set `hints`: on → off" in panel.text
    assert not settings_of(wire).table.hints
    await wire.click(MODERATOR_ID, panel, "Default")
    assert wire.bot.servers.get(SERVER).overrides == {}


async def test_a_setting_with_few_values_lists_them(wire):
    panel = await open_setting(wire, "turns")
    await pick(wire, panel, "in_order")
    assert settings_of(wire).table.turns == "in_order"
    assert [option["label"] for option in panel.select["options"] if option["default"]] == ["in order"]


@pytest.mark.parametrize(("typed", "stored", "answer"), [("2.5k", 2500, "500 → 2,500"), ("2", 500, "from 5 to")])
async def test_any_other_is_typed_in_a_form_and_checked(wire, typed, stored, answer):
    panel = await open_setting(wire, "max_bet")
    submitted = await wire.submit(await wire.click(MODERATOR_ID, panel, "Change…"), typed)
    assert answer in submitted.message.text
    assert settings_of(wire).table.max_bet == stored


@pytest.mark.parametrize("label", ["Turn off", "Back"])
async def test_the_panel_checks_rights_at_each_press(wire, label):
    panel = await open_setting(wire, "hints")
    assert "Manage Server" in (await wire.click(ADA, panel, label)).message.text
    assert settings_of(wire).table.hints


async def test_the_currency_may_be_a_servers_emoji(wire, stack):
    stack("T 7 9 T")
    emoji = "<:gold_coin:123456789012345678>"
    panel = await open_setting(wire, "currency")
    await wire.submit(await wire.click(MODERATOR_ID, panel, "Change…"), emoji)
    assert f"1,000 {emoji}" in (await wire.slash(ADA, "balance")).message.text
    assert f"Bet 25 · balance 975 {emoji}" in (await wire.slash(ADA, "blackjack", bet=f"25 {emoji}")).message.text
