"""The people whom an action concerns."""

from msgspec import Struct


class Member(Struct, frozen=True):
    """Someone in a server, under the name that they have there now."""

    user_id: int
    name: str


class Caller(Member, frozen=True):
    """The member who ran a command or pressed a button."""

    channel_id: int = 0
    interaction_id: int = 0
