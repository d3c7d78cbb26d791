"""What a player can check: a finished round, replayed from its seed, and the seals of rounds that are still to end."""

from msgspec import Struct

from blackjack.core.member import Caller
from blackjack.engine.proof import Proof, alterations
from blackjack.engine.shoe import commitment
from blackjack.reports.history import past_round, view_of_past_round
from blackjack.reports.refusals import NoRound, NoRoundYet, PrivateRound
from blackjack.tables.live.table import Table
from blackjack.tables.registry import Tables
from blackjack.tables.stored import TableKind
from blackjack.tables.view import RoundView


class CheckedRound(Struct, frozen=True):
    view: RoundView
    proof: Proof
    holds: bool


class Seal(Struct, frozen=True):
    """The commitment to a seed that is still secret."""

    commitment: str
    kind: TableKind
    channel_id: int
    round_number: int | None = None
    """None for a table's next round."""


class Verification(Struct, frozen=True):
    round: CheckedRound | None
    seals: list[Seal]


async def verify(tables: Tables, caller: Caller, number: int | None) -> Verification:
    """By default the caller's latest round. If they have none, the seals alone are an answer."""
    seals = [seal for table in await _tables_of(tables, caller) for seal in _seals_of(table)]
    try:
        past = await past_round(tables.server, number, caller.user_id)
        if any(seal.round_number == past.record.number for seal in seals):
            # It is paid, but the dealer's cards are still being revealed.
            raise NoRound(number=past.record.number)
    except (NoRound, NoRoundYet):
        if number or not seals:
            raise
        return Verification(None, seals)
    if past.record.private and caller.user_id not in past.user_ids:
        raise PrivateRound(number=past.record.number)
    view, proof = await view_of_past_round(tables.server, past), past.proof()
    return Verification(CheckedRound(view, proof, holds=not alterations(proof)), seals)


async def _tables_of(tables: Tables, caller: Caller) -> list[Table]:
    """Where the caller sits, or could bet next: in this channel, or alone."""
    solo = await tables.load(TableKind.SOLO.key(caller.user_id), caller.channel_id)
    here = [tables.by_key.get(kind.key(caller.channel_id)) for kind in (TableKind.SHARED, TableKind.TOURNAMENT)]
    found = [tables.of_player(caller.user_id), *here, solo]
    return list(dict.fromkeys([table for table in found if table]))


def _seals_of(table: Table) -> list[Seal]:
    state, kind, seals = table.state, TableKind.of(table.key), []
    if state.record and not table.between_rounds:
        seals.append(Seal(commitment(state.record.deal.seed), kind, table.channel_id, state.record.number))
    # After a restore, a table's new seed lasts only once the table has been stored again.
    is_stored = state.era == table.server.runtime.database.era
    if is_stored and (next_seal := table.view().next_seal):
        seals.append(Seal(next_seal, kind, table.channel_id))
    return seals
