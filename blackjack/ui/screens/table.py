"""A table as one embed. It shows only what the table has revealed, and always fits Discord's limits."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

import discord

from blackjack.engine.rules import Rules
from blackjack.engine.shoe import commitment
from blackjack.tables.live.table import Phase, Table
from blackjack.tables.seating.tournament import pot
from blackjack.tables.stored import MIN_CHIP_BET, STARTING_CHIPS, Stage, TableKind, Tournament
from blackjack.text.words import say
from blackjack.ui.card_emoji import CardFaces, as_text
from blackjack.ui.screens import hands

FELT, WON, LOST, EVEN = 0x1F7A4D, 0xE8B931, 0xC0392B, 0x8A8F98
MAX_DESCRIPTION = 4096
_SEAL_DIGITS = 32


def fit(describe: Callable[[hands.ShowCards, bool], list[str]], faces: CardFaces, names: bool = True) -> str:
    """Give up the emoji, then the names, as far as it takes to fit. `describe` takes cards and names."""
    for show, named in ((faces.show, names), (as_text, names), (as_text, False)):
        text = "\n".join(describe(show, named))
        if len(text) <= MAX_DESCRIPTION // 2 or len(text.encode("utf-16-le")) <= 2 * MAX_DESCRIPTION:
            return text
    return text[: MAX_DESCRIPTION // 2]


@lru_cache(maxsize=4096)
def player_name(name: str, number: int, named: bool) -> str:
    return say("table.name", name=(name or say("table.former")) if named else say("table.anonymous", number=number))


def bet_on_show(table: Table, user_id: int, description: str) -> int | None:
    """The user's next bet, if this text of the table's message shows it. A message can lag behind its table."""
    player = table.state.players.get(user_id)
    if player is None:
        bet = table.venue.settings.table.limits.default
        words = say("table.offer_to_others", bet=bet)
    else:
        bet = player.usual_bet
        words = _offer(table, player_name(player.name, 0, True), bet)
    return bet if words in description else None


def _offer(table: Table, name: str, bet: int) -> str:
    return say("table.next_bet" if table.kind is TableKind.SOLO else "table.offer", name=name, bet=bet)


def decks(rules: Rules) -> str:
    return say("rule.one_deck") if rules.decks == 1 else say("rule.decks", count=rules.decks)


@lru_cache(maxsize=256)
def rules_summary(rules: Rules) -> str:
    dealer = say("rule.hits_soft_17" if rules.hit_soft_17 else "rule.stands_on_17")
    return say("table.footer_rules", pays=rules.blackjack_pays, dealer=dealer, decks=decks(rules))


def table_embed(
    table: Table, faces: CardFaces, names: bool = True, prompts: bool = True, only_seat: int | None = None
) -> discord.Embed:
    """Without `prompts`, it says nothing of what comes next, as suits a message left behind."""
    phase, state = table.phase, table.state

    def describe(show: hands.ShowCards, named: bool) -> list[str]:
        scene = _Scene(table, phase, show, named)
        lines = [] if phase is Phase.BETTING else scene.round(only_seat)
        below = scene.prompts() if prompts else []
        return [*lines, "", *below] if lines and below else lines + below

    colour = FELT
    if phase is Phase.RESULTS and table.kind is TableKind.SOLO and state.record:
        net = state.record.nets[0]
        colour = WON if net > 0 else LOST if net < 0 else EVEN
    embed = discord.Embed(title=_title(table), description=fit(describe, faces, names), colour=colour)
    return embed.set_footer(text=_footer(table, phase))


def _title(table: Table) -> str:
    tournament = table.state.tournament
    if tournament is None:
        return say("table.title")
    if table.round is None:
        return say("tournament.title")
    return say("tournament.title_hand", hand=tournament.played + table.state.live, hands=tournament.hands)


def _footer(table: Table, phase: Phase) -> str:
    state = table.state
    if phase is Phase.BETTING or state.record is None:
        parts = [rules_summary(table.venue.settings.rules)]
    else:
        deal = state.record.deal
        parts = [say("table.footer_round", number=state.record.number), rules_summary(deal.rules)]
        if not deal.rules.shuffle_every_round:
            parts.append(say("table.footer_left" if deal.shoe else "table.footer_shuffled", count=len(deal.cards)))
    lines = [" · ".join(parts)]
    if state.record and state.rounds == 1 and table.kind is TableKind.SOLO:
        # There was no message to show this one in beforehand.
        lines.append(_seal("table.footer_seal", state.record.deal.seed))
    if state.open:
        lines.append(_seal("table.footer_next_seal", state.seed))
    return "\n".join(lines)


@lru_cache(maxsize=4096)
def _seal(key: str, seed: bytes) -> str:
    return say(key, seal=commitment(seed)[:_SEAL_DIGITS])


class _Scene:
    def __init__(self, table: Table, phase: Phase, show: hands.ShowCards, named: bool) -> None:
        self.table = table
        self.state = table.state
        self.phase = phase
        self.show = show
        self.named = named
        self.currency = table.venue.settings.economy.currency if named else ""

    def round(self, only_seat: int | None) -> list[str]:
        table, played = self.table, self.table.round
        assert played
        lines = hands.dealer_lines(played.dealer[: table.dealer_shown], self.phase is Phase.DEALER, self.show)
        for index in range(len(played.seats)) if only_seat is None else [only_seat]:
            name, seat = self._seat_name(index), table.shown(index)
            if self.phase is not Phase.RESULTS:
                dealing = not seat.done and len(seat.hands[seat.active].cards) == 1
                lines += hands.playing_lines(name, seat, played, index in table.deadlines or dealing, self.show)
                continue
            lines += hands.result_lines(name, played, index, self.show)
            if not self.state.tournament and not seat.withdrawn and self.state.record:
                key = "table.split_balance" if len(seat.hands) > 1 else "table.balance"
                balance, net = self.state.seated[index].balance, self.state.record.nets[index]
                lines.append(say(key, balance=balance, net=net, currency=self.currency))
        return lines

    def prompts(self) -> list[str]:
        state, table = self.state, self.table
        if self.phase not in (Phase.BETTING, Phase.RESULTS):
            return self._awaited() + self._waiting() + self._offers()
        if state.tournament:
            return self._tournament(state.tournament)
        if not state.open:
            return [say("table.closed")]
        if table.kind is TableKind.SOLO:
            return [_offer(table, "", player.usual_bet) for player in state.players.values()]
        closing = say("table.deals", at=self._deal_at()) if table.deal_at else say("table.invitation")
        if self.phase is Phase.RESULTS:
            return [*self._waiting(), *self._offers(), closing]
        limits = table.venue.settings.table.limits
        return [
            say("table.taking_bets", lowest=limits.lowest, highest=limits.highest),
            *(
                say("table.in_for" if player.bet else "table.not_in", name=name, bet=player.bet)
                for name, player in zip(self._player_names(), state.players.values(), strict=True)
            ),
            "",
            *self._offers(),
            closing,
        ]

    def _deal_at(self) -> float | None:
        return self.table.deal_at and self.table.venue.clock.to_wall(self.table.deal_at)

    def _seat_name(self, index: int) -> str:
        return player_name(self.state.seated[index].name, index + 1, self.named)

    def _player_names(self) -> list[str]:
        return [player_name(p.name, number, self.named) for number, p in enumerate(self.state.players.values(), 1)]

    def _awaited(self) -> list[str]:
        by_deadline = defaultdict(list)
        for index, at in self.table.deadlines.items():
            by_deadline[round(self.table.venue.clock.to_wall(at))].append(self._seat_name(index))
        insuring = self.phase is Phase.INSURANCE
        lines = [say("table.insurance_offer")] if insuring else []
        for at, names in sorted(by_deadline.items()):
            key = "table.waiting_for_some" if names[1:] else "table.waiting_for_one"
            lines.append(say("table.waiting_to_insure" if insuring else key, names=", ".join(names), at=at))
        return lines

    def _waiting(self) -> list[str]:
        if self.table.kind is not TableKind.SHARED:
            return []
        players = zip(self._player_names(), self.state.players.values(), strict=True)
        names = [say("table.waiting_player", name=name, bet=player.bet) for name, player in players if player.bet]
        return [say("table.next_round", names=", ".join(names))] if names else []

    def _offers(self) -> list[str]:
        """What the shared button would stake for each player."""
        table = self.table
        if table.kind is not TableKind.SHARED or self.phase is Phase.INSURANCE:
            return []
        players = zip(self._player_names(), self.state.players.values(), strict=True)
        offers = [_offer(table, name, player.usual_bet) for name, player in players if not player.bet]
        offers.append(say("table.offer_to_others", bet=table.venue.settings.table.limits.default))
        return [say("table.next_bets", offers=", ".join(offers))]

    def _tournament(self, tournament: Tournament) -> list[str]:
        state, at = self.state, self._deal_at()
        if tournament.stage is Stage.CANCELLED:
            return [say("tournament.cancelled")]
        prize = {"pot": pot(state), "currency": self.currency}
        if tournament.stage is Stage.LOBBY:
            seats = self.table.venue.settings.table.seats
            capped = tournament.places < seats
            return [
                say(
                    "tournament.terms",
                    buy_in=tournament.buy_in,
                    hands=tournament.hands,
                    chips=STARTING_CHIPS,
                    **prize,
                ),
                "",
                say("tournament.entrants", names=", ".join(self._player_names())),
                say(
                    "tournament.places_capped" if capped else "tournament.places", places=min(tournament.places, seats)
                ),
                say("tournament.starts", at=at),
            ]
        lines = [say("tournament.standings", **prize)]
        players = list(state.players.values())
        for name, player in sorted(zip(self._player_names(), players, strict=True), key=lambda pair: -pair[1].chips):
            rank = 1 + sum(other.chips > player.chips for other in players)
            line = say("tournament.standing", rank=rank, name=name, chips=player.chips)
            if tournament.stage is Stage.FINISHED:
                line = say("tournament.prize", line=line, prize=player.prize) if rank == 1 else line
            elif player.bet or player.chips < MIN_CHIP_BET:
                line = say("tournament.ready" if player.bet else "tournament.out", line=line)
            lines.append(line)
        betting = "tournament.betting" if tournament.played else "tournament.first_betting"
        return [*lines, say(betting, at=at, lowest=MIN_CHIP_BET) if at else say("tournament.finished")]
