"""The table of transitions in the docstring of `phases.py` is what happens."""

import re
from itertools import pairwise
from typing import NamedTuple

import pytest

from blackjack.engine.cards import ACE, VALUES
from blackjack.tables import phases
from blackjack.tables.stored import Stage, TableKind
from tests.support.random_play import RandomPlay

DEAL = "(a deal)"
ROUND = ["INSURANCE", "PLAYING", "DEALER", "RESULTS"]
LISTED = set(re.findall(r"^ *([A-Z]+|\(a deal\)|any)  +([A-Z]+|\(a deal\))  ", phases.__doc__, re.MULTILINE))


@pytest.fixture
def url(sqlite_url):
    """A phase is never stored."""
    return sqlite_url


class Sighting(NamedTuple):
    phase: str
    table_id: str
    round_number: int
    shows_an_ace: bool
    is_called_off: bool


def sighting_of(table):
    view, tournament = table.view(), table.state.tournament
    shows_an_ace = bool(view.round) and VALUES[view.round.dealer[0]] == ACE
    is_called_off = bool(tournament) and tournament.stage is Stage.CANCELLED
    return Sighting(view.phase.name, view.table_id, view.round_number, shows_an_ace, is_called_off)


def path_between(old, new):
    """The phases from one sighting to the next, with any that were passed at once."""
    if new.phase == "BETTING" and (new.is_called_off or new.table_id != old.table_id):
        return [old.phase] if old.phase == "BETTING" else ["any", "BETTING"]
    path = [old.phase]
    if new.round_number != old.round_number and new.round_number:
        path += [DEAL, "INSURANCE" if new.shows_an_ace else "PLAYING"]
    if path[-1] in ROUND and new.phase in ROUND:
        path += ROUND[ROUND.index(path[-1]) + 1 : ROUND.index(new.phase)]
    return path if path[-1] == new.phase else [*path, new.phase]


async def test_random_play_makes_every_listed_transition_and_no_other(world, monkeypatch):
    last, made, seen_whole = {}, set(), set()

    def see(table):
        new = sighting_of(table)
        path = path_between(last.get(table, new), new)
        last[table] = new
        made.update(pairwise(path))
        passes_no_phase = len([step for step in path if step != DEAL]) <= 2
        if passes_no_phase:
            seen_whole.update(pairwise(path))

    for seed, kind in enumerate(TableKind):
        await RandomPlay(world, monkeypatch, kind, seed, see).run(turns=600)
        await world.clock.advance(3600)
    assert made == seen_whole == LISTED
