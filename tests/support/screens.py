"""What the stand-in's users have before them: messages, and the interactions that they start."""

import asyncio
import re
from copy import deepcopy

from tests.support.payloads import PRIVATE


def without_links(text):
    """With each linked command as the catalogue spells it."""
    return re.sub(r"<(/[a-z -]+):\d+>", r"`\1`", text)


class Interaction:
    def __init__(self, id, user_id, server_id, channel_id, clicked, at):
        self.id, self.user_id, self.server_id, self.channel_id, self.at = id, user_id, server_id, channel_id, at
        self.message = clicked
        """What @original means: the clicked message, until the answer is a new one."""
        self.answered = asyncio.get_running_loop().create_future()
        self.answer_type = self.seconds = None
        self.followups = []
        self.form = None
        """The form that it was answered with."""
        self.suggestions = None
        """The values that it was answered with, by label."""


class Message(dict):
    """The payload, as Discord would send it now."""

    watcher = None

    @property
    def text(self):
        parts = [self["content"] or "", *(embed.get("description", "") for embed in self["embeds"])]
        return without_links("\n".join(filter(None, parts)))

    @property
    def private(self):
        return bool(self["flags"] & PRIVATE)

    @property
    def controls(self):
        """Its buttons and selects, by id."""
        return {control["custom_id"]: control for row in self["components"] for control in row["components"]}

    @property
    def buttons(self):
        """The ids of those that can be pressed, by label."""
        return {
            button["label"]: button["custom_id"]
            for row in self["components"]
            for button in row["components"]
            if "label" in button and not button.get("disabled")
        }

    @property
    def select(self):
        [select] = [control for control in self.controls.values() if "label" not in control]
        return select

    def snapshot(self):
        """A click on this is one that Discord accepted now, and that reaches the bot after the message has changed."""
        return Message(deepcopy(dict(self)))

    async def edited(self):
        self.watcher = asyncio.get_running_loop().create_future()
        await self.watcher
