"""All that `ui/` may know of a table in memory. It gets views, and says where it has shown them."""

from typing import Protocol

from blackjack.tables.phases import Phase
from blackjack.tables.view import TableView

REMINDER_SECONDS = 10
"""How long before its deadline a seat is reminded."""


class Audience(Protocol):
    """Whatever shows a table. Its calls return at once."""

    def changed(self) -> None: ...

    def remind(self, user_ids: list[int]) -> None: ...


class TableHandle(Protocol):
    """A table with none of its cards in reach, and nothing that can be assigned."""

    @property
    def key(self) -> str: ...

    @property
    def channel_id(self) -> int: ...

    @property
    def message_id(self) -> int:
        """The public message that shows it, or 0."""

    @property
    def revision(self) -> int:
        """It goes up whenever the view changes."""

    @property
    def phase(self) -> Phase: ...

    @property
    def must_resume(self) -> bool:
        """Whether cards are out, or people sit and wait for the next round."""

    @property
    def is_shared(self) -> bool: ...

    @property
    def is_private(self) -> bool:
        """Whether it must never be shown in the channel."""

    @property
    def is_changing(self) -> bool:
        """Whether whoever asked for a change is still waiting to hear of it."""

    @property
    def audience(self) -> Audience | None: ...

    def has_cards(self, user_id: int) -> bool: ...

    def reminder_stands(self, user_id: int) -> bool:
        """Whether the wait of which the user was reminded still goes on."""

    def view(self, seat_of: int | None = None) -> TableView:
        """What everyone may see, or that with only one user's seat in it."""

    def watch(self, audience: Audience) -> None: ...

    def was_shown_to(self, user_id: int) -> None: ...

    def was_moved(self, channel_id: int, message_id: int) -> None: ...

    def lost_its_message(self) -> None: ...
