"""Why a bet, a move or a seat is refused."""

from msgspec import Struct

from blackjack.core.refusals import Refusal


class Offers(Struct, frozen=True):
    """Bets that can be placed with one press."""

    table_key: str
    after_round: int
    amounts: tuple[int, ...]


# Bets


class BadBet(Refusal):
    lowest: int
    highest: int


class BetOutOfRange(Refusal):
    lowest: int
    highest: int


class ChooseAnotherBet(Refusal):
    """A bet that cannot be kept to, with those that can."""

    offers: Offers


class BetNotShown(ChooseAnotherBet): ...


class BetOutsideLimits(ChooseAnotherBet):
    bet: int
    lowest: int
    highest: int


class BetOverFunds(ChooseAnotherBet):
    bet: int
    funds: int


class OwnHandInstead(ChooseAnotherBet): ...


class StillBetting(Refusal):
    count: int


class BetFirst(Refusal): ...


class BetAtLimit(Refusal):
    lowest: int
    highest: int


class AlreadyIn(Refusal): ...


# Moves


class Stale(Refusal):
    """The button belongs to a moment that has passed. On a table's message, the answer is a redraw."""


class TooSoon(Refusal): ...


class OldButton(Refusal): ...


class NoHand(Refusal): ...


class Spectator(Refusal): ...


class NotYourTable(Refusal): ...


class NotYourTurn(Refusal): ...


class HandFinished(Refusal): ...


class TimeRanOut(Refusal): ...


class CardComing(Refusal): ...


class InsuranceFirst(Refusal): ...


class NoInsurance(Refusal): ...


class AlreadyAnswered(Refusal): ...


class EvenMoneyFirst(Refusal): ...


class NoEvenMoney(Refusal): ...


class InsuranceOff(Refusal): ...


class SurrenderOff(Refusal): ...


class SplittingOff(Refusal): ...


class NoDoubleAfterSplit(Refusal): ...


class NoDoubleOnTotal(Refusal):
    totals: str
    total: int


class NoMoreSplits(Refusal):
    hands: int


class CannotHit(Refusal): ...


class CannotDouble(Refusal): ...


class CannotSplit(Refusal): ...


class CannotSurrender(Refusal): ...


# Seats


class PlayingElsewhere(Refusal):
    channel_id: int


class TableFull(Refusal):
    seats: int


class NotSeated(Refusal): ...


# Tournaments


class TournamentRunning(Refusal): ...


class TournamentOver(Refusal): ...


class TournamentJustEnded(Refusal): ...


class TournamentNotStarted(Refusal): ...


class TournamentTerms(Refusal):
    buy_in: int
    count: int
    """How many hands it lasts."""
    table_key: str
    table_id: str


class NotEntered(Refusal): ...


class OnlyWatching(Refusal): ...


class TooFewEntrants(Refusal): ...


class ShortOfChips(Refusal):
    need: int
    balance: int


class OutOfChips(Refusal): ...


class BetsClosed(Refusal): ...


class BadBuyIn(Refusal): ...


class BuyInOverCap(Refusal):
    allowance: int
    highest: int


class LastSeasonsTournament(Refusal): ...


class FreeTournamentsOnly(Refusal): ...


class PrizeOverCap(Refusal):
    pot: int
    name: str
    allowance: int
