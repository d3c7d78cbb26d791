"""Keeps the manual, the example config and the catalogue of words true."""

import re
import tomllib

import pytest
from discord import app_commands

from blackjack import cli
from blackjack.config import Config, load_config
from blackjack.core.settings import SECTIONS
from blackjack.engine.hands import Move
from blackjack.engine.payout import Outcome
from blackjack.moderation.log import ActionKind
from blackjack.text.words import words_in
from blackjack.ui.commands import FEATURES
from blackjack.ui.routing import Router
from blackjack.wallets.reasons import EntryReason
from tests.support.process import ROOT
from tests.support.refusals import REFUSALS

SOURCE = "".join(path.read_text("utf-8") for path in (ROOT / "blackjack").rglob("*.py"))


def page(name):
    return (ROOT / name).read_text("utf-8")


def test_the_manual_lists_every_slash_command_with_its_options():
    spelt = set()
    for top in Router(None, FEATURES).commands():
        for command in top.commands if isinstance(top, app_commands.Group) else [top]:
            options = [option.name if option.required else f"[{option.name}]" for option in command.parameters]
            spelt.add(" ".join([f"/{command.qualified_name}", *options]))
    cells = re.findall(r"^\| (`/.*?) \|", page("docs/playing.md") + page("docs/moderating.md"), re.M)
    assert set(re.findall(r"`(.+?)`", " ".join(cells))) == spelt


def test_the_manual_lists_every_host_command():
    commands = re.findall(r"^    (\w+)  ", cli.parser().format_help(), re.M)
    assert sorted(re.findall(r"^\| `blackjack-bot (\w+)", page("docs/hosting.md"), re.M)) == sorted(commands)


def test_the_example_config_shows_every_key_at_its_default():
    config = load_config(ROOT / "config.example.toml")
    assert config == Config(ROOT)
    for name, values in tomllib.loads(page("config.example.toml")).items():
        section = getattr(config, name, None) or getattr(config.defaults, name)
        assert tuple(values) == section.__struct_fields__


@pytest.mark.parametrize(
    ("section", "names"),
    [
        ("refused", [kind.code for kind in REFUSALS]),
        ("reason", EntryReason),
        ("move", Move),
        ("outcome", Outcome),
        ("setting", SECTIONS),
        ("setting_name", SECTIONS),
    ],
)
def test_every_name_has_its_words(section, names):
    assert {key.removesuffix(".one") for key in words_in().section(section)} == set(names)


def test_words_that_are_asked_for_exist_and_the_rest_are_used():
    sections = "|".join({key.partition(".")[0] for key in words_in().catalogue})
    asked = set(re.findall(rf"""["']((?:{sections})\.\w+)["']""", SOURCE))
    assert asked | {f"action.{kind}" for kind in ActionKind} <= words_in().catalogue.keys()
    built = tuple(re.findall(r'f"((?:\w+\.)+)\{', SOURCE))
    used = asked | {f"{key}.one" for key in asked}
    assert [key for key in words_in().catalogue if key not in used and not key.startswith(built)] == []
    assert [kind for kind in REFUSALS if len(re.findall(rf"\b{kind.__name__}\b", SOURCE)) < 2] == []


def test_links_between_pages_lead_somewhere():
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8")):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
