"""What delivery asks of whoever draws a table. A frame is one drawing of it."""

from typing import Protocol

from blackjack.ui.payload import Payload


class Frames(Protocol):
    def for_copy(self) -> Payload:
        """The table as it is now, for a private message."""

    def for_public(self) -> Payload:
        """The same, for the public message. What it showed last decides its `farewell`."""

    def farewell(self) -> Payload | None:
        """What the public message should become if the table leaves it now. None leaves it as it is."""

    def moved(self) -> Payload:
        """For a message that the table never came to."""

    def reminder(self, user_ids: list[int], deadline: float) -> str: ...

    def note_change(self) -> None: ...

    def drop_names(self) -> bool:
        """Leave users' text out from now on, since AutoMod blocks it. Returns False if it was out already."""
