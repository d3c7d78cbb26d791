"""Sees to it that a Share button posts once. Its first press removes it, but a second can already be on its way."""

from collections import deque

_MESSAGES_KEPT = 1000


class Shares:
    """The latest messages whose Share was pressed."""

    def __init__(self) -> None:
        self._message_ids: deque[int] = deque(maxlen=_MESSAGES_KEPT)

    def is_first(self, message_id: int) -> bool:
        """Note a press, and return whether it is that message's first."""
        if message_id in self._message_ids:
            return False
        self._message_ids.append(message_id)
        return True
