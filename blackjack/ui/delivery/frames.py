"""What delivery asks of whoever draws a table. A frame is one drawing of it."""

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

import discord

from blackjack.ui.delivery.failures import AUTOMOD
from blackjack.ui.payload import Payload

T = TypeVar("T")


class Follower(Protocol):
    """Draws for a private message that keeps up with a table."""

    @property
    def is_finished(self) -> bool: ...

    def next_frame(self) -> Payload | None:
        """None if it would show what the last one did."""

    def drop_names(self) -> bool:
        """Leave users' text out from now on, since AutoMod blocks it. Returns False if it was out already."""


class Frames(Follower, Protocol):
    """Draws the whole table."""

    def next_frame(self) -> Payload: ...

    def for_public(self) -> Payload:
        """The next frame, for the public message. What that showed last decides its `farewell`."""

    def farewell(self) -> Payload | None:
        """None if the public message may stay as it is when the table leaves it.

        Otherwise the message is deleted, and becomes this if it cannot be.
        """

    def reminder(self, user_ids: list[int]) -> str: ...


async def send_past_automod(send: Callable[..., Awaitable[T]], follower: Follower, frame: Payload) -> T:
    """If AutoMod blocks the frame, draw it again without its users' text."""
    try:
        return await send(**frame)
    except discord.HTTPException as error:
        if error.code != AUTOMOD:
            raise
        follower.drop_names()
        return await send(**(follower.next_frame() or frame))
