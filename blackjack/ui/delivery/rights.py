"""What the bot may see and do in a server's channels."""

import discord

AnyChannel = discord.abc.GuildChannel | discord.Thread

_HIDDEN_NAME = "___hidden___"


def invite_link(application_id: int) -> str:
    """Answers need no permission. These are for the log channel, and for edits once a token has expired."""
    rights = discord.Permissions(view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True)
    return discord.utils.oauth_url(application_id, permissions=rights, scopes=("bot", "applications.commands"))


def is_hidden(channel: AnyChannel) -> bool:
    """Of a channel that the bot cannot view, the gateway gives the true id and type, but not the name."""
    return channel.name == _HIDDEN_NAME


def known_rights(channel: object) -> discord.Permissions | None:
    """The bot's, as the gateway last told them. None for what the cache does not hold, such as an archived thread."""
    if not isinstance(channel, AnyChannel):
        return None
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return None
    return discord.Permissions.none() if is_hidden(channel) else channel.permissions_for(channel.guild.me)
