"""An export holds a connection and some megabytes, so few may run at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from blackjack.ui.refusals import ExportRunning

_MAX_EXPORTS = 2


class Exports:
    """The users and servers for which an export is running."""

    def __init__(self) -> None:
        self._owner_ids: set[int] = set()

    @contextmanager
    def one_for(self, owner_id: int) -> Iterator[None]:
        if owner_id in self._owner_ids or len(self._owner_ids) >= _MAX_EXPORTS:
            raise ExportRunning
        self._owner_ids.add(owner_id)
        try:
            yield
        finally:
            self._owner_ids.remove(owner_id)
