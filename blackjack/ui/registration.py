"""Registers the slash commands, if Discord's own list differs from them, and reads their ids from that list.

Other code may have overwritten the list, so it is compared at every start.
"""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from discord import AppCommandOptionType, app_commands

from blackjack.text.words import CommandIds
from blackjack.ui.context import Context

log = logging.getLogger(__name__)

_SUBCOMMAND = AppCommandOptionType.subcommand.value
_COMPARED = (
    "name",
    "type",
    "description",
    "options",
    "contexts",
    "integration_types",
    "default_member_permissions",
    "nsfw",
    "required",
    "autocomplete",
    "choices",
    "channel_types",
    "min_value",
    "max_value",
    "min_length",
    "max_length",
)
"""The fields that the bot declares, of a command or an option. Discord adds others, such as ids."""


async def register_commands(tree: app_commands.CommandTree, context: Context) -> bool:
    """Only the leading process registers, but each needs the ids. Returns whether every command has one by now."""
    declared = [command.to_dict(tree) for command in tree.get_commands()]
    # tree.fetch_commands() drops the 0 that means "server" from contexts and install types, so this reads the JSON.
    listed = await tree.client.http.get_global_commands(tree.client.application_id or 0)
    if context.servers.runtime.shards.leads and _comparable(declared) != _comparable(listed):
        listed = [command.to_dict() for command in await tree.sync()]
        log.info("Registered the slash commands.")
    ids = {name: int(command["id"]) for command in listed for name in _full_names(command)}
    context.command_ids = CommandIds(ids)
    return all(name in ids for command in declared for name in _full_names(command))


def _full_names(command: Mapping[str, Any]) -> list[str]:
    """A group cannot be run. Its subcommands can, and they share its id."""
    subcommands = [option for option in command.get("options") or () if option["type"] == _SUBCOMMAND]
    return [f"{command['name']} {subcommand['name']}" for subcommand in subcommands] or [command["name"]]


def _comparable(commands: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Discord keeps the order of options, but not of commands."""
    return sorted(map(_declared_fields, commands), key=lambda command: command["name"])


def _declared_fields(node: Mapping[str, Any]) -> dict[str, Any]:
    fields = {name: node[name] for name in _COMPARED if not _is_blank(node.get(name))}
    if "default_member_permissions" in fields:
        # It is sent as a number, and comes back as text.
        fields["default_member_permissions"] = int(fields["default_member_permissions"])
    if "options" in fields:
        fields["options"] = [_declared_fields(option) for option in fields["options"]]
    return fields


def _is_blank(value: object) -> bool:
    """Discord leaves such fields out. A 0 is not blank: it is a limit, or "administrators only"."""
    return value is None or value is False or value == []
