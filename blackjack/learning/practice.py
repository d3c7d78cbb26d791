"""Practice: one situation after another, with weak spots coming back until they are learnt. Nothing is staked.

A drill is not stored. Its buttons carry it, with what its spot owed, so an answer that arrives twice counts once.
"""

import random
from enum import StrEnum, auto

from msgspec import Struct

from blackjack.core.feats import NO_FEATS, Feat, award
from blackjack.core.member import Caller
from blackjack.core.server import Server
from blackjack.engine.cards import Card
from blackjack.engine.hands import Move
from blackjack.engine.rules import CREDIT, Rules
from blackjack.learning.advice import Advice, advise
from blackjack.learning.lessons import ANSWERS_TO_MEND, Owed, owed_by, set_owed
from blackjack.learning.refusals import RulesChanged
from blackjack.odds.situations import INSURANCE_ANSWERS, Situation, deal_typical_situation, situation_of_cards
from blackjack.odds.spots import INSURANCE, HandKind, Spot, all_spots
from blackjack.odds.values import POINTS
from storage.book import Book

NOTIONAL_BET = 100 * CREDIT
"""What the worth of each move is told for, where nothing is staked."""

_MOST_WEAK_SHARE = 0.75
_NEW_WEIGHT = 8
"""A spot that is new comes this many times as often as one that is learnt."""

chance = random.Random()


class Topic(StrEnum):
    WEAK = auto()
    """Every spot, so also every weak one."""
    HARD = auto()
    SOFT = auto()
    PAIRS = auto()


_KINDS = {Topic.HARD: HandKind.HARD, Topic.SOFT: HandKind.SOFT, Topic.PAIRS: HandKind.PAIR}

Focus = Topic | Spot
"""A spot stands for its hand against every upcard. Practice starts with that spot."""


class Drill(Struct, frozen=True):
    """A situation to answer, and what its spot owed when it was dealt."""

    situation: Situation
    owed: int
    focus_is_learnt: bool = False
    """For practice of one hand."""


class Verdict(Struct, frozen=True):
    """An answer, judged."""

    advice: Advice
    move: Move
    feats: Feat = NO_FEATS
    """Those that it was the first to earn."""

    @property
    def is_right(self) -> bool:
        return not self.advice.situation.cost_of(self.move)


async def next_drill(server: Server, user_id: int, focus: Focus, after: Spot | None) -> Drill:
    odds = await server.runtime.odds.wait_for(server.settings.rules)
    owed = await owed_by(server, user_id)
    spot = pick_spot(odds.rules, owed, focus, after)
    is_learnt = isinstance(focus, Spot) and _hand_is_learnt(focus, owed)
    return Drill(deal_typical_situation(odds, spot, chance), owed.get(spot, 0), is_learnt)


async def answer_drill(
    server: Server, caller: Caller, cards: tuple[Card, ...], upcard: Card, owed: int, move: Move
) -> tuple[Verdict, int]:
    """Also returns what the spot owes now."""
    odds = await server.runtime.odds.wait_for(server.settings.rules)
    situation = situation_of_cards(odds, cards, upcard, is_insurance=move in INSURANCE_ANSWERS)
    if move not in situation.values:
        raise RulesChanged
    still_owed = ANSWERS_TO_MEND if situation.cost_of(move) else max(owed - 1, 0)

    def store(book: Book) -> Feat:
        account = book.open_account(caller.user_id, caller.name)
        set_owed(book, caller.user_id, situation.spot, still_owed)
        return award(account, Feat.LESSON_LEARNT if owed and not still_owed else NO_FEATS)

    feats = await server.commit([caller.user_id], store)
    return Verdict(advise(situation, NOTIONAL_BET), move, feats), still_owed


def pick_spot(rules: Rules, owed: Owed, focus: Focus, after: Spot | None) -> Spot:
    """A weak spot comes first, and none twice running. Weak ones then take from half to three in four of the turns."""
    if focus == INSURANCE and not rules.insurance:
        focus = Topic.WEAK
    # Insurance has no other spot to take turns with.
    if isinstance(focus, Spot) and (after is None or focus == INSURANCE):
        return focus
    spots = [spot for spot in [*all_spots(), INSURANCE] if spot != after and (rules.insurance or spot != INSURANCE)]
    spots = _within(focus, spots)
    weak = [spot for spot in spots if owed.get(spot)]
    others = [spot for spot in spots if not owed.get(spot) and _interest(spot, focus)]
    weak_share = 1 if after is None or not others else min(len(weak) / (len(weak) + 1), _MOST_WEAK_SHARE)
    if weak and chance.random() < weak_share:
        return chance.choices(weak, [owed[spot] for spot in weak])[0]
    weights = [_interest(spot, focus) * (1 if spot in owed else _NEW_WEIGHT) for spot in others]
    return chance.choices(others, weights)[0]


def _within(focus: Focus, spots: list[Spot]) -> list[Spot]:
    if isinstance(focus, Topic):
        return [spot for spot in spots if focus is Topic.WEAK or spot.kind is _KINDS[focus]]
    return [spot for spot in spots if spot.hand == focus.hand]


def _hand_is_learnt(focus: Spot, owed: Owed) -> bool:
    if any(count for spot, count in owed.items() if spot.hand == focus.hand):
        return False
    upcards = [focus.up] if focus == INSURANCE else POINTS
    return all(focus._replace(up=up) in owed for up in upcards)


def _interest(spot: Spot, focus: Focus) -> int:
    """How often a spot comes up unless it is weak. Hands that play the same against every upcard seldom do."""
    if isinstance(focus, Spot):
        return 1 if spot.has_drawn == focus.has_drawn else 0
    if spot.kind is HandKind.PAIR:
        return 2 if spot.total == 10 else 6
    if spot.kind is HandKind.INSURANCE:
        return 0
    if spot.has_drawn:
        is_in_doubt = 12 <= spot.total <= 16 if spot.kind is HandKind.HARD else 17 <= spot.total <= 18
        return 2 if is_in_doubt else 0
    is_in_doubt = 9 <= spot.total <= 16 if spot.kind is HandKind.HARD else spot.total <= 19
    return 6 if is_in_doubt else 1
