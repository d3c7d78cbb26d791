"""The stand-in's channels and roles, and what the bot may see and do in them."""

from dataclasses import dataclass

from discord import ChannelType, Permissions

from tests.support import payloads

INVITED = Permissions(view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True)
"""What the bot's invite link asks for."""
_OBFUSCATED = 1 << 17
_THREADS = (ChannelType.news_thread, ChannelType.public_thread, ChannelType.private_thread)


@dataclass
class Role:
    id: int
    server_id: int
    name: str

    def payload(self):
        return {"id": str(self.id), "name": self.name, "permissions": "0", "position": 1, "flags": 0}


@dataclass
class Channel:
    id: int
    server_id: int
    name: str
    kind: ChannelType
    rights: Permissions
    """The bot's."""
    parent_id: int | None = None

    @property
    def is_thread(self):
        return self.kind in _THREADS

    @property
    def takes_posts(self):
        sends = self.rights.send_messages_in_threads if self.is_thread else self.rights.send_messages
        return sends and self.rights.embed_links

    def payload(self):
        """As an interaction carries it, which is never hidden."""
        payload = payloads.channel(self.id, self.server_id) | {"name": self.name, "type": self.kind.value}
        if self.is_thread:
            metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": payloads.WHEN}
            counts = {"owner_id": "1", "message_count": 0, "member_count": 0}
            return payload | counts | {"parent_id": str(self.parent_id), "thread_metadata": metadata}
        return payload | {"bitrate": 64_000, "user_limit": 0}

    def on_gateway(self):
        """Its rights come as an overwrite for everyone, and a hidden channel's say only that it cannot be viewed."""
        if self.rights.view_channel:
            allow, deny, hidden = self.rights.value, Permissions.all().value & ~self.rights.value, {}
        else:
            allow, deny, hidden = 0, Permissions.view_channel.flag, {"name": "___hidden___", "flags": _OBFUSCATED}
        overwrite = {"id": str(self.server_id), "type": 0, "allow": str(allow), "deny": str(deny)}
        return self.payload() | {"permission_overwrites": [overwrite]} | hidden


class Places:
    """Any channel that was not added here is a text channel in which the bot may do everything."""

    def __init__(self):
        self.channels, self.roles = {}, {}
        self.has_bot_user = True
        """False for an application that was added with its commands alone."""

    def guild(self, server_id):
        channels = [channel for channel in self.channels.values() if channel.server_id == server_id]
        guild = payloads.guild(server_id)
        everyone = Role(server_id, server_id, "@everyone").payload() | {"permissions": str(INVITED.value)}
        bot = {"user": payloads.user(payloads.APPLICATION_ID, bot=True), "roles": [], "flags": 0}
        guild["members"], guild["roles"] = [bot], [everyone]
        guild["roles"] += [role.payload() for role in self.roles.values() if role.server_id == server_id]
        guild["channels"] += [channel.on_gateway() for channel in channels if not channel.is_thread]
        guild["threads"] = [thread.payload() for thread in channels if thread.is_thread and thread.rights.view_channel]
        return guild

    def resolved(self, picked):
        """What comes with the channels or roles that were picked in a select."""
        found = {}
        for place in picked:
            payload = place.payload()
            if isinstance(place, Channel):
                payload["permissions"] = str(Permissions.all().value)
                if self.has_bot_user:
                    payload["app_permissions"] = str(place.rights.value)
            found.setdefault("channels" if isinstance(place, Channel) else "roles", {})[str(place.id)] = payload
        return found

    def refusal(self, channel_id, posting):
        """The error code for a request that the bot makes there with its own token, or None."""
        channel = self.channels.get(channel_id)
        if not self.has_bot_user or (channel and not channel.rights.view_channel):
            return 50001
        return 50013 if posting and channel and not channel.takes_posts else None
