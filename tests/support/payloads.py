"""The objects that the stand-in sends, with the fields that Discord documents for them."""

APPLICATION_ID = 1_200_000_000_000_000_001
MODERATOR_ID = 1_100_000_000_000_000_001
PRIVATE, LOADING = 1 << 6, 1 << 7
"""Flags of a message."""
WHEN = "2027-01-01T00:00:00.000000+00:00"
_MEMBER_RIGHTS = 277_025_508_352
_MANAGE_SERVER = 1 << 5


class User(int):
    """An option that names a user."""


class File(dict):
    """An option that is an attachment."""


def user(id, bot=False):
    return {
        "id": str(id),
        "username": f"player{id % 100_000}",
        "discriminator": "0",
        "avatar": None,
        "bot": bot,
    }


def application():
    return {
        "id": str(APPLICATION_ID),
        "name": "Blackjack",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(MODERATOR_ID),
        "verify_key": "0",
        "flags": 0,
    }


def ready(shard, count, gateway):
    return {
        "v": 10,
        "user": user(APPLICATION_ID, bot=True),
        "guilds": [],
        "session_id": str(shard),
        "resume_gateway_url": gateway,
        "shard": [shard, count],
        "application": {"id": str(APPLICATION_ID), "flags": 0},
    }


def channel(id, server_id):
    return {"id": str(id), "type": 0, "name": "blackjack", "position": 0, "guild_id": str(server_id)}


def guild(id):
    """Its one text channel has the next id."""
    return {
        "id": str(id),
        "name": "Server",
        "member_count": 2,
        "roles": [],
        "channels": [channel(id + 1, id)],
    }


def message(id, channel_id):
    return {
        "id": str(id),
        "channel_id": str(channel_id),
        "author": user(APPLICATION_ID, bot=True),
        "type": 20,
        "flags": 0,
        "content": "",
        "timestamp": WHEN,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        **{key: [] for key in ("mentions", "mention_roles", "attachments", "embeds", "components")},
    }


def command(path, options, focused=None):
    name, *subcommand = path.split()
    resolved = {"users": {}, "attachments": {}}
    listed = []
    for key, value in options.items():
        kind = {User: 6, File: 11, bool: 5, int: 4, str: 3}[type(value)]
        if kind == 6:
            resolved["users"][str(value)], value = user(value), str(value)
        elif kind == 11:
            resolved["attachments"][value["id"]], value = dict(value), value["id"]
        listed.append({"name": key, "type": kind, "value": value} | ({"focused": True} if key == focused else {}))
    if subcommand:
        listed = [{"name": subcommand[0], "type": 1, "options": listed}]
    return {"id": "1", "name": name, "type": 1, "options": listed, "resolved": resolved}


def registered(command, id):
    """A command as Discord lists it: with ids and defaults of its own, and without the fields that say nothing."""
    rights = command.get("default_member_permissions")
    return _without_blanks(command) | {
        "id": str(id),
        "application_id": str(APPLICATION_ID),
        "version": str(id),
        "default_member_permissions": None if rights is None else str(rights),
        "dm_permission": command.get("dm_permission", True),
        "contexts": command.get("contexts"),
        "integration_types": command.get("integration_types") or [0, 1],
        "nsfw": command.get("nsfw", False),
    }


def _without_blanks(node):
    kept = {key: value for key, value in node.items() if value is not False and value not in (None, [])}
    if "options" in kept:
        kept["options"] = [_without_blanks(option) for option in kept["options"]]
    return kept


def filled_form(form, texts):
    """Each of its fields is a label that holds a text box."""
    boxes = [
        {"type": 4, "custom_id": label["component"]["custom_id"], "value": text}
        for label, text in zip(form["components"], texts, strict=True)
    ]
    return {"custom_id": form["custom_id"], "components": [{"type": 18, "component": box} for box in boxes]}


def interaction(id, token, kind, user_id, server_id, channel_id, data, clicked):
    """With a `server_id` of 0, it comes from a direct message."""
    if server_id:
        rights = _MEMBER_RIGHTS | (_MANAGE_SERVER if user_id == MODERATOR_ID else 0)
        member = {"user": user(user_id), "roles": [], "joined_at": WHEN, "flags": 0, "permissions": str(rights)}
        origin = {"context": 0, "guild_id": str(server_id), "channel": channel(channel_id, server_id), "member": member}
    else:
        origin = {"context": 1, "channel": {"id": str(channel_id), "type": 1}, "user": user(user_id)}
    return {
        "id": str(id),
        "application_id": str(APPLICATION_ID),
        "type": kind,
        "token": token,
        "version": 1,
        "channel_id": str(channel_id),
        **origin,
        "data": data,
        "locale": "en-US",
        "app_permissions": str(_MEMBER_RIGHTS),
        "attachment_size_limit": 10 << 20,
        **({"message": clicked} if clicked else {}),
    }
