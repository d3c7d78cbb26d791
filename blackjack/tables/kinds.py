"""What each kind of table plays for, and how it seats people. Nothing else about them differs."""

from typing import NamedTuple

from blackjack.tables.seating.base import Seating
from blackjack.tables.seating.tournament import Entrants
from blackjack.tables.seating.walk_in import Shared, Solo
from blackjack.tables.stakes.base import Stakes
from blackjack.tables.stakes.chips import Chips
from blackjack.tables.stakes.credits import Credits
from blackjack.tables.stored import TableKind, decode_table
from storage.rows import TableRow


class Format(NamedTuple):
    """The two things that make a kind of table."""

    stakes: Stakes
    seating: Seating


_FORMATS = {
    TableKind.SOLO: Format(Credits(), Solo()),
    TableKind.SHARED: Format(Credits(), Shared()),
    TableKind.TOURNAMENT: Format(Chips(), Entrants()),
}


def format_of(key: str) -> Format:
    return _FORMATS[TableKind.of(key)]


def stakes_of(row: TableRow) -> dict[int, int]:
    """What the ledger should be holding for a stored table. Raises ValueError if that is damaged."""
    return format_of(row.key).stakes.at_stake(*decode_table(row.state))
