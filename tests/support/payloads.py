"""The objects that the stand-in sends, with the fields that Discord documents for them."""

APPLICATION_ID = 1_200_000_000_000_000_001
MODERATOR_ID = 1_100_000_000_000_000_001
_WHEN = "2027-01-01T00:00:00.000000+00:00"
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
        "timestamp": _WHEN,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        **{key: [] for key in ("mentions", "mention_roles", "attachments", "embeds", "components")},
    }


def command(path, options):
    name, *subcommand = path.split()
    resolved = {"users": {}, "attachments": {}}
    listed = []
    for key, value in options.items():
        kind = {User: 6, File: 11, bool: 5, int: 4, str: 3}[type(value)]
        if kind == 6:
            resolved["users"][str(value)], value = user(value), str(value)
        elif kind == 11:
            resolved["attachments"][value["id"]], value = dict(value), value["id"]
        listed.append({"name": key, "type": kind, "value": value})
    if subcommand:
        listed = [{"name": subcommand[0], "type": 1, "options": listed}]
    return {"id": "1", "name": name, "type": 1, "options": listed, "resolved": resolved}


def interaction(id, token, kind, user_id, server_id, channel_id, data, clicked):
    rights = _MEMBER_RIGHTS | (_MANAGE_SERVER if user_id == MODERATOR_ID else 0)
    member = {"user": user(user_id), "roles": [], "joined_at": _WHEN, "flags": 0, "permissions": str(rights)}
    return {
        "id": str(id),
        "application_id": str(APPLICATION_ID),
        "type": kind,
        "token": token,
        "version": 1,
        "guild_id": str(server_id),
        "channel_id": str(channel_id),
        "channel": channel(channel_id, server_id),
        "member": member,
        "data": data,
        "locale": "en-US",
        "context": 0,
        "app_permissions": str(_MEMBER_RIGHTS),
        "attachment_size_limit": 10 << 20,
        **({"message": clicked} if clicked else {}),
    }
