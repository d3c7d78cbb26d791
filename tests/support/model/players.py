"""What the bot must answer when a player bets, pays for a move, claims, gives, enters, pauses or deletes."""

import math
from copy import copy
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from tests.support.model.books import Member, Verdict, those_that_apply
from tests.support.model.calendar import ONE_DAY
from tests.support.model.tables import HIGHEST_CHIP_BET, LOWEST_CHIP_BET

SHARES = {"all": 1, "half": 2}


@dataclass
class Bet:
    """With none of the three amounts, it is a command that asks for the usual bet."""

    typed: str | None = None
    on_button: int | None = None
    on_show: int | None = None
    """What the message of a shared button showed for this player."""
    after: int | None = None
    """The round that a button comes after."""
    may_mean_chips: bool = False


def hundredths(text):
    try:
        return int(Decimal(text) * 100)
    except InvalidOperation:
        return None


class Players:
    """The pace at which cards are revealed is not modelled, so `screen` says which tables are still showing them."""

    def __init__(self, books, tables, screen):
        self.books, self.tables, self.screen = books, tables, screen
        self._clicked_at = {}

    # Tables

    def usual_bet(self, user, key):
        if key[0] == "t":
            return self.tables[key].last_bets.get(user, LOWEST_CHIP_BET)
        default = sorted(self.books.credits(name) for name in ("min_bet", "default_bet", "max_bet"))[1]
        return self.tables[key].last_bets.get(user) or self.books.look_at(user).last_bet or default

    def bet(self, user, key, bet):
        table = self.tables[key]
        has_solo_hand = key[0] == "u" and self._has_cards(user, key)
        if bet.after is None:
            only_looks = bet.typed is None and (user in table.bets or self._cards_are_out(key))
            if has_solo_hand or only_looks:
                return Verdict(set(), lambda: 0)
        judge = self._chip_bet if key[0] == "t" else self._credit_bet
        amount, refusals = judge(user, key, bet)
        refusals |= self._elsewhere(user, key)
        if bet.after is not None:
            is_old = bet.after != table.round and table.open and user in table.dealt
            too_soon = self._just_clicked(user, key)
            refusals |= those_that_apply(
                stale=has_solo_hand or is_old or (too_soon and key[0] == "u"),
                too_soon=too_soon and key[0] != "u",
                already_in=user in table.bets,
            )

        def accept():
            placed = self.tables[key]
            assert placed.last_bets.get(user, amount) == amount, "another amount was staked"
            assert user in placed.bets or user in placed.dealt, "nothing was staked"
            if key[0] != "t":
                member = self._staked(user)
                member.last_bet, member.tournament_ended_at = amount, 0
            if bet.after is not None:
                self._clicked_at[user, key] = self.books.now()
            return amount

        return Verdict(refusals, accept)

    def choose_bet(self, user, text):
        """At a solo table. It stakes nothing."""
        books, key = self.books, f"u{user}"
        table = self.tables[key]
        lowest, highest = books.credits("min_bet"), books.credits("max_bet")
        amount, refusals = self._amount(user, key, Bet(text), books.look_at(user).balance, lowest, highest, "short")

        def accept():
            assert user not in self.tables[key].bets, "a change of bet was staked"
            books.open(user).last_bet = amount
            if user in table.players:
                table.last_bets[user] = amount
            return amount

        return Verdict(refusals, accept)

    def _credit_bet(self, user, key, bet):
        books, table, member = self.books, self.tables[key], self._after_leaving(user, key)
        funds, lowest = member.balance + table.bets.get(user, 0), books.credits("min_bet")
        amount, refusals = self._amount(user, key, bet, funds, lowest, books.credits("max_bet"), "short")
        refusals |= self._may_not_start(member)
        refusals |= self._past_own_limits(member, max(amount, lowest) - table.bets.get(user, 0), 1 + table.plays(user))
        refusals |= those_that_apply(
            broke=funds < lowest,
            table_full=user not in table.players and len(table.players) >= books.setting("seats"),
            tournament_just_ended=bet.may_mean_chips and books.now() < member.tournament_ended_at + 600,
        )
        return amount, refusals

    def _chip_bet(self, user, key, bet):
        tournament = self.tables[key].tournament
        if tournament is None:
            return 0, {"tournament_over"}
        chips = tournament.chips.get(user, 0)
        amount, refusals = self._amount(user, key, bet, chips, LOWEST_CHIP_BET, HIGHEST_CHIP_BET, "short_of_chips")
        refusals |= those_that_apply(
            tournament_not_started=not tournament.started,
            only_watching=user not in tournament.chips,
            bets_closed=self._cards_are_out(key),
            out_of_chips=chips < LOWEST_CHIP_BET,
        )
        return amount, refusals

    def _amount(self, user, key, bet, funds, lowest, highest, short):
        if bet.typed is None:
            amount = bet.on_button or self.usual_bet(user, key)
            return amount, those_that_apply(
                bet_not_shown=bet.on_show not in (None, amount),
                bet_outside_limits=not lowest <= amount <= highest,
                bet_over_funds=amount > funds,
            )
        if bet.typed in SHARES:
            whole_credits = funds // (100 * SHARES[bet.typed])
            amount = sorted([lowest, 100 * whole_credits, highest])[1]
        else:
            amount = hundredths(bet.typed)
        if amount is None or amount % 100:
            return 0, {"bad_bet"}
        return amount, those_that_apply(bet_out_of_range=not lowest <= amount <= highest, **{short: amount > funds})

    def move(self, user, key, move):
        """A click on a move that the cards allow, by a seat that is awaited."""
        table = self.tables[key]
        seat = table.dealt[user]
        bet = seat.hands[0 if seat.insuring else seat.active].bet
        cost = {"insure": bet // 2, "double": bet, "split": bet}.get(move, 0)
        if table.tournament:
            refusals = those_that_apply(short_of_chips=cost + table.in_play(user) > table.tournament.chips[user])
        else:
            member = self.books.members[user]
            refusals = those_that_apply(short=cost > member.balance)
            refusals |= self._past_own_limits(member, cost if cost and not seat.hands[0].natural else None)
        in_credits = table.tournament is None

        def accept():
            self._clicked_at[user, key] = self.books.now()
            if cost and in_credits:
                self._staked(user)

        return Verdict(refusals, accept)

    def leave(self, user):
        seated = any(user in table.players for key, table in self.tables.by_key.items() if key[0] != "u")
        has_hand = self.books.look_at(user).table or self._has_cards(user, f"u{user}")
        return Verdict(those_that_apply(not_seated=not (seated or has_hand)), lambda: self.assert_has_left(user))

    def assert_has_left(self, user):
        for table in self.tables.by_key.values():
            assert user not in table.bets, "a bet was not returned"
            assert not table.plays(user) or table.dealt[user].done, "a hand did not stand"
        assert not any(user in tournament.chips for tournament in self.tables.running()), "an entrant stayed"

    def enter(self, user, key, buy_in_text, hands):
        books, tournament = self.books, self.tables[key].tournament
        if tournament and user in tournament.chips:
            return Verdict(set())
        member = self._after_leaving(user, key)
        asked = None if buy_in_text is None else hundredths(buy_in_text)
        refusals = self._elsewhere(user, key) | self._may_not_start(member)
        refusals |= those_that_apply(tournament_running=self._cards_are_out(key) or (tournament and tournament.started))
        if tournament:
            buy_in = tournament.buy_in
            entrants = [member, *(books.members[entrant] for entrant in tournament.chips)]
            refusals |= those_that_apply(
                last_seasons_tournament=tournament.season < books.season,
                table_full=len(tournament.chips) >= books.setting("seats"),
                tournament_terms=(buy_in > 5000 if asked is None else asked != buy_in)
                or hands not in (None, tournament.hands),
                prize_over_cap=min(map(self._cap_left_to_receive, entrants)) < tournament.pot + buy_in,
            )
        else:
            fits = books.setting("daily_give_limit") // books.setting("seats") if books.setting("gifts") else 0
            buy_in = 100 * min(50, fits) if asked is None else asked
            refusals |= those_that_apply(buy_in_over_cap=self._cap_left_to_receive(member) < 2 * buy_in)
        refusals |= those_that_apply(free_tournaments_only=buy_in and not books.setting("gifts"))
        refusals |= self._past_own_limits(member, buy_in or None, tournament.hands if tournament else hands or 10)

        def accept():
            assert self._staked(user).held == buy_in, "another amount was staked"

        return Verdict(refusals | self._may_not_give(member, buy_in), accept)

    def start(self, user, key):
        tournament = self.tables[key].tournament
        if tournament is None:
            return Verdict({"tournament_over"})
        entrants = tournament.chips
        return Verdict(
            those_that_apply(
                stale=tournament.started, not_entered=user not in entrants, too_few_entrants=len(entrants) < 2
            )
        )

    def _staked(self, user):
        member = self.books.members[user]
        if not member.has_played:
            self.books.note(member)
        return member

    def _just_clicked(self, user, key):
        return self.books.now() - self._clicked_at.get((user, key), 0) < 0.3

    def _cards_are_out(self, key):
        return self.tables[key].live or self.screen.shows_cards(key)

    def _has_cards(self, user, key):
        return self.tables[key].plays(user) or self.screen.shows_cards_of(user, key)

    def _elsewhere(self, user, key):
        other = self.books.look_at(user).table
        is_held = other not in (None, key) and (other[0] == "t" or self._has_cards(user, other))
        return those_that_apply(playing_elsewhere=is_held)

    def _after_leaving(self, user, key):
        """The member as they would be with any bet at another table returned."""
        member = copy(self.books.look_at(user))
        if member.table not in (None, key):
            member.closed_at, member.restarts = {}, {}
            self.books.release(member)
        return member

    # Credits

    def daily(self, user):
        books, today = self.books, self.books.calendar.today
        member = books.look_at(user)
        refusals = those_that_apply(
            daily_off=not books.setting("daily_credits"), daily_claimed=member.limits.daily_on == today
        )

        def accept():
            member = books.open(user)
            member.daily_streak = 1 + (member.daily_streak if member.limits.daily_on == today - ONE_DAY else 0)
            member.limits.daily_on = today
            percent = 100 + books.setting("streak_bonus_percent") * (min(member.daily_streak, 6) - 1)
            amount = books.setting("daily_credits") * percent // 100 * 100
            books.pay(member, amount)
            return amount, member.balance, books.calendar.ends_at

        return Verdict(refusals | self._may_not_start(member), accept)

    def rescue(self, user):
        books, member, today = self.books, self.books.look_at(user), self.books.calendar.today
        is_too_soon = books.now() - member.limits.rescued_at < 60 * books.setting("rescue_minutes")
        refusals = those_that_apply(
            rescue_off=not books.setting("rescue_credits") or not books.setting("rescues_per_day"),
            rescue_not_needed=member.balance >= books.credits("min_bet") or member.table,
            rescue_wait=is_too_soon or member.limits.rescues[today] >= books.setting("rescues_per_day"),
        )

        def accept():
            member = books.open(user)
            amount = max(member.balance + books.credits("rescue_credits"), books.credits("min_bet")) - member.balance
            books.pay(member, amount)
            member.marks += amount
            member.limits.rescued_at = int(books.now())
            member.limits.rescues[today] += 1
            return amount, member.balance, 0

        return Verdict(refusals | self._may_not_start(member), accept)

    def give(self, user, to, text):
        books, today = self.books, self.books.calendar.today
        sender, receiver = books.look_at(user), books.look_at(to)
        pots = sum(tournament.pot for tournament in self.tables.running() if to in tournament.chips)
        receivable = self._cap_left_to_receive(receiver) - pots
        if text in SHARES:
            share = (sender.balance - sender.marks) // SHARES[text]
            amount = max(1, min(share, receivable, self._cap_left_to_give(sender)))
        else:
            amount = hundredths(text) or 0
        refusals = those_that_apply(
            gifts_off=not books.setting("gifts") or not books.setting("daily_give_limit"),
            gift_to_self=user == to,
            cannot_receive=receiver.deleted or self._may_not_start(receiver),
            bad_amount=amount <= 0,
            receive_cap=amount > receivable,
        )

        def accept():
            sender, receiver = books.open(user), books.open(to)
            books.pay(sender, -amount)
            books.pay(receiver, amount)
            sender.limits.given[today] += amount
            receiver.limits.received[today] += amount
            return amount

        return Verdict(refusals | self._may_not_start(sender) | self._may_not_give(sender, amount), accept)

    def _may_not_start(self, member):
        return those_that_apply(
            banned=member.limits.banned,
            on_break=self.books.now() < member.limits.break_until,
            season_ending=member.season < self.books.season,
        )

    def _past_own_limits(self, member, stake, rounds=0):
        """`stake` is what would be added to all that they have at stake, or None if nothing would be staked."""
        limits, today, now = member.limits, self.books.calendar.today, self.books.now()
        loses_too_much = stake is not None and member.held + stake - limits.net[today] > limits.loss.at(now)
        plays_too_much = rounds and limits.rounds[today] + rounds > limits.hands.at(now)
        return those_that_apply(
            over_loss_limit=loses_too_much,
            loss_limit_reached=loses_too_much,
            over_hands_limit=plays_too_much,
            hands_limit_reached=plays_too_much,
        )

    def _may_not_give(self, member, amount):
        return those_that_apply(
            short=amount > member.balance,
            rescue_not_given=amount and member.balance - member.marks < amount <= member.balance,
            give_cap=amount > self._cap_left_to_give(member),
        )

    def _cap_left_to_give(self, member):
        return max(0, self.books.credits("daily_give_limit") - member.limits.given[self.books.calendar.today])

    def _cap_left_to_receive(self, member):
        return max(0, self.books.credits("daily_give_limit") - member.limits.received[self.books.calendar.today])

    # The account

    def take_break(self, user, seconds):
        def accept():
            self.assert_has_left(user)
            limits = self.books.open(user).limits
            limits.break_until = max(limits.break_until, int(self.books.now()) + seconds)
            return limits.break_until

        return Verdict(set(), accept)

    def set_limits(self, user, loss, hands):
        def accept():
            member, today, now = self.books.open(user), self.books.calendar.today, self.books.now()
            member.limits.loss.choose(100 * loss or math.inf, now)
            member.limits.hands.choose(hands or math.inf, now)
            table = self.tables[member.table]
            if user in table.bets and not table.tournament:
                assert not self._past_own_limits(member, 0, 1 + table.plays(user)), "a bet past a limit stayed"
            return member.limits.net[today], member.limits.rounds[today]

        return Verdict(set(), accept)

    def delete(self, user):
        books = self.books
        has_cards = any(table.live and self._has_cards(user, key) for key, table in self.tables.by_key.items())

        def accept():
            self.assert_has_left(user)
            self.tables.by_key.pop(f"u{user}", None)
            for tournament in self.tables.running():
                tournament.refundable.discard(user)
            if user in books.members and not books.members[user].deleted:
                books.members[user] = Member(0, books.season, books.members[user].limits, deleted=True)

        return Verdict(those_that_apply(cards_out=has_cards), accept)
