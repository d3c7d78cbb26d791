"""The people whom an action concerns."""

from msgspec import Struct


class Caller(Struct, frozen=True):
    user_id: int
    name: str
    channel_id: int = 0
    interaction_id: int = 0
