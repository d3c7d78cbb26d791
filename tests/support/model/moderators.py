"""What the bot must answer to a moderator, and what each action and its undo must do."""

from dataclasses import dataclass

from tests.support.model import boards
from tests.support.model.books import DEFAULTS, Verdict, those_that_apply
from tests.support.model.players import hundredths

MOST_GRANTED = 10**14
ON_BALANCES = ("reset", "adjust", "import", "reset_all")
UNDOABLE = (*ON_BALANCES, "ban", "setting")


@dataclass
class Action:
    number: int
    kind: str
    season: int
    subject: int | str | None = None
    """A user, or the key of a setting."""
    previous: object = None
    """Whether the user was banned, or the server's own value of the setting."""
    season_ends_at: int = 0
    undone: bool = False


class Moderators:
    def __init__(self, books, tables, players):
        self.books, self.tables, self.players = books, tables, players
        self.log = []

    def reset(self, user):
        self.tables.handed_back.clear()

        def accept():
            self._note_withdrawn({user})
            self._drop_forfeits({user})
            member = self.books.open(user)
            before = member.balance
            self._set(member, self.books.credits("starting_credits"), self._log("reset", user))
            return before, member.balance

        return Verdict(those_that_apply(account_deleted=self.books.look_at(user).deleted), accept)

    def adjust(self, user, text):
        member, amount = self.books.look_at(user), hundredths(text)
        before = member.balance
        refusals = those_that_apply(
            account_deleted=member.deleted,
            bad_amount=not amount,
            season_ending=member.season < self.books.season,
            takes_too_much=before + amount < 0,
            balance_limit=amount > 0 and before + amount > MOST_GRANTED,
        )

        def accept():
            member = self.books.open(user)
            self._set(member, member.worth + amount, self._log("adjust", user))
            return before, member.balance

        return Verdict(refusals, accept)

    def import_balances(self, balances):
        def accept():
            action = self._log("import")
            users = [user for user in balances if not self.books.look_at(user).deleted]
            members = [self.books.open(user) for user in users]
            assert not any(member.table for member in members), "an import left a stake out"
            before = sum(member.worth for member in members if member.events)
            for user, member in zip(users, members, strict=True):
                self._set(member, balances[user], action)
            return len(users), before, sum(member.worth for member in members)

        return Verdict(set(), accept)

    def preview(self):
        """What a preview of a new season promises."""
        return self.books.season, self.books.credits("starting_credits")

    def reset_all(self, previewed):
        def accept():
            assert not any(member.table for member in self.books.members.values()), "a new season left a stake out"
            count, before = boards.totals(self.books)
            self.books.begin_season()
            self._log("reset_all")
            return count, before, boards.totals(self.books)[1]

        return Verdict(those_that_apply(preview_expired=previewed != self.preview()), accept)

    def set_banned(self, user, banned):
        was = self.books.look_at(user).limits.banned
        self.tables.handed_back.clear()

        def accept():
            self._log("ban", user, was)
            self._ban(user, banned)

        return Verdict(those_that_apply(already_banned=was and banned, not_banned=not was and not banned), accept)

    def close_tables(self, channel):
        def open_here():
            tables = self.tables.by_key.items()
            return any(t.channel == channel and (t.live or (t.open and key[0] != "u")) for key, t in tables)

        def accept():
            assert not open_here(), "a table stayed open"
            self._log("close")

        return Verdict(those_that_apply(no_table=not open_here()), accept)

    def change_setting(self, key, value):
        """None is the host's default."""
        changed = self._settings_with(key, value)

        def accept():
            self._log("setting", key, self.books.own_settings.get(key))
            self.books.apply_settings(changed)

        return Verdict(those_that_apply(bad_setting=_limits_cross(changed)), accept)

    # Undo

    def latest(self):
        return next((action for action in reversed(self.log) if action.kind in UNDOABLE and not action.undone), None)

    def partly_spent(self):
        """The recent actions that some balance could not give back."""
        return [action.number for action in self.log[-10:] if not action.undone and self._short_for(action)]

    def undo(self, number):
        """Of the latest action, if there is no number. It reports the shortfall, and in how many balances."""
        if number is None and not self.latest():
            return Verdict({"nothing_to_undo"})
        if number and number > len(self.log):
            return Verdict({"no_action"})
        action = self.log[number - 1] if number else self.latest()
        if action.undone or action.kind not in UNDOABLE:
            return Verdict({"already_undone" if action.undone else "not_undoable"})
        changes = self._changes_of(action)
        restored = self._settings_with(action.subject, action.previous) if action.kind == "setting" else {}
        refusals = those_that_apply(
            earlier_season=action.kind in ON_BALANCES and action.season < self.books.season,
            undo_of_deleted=action.kind in ("reset", "adjust") and not changes,
            undo_after_shortfall=action.kind in ("reset", "adjust")
            and any(change.amount < 0 and change.short_since for change in changes.values()),
            overtaken=any(self._overtakes(later, action) for later in self.log[action.number :] if not later.undone),
        )
        if _limits_cross(restored):
            refusals |= {"overtaken", "bad_setting"}
        if refusals:
            return Verdict(refusals)
        short = self._short_for(action)
        self._drop_forfeits(short)
        self.tables.handed_back.clear()

        def accept():
            action.undone = True
            if action.kind == "ban":
                self._ban(action.subject, action.previous)
            elif action.kind == "setting":
                self._restore_settings(action, restored)
            else:
                self._note_withdrawn(short)
            shortfalls = [self._take_back(self.books.members[user], action, change) for user, change in changes.items()]
            if action.kind == "reset_all":
                self._forget_season()
            self._log("undo")
            return sum(shortfalls), sum(map(bool, shortfalls))

        return Verdict(set(), accept)

    def _changes_of(self, action):
        members = self.books.members.items()
        if action.kind == "reset_all":
            return {
                user: member.restarts[action.season] for user, member in members if action.season in member.restarts
            }
        return {user: member.changes[action.number] for user, member in members if action.number in member.changes}

    def _short_for(self, action):
        members = self.books.members
        return {user for user, change in self._changes_of(action).items() if change.amount > members[user].balance}

    def _overtakes(self, later, action):
        if action.kind in ("ban", "setting"):
            return (later.kind, later.subject) == (action.kind, action.subject)
        if later.kind not in ("reset", "import"):
            return False
        set_later = self._changes_of(later).keys()
        return bool(set_later if action.kind == "reset_all" else set_later & self._changes_of(action).keys())

    def _restore_settings(self, action, restored):
        self.books.apply_settings(restored)
        if action.subject == "monthly_seasons" and action.season_ends_at > self.books.now():
            self.books.season_ends_at = action.season_ends_at

    @staticmethod
    def _take_back(member, action, change):
        member.events = [event for event in member.events if event.action != action.number]
        return member.take_back(change)

    def _forget_season(self):
        self.books.forget_season()
        for dated in (*self.log, *self.tables.running()):
            dated.season = min(dated.season, self.books.season)

    # Effects

    def _log(self, kind, subject=None, previous=None):
        books = self.books
        self.log.append(Action(len(self.log) + 1, kind, books.season, subject, previous, books.season_ends_at))
        return self.log[-1]

    def _set(self, member, worth, action):
        change = member.changes[action.number] = member.move_to(worth, unmark=action.kind == "reset")
        if change.amount or action.kind == "import":
            self.books.note(member, action=action.number)

    def _ban(self, user, banned):
        if banned:
            self.players.assert_has_left(user)
            if self.tables.handed_back.get(user, "").startswith("t"):
                self.books.members[user].tournament_ended_at = int(self.books.now())
        member = self.books.members.get(user) or self.books.open(user)
        member.limits.banned = banned

    def _settings_with(self, key, value):
        return {name: own for name, own in (self.books.own_settings | {key: value}).items() if own is not None}

    def _note_withdrawn(self, users):
        """The stakes of exactly these users must have been withdrawn."""
        assert not any(self.books.look_at(user).table for user in users), "a stake was not withdrawn"
        assert self.tables.handed_back.keys() <= users, "a stake was withdrawn for nothing"
        for user, key in self.tables.handed_back.items():
            if key[0] == "t":
                self.books.members[user].tournament_ended_at = int(self.books.now())

    def _drop_forfeits(self, users):
        for tournament in self.tables.running():
            tournament.refundable -= users


def _limits_cross(own_settings):
    settings = DEFAULTS | own_settings
    return settings["min_bet"] > settings["max_bet"]
