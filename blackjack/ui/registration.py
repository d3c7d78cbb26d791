"""Registers the slash commands, if Discord's own list differs from them. Other code may have overwritten that list."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from discord import app_commands

log = logging.getLogger(__name__)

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


async def register_commands(tree: app_commands.CommandTree) -> bool:
    declared = [command.to_dict(tree) for command in tree.get_commands()]
    # tree.fetch_commands() drops the 0 that means "server" from contexts and install types, so this reads the JSON.
    listed = await tree.client.http.get_global_commands(tree.client.application_id or 0)
    if _comparable(declared) != _comparable(listed):
        await tree.sync()
        log.info("Registered the slash commands.")
    return True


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
