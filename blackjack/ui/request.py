"""One command or click, as its handler sees it."""

from collections.abc import Awaitable, Callable
from typing import Any

import discord

from blackjack.core.member import Caller, Member
from blackjack.core.server import DIRECT_MESSAGES
from blackjack.moderation.log import LogLine
from blackjack.text.names import clean_name
from blackjack.ui.confirmations import Confirmation
from blackjack.ui.context import Context
from blackjack.ui.delivery.reply import Reply
from blackjack.ui.ranks import Rank
from blackjack.ui.refusals import IsBot, NeedsManageServer, NotModerator, ServerOnly, WrongChannel
from blackjack.ui.screens.buttons import confirmation
from blackjack.ui.screens.moderation import action_answer, log_post
from blackjack.ui.screens.style import Look
from storage.rows import Action


def member_of(user: discord.User | discord.Member) -> Member:
    if user.bot:
        raise IsBot
    return Member(user.id, clean_name(user.display_name))


class Request:
    """Who asks, in which server and language, with what rights, and the reply that they are waiting for."""

    def __init__(self, interaction: discord.Interaction, context: Context) -> None:
        self.interaction = interaction
        self.context = context
        self.tables = context.servers.tables_of(interaction.guild_id or DIRECT_MESSAGES)
        self.server = self.tables.server
        user = interaction.user
        self.user_id = user.id
        self.caller = Caller(user.id, clean_name(user.display_name), interaction.channel_id or 0, interaction.id)
        self.words = context.words_for(self.server)
        self.options: dict[str, Any] = {}
        """A command's options as far as they are filled in, since suggestions for one may depend on another."""
        self.reply = Reply(interaction, context.outbox, self.words.say("confirm.answered_below"))

    @property
    def look(self) -> Look:
        return Look(self.words, self.context.emoji.show)

    @property
    def is_in_server(self) -> bool:
        return self.server.id != DIRECT_MESSAGES

    @property
    def picked(self) -> list[str]:
        """What was picked in a menu. Any other interaction picks nothing."""
        data: Any = self.interaction.data
        return list(data.get("values", ()))

    @property
    def typed_in_form(self) -> str:
        """The text of a form that has one field."""
        data: Any = self.interaction.data
        return str(data["components"][0]["component"]["value"])

    # Checks, made each time that a command or button runs

    @property
    def manages_server(self) -> bool:
        permissions = self.interaction.permissions
        return permissions.manage_guild or permissions.administrator

    @property
    def is_moderator(self) -> bool:
        user, role = self.interaction.user, self.server.settings.server.mod_role
        return isinstance(user, discord.Member) and (self.manages_server or user.get_role(role) is not None)

    def require(self, rank: Rank) -> None:
        if rank is Rank.MEMBER:
            return
        self.require_server()
        if not self.is_moderator:
            raise NotModerator
        if rank is Rank.MANAGER and not self.manages_server:
            raise NeedsManageServer

    def require_server(self) -> None:
        if not self.is_in_server:
            raise ServerOnly

    def require_play_channel(self) -> None:
        if channel_ids := self.server.settings.server.channels:
            channel = self.interaction.channel
            parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
            if self.caller.channel_id not in channel_ids and parent_id not in channel_ids:
                raise WrongChannel(channel_ids=channel_ids)

    def other_member(self, user: discord.User | None) -> Member | None:
        """Whom an optional `member` names, unless that is the caller."""
        if user is None or user.id == self.user_id:
            return None
        self.require_server()
        return member_of(user)

    # Answers that more than one feature gives

    async def ask_to_confirm(
        self, preview: str, run: Callable[[], Awaitable[str]], rank: Rank = Rank.MEMBER, rows: int = 0
    ) -> None:
        token = self.context.confirmations.add(Confirmation(self.user_id, rank, run, rows))
        await self.reply.private(**confirmation(self.words, preview, token))

    def report(self, action: Action, undone: Action | None = None) -> str:
        """Post a moderator's action in the log channel, and return the words for the moderator."""
        line = LogLine(action, undone)
        self.context.outbox.posts.post(self.server.settings.server.log_channel, log_post(self.words, line))
        return action_answer(self.words, line)
