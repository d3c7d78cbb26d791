"""A server's days, turned one by one."""

from datetime import UTC, datetime, time, timedelta

ONE_DAY = timedelta(days=1)


def month_after(day):
    return (day.replace(day=1) + 32 * ONE_DAY).replace(day=1)


def monday_of(day):
    return day - day.weekday() * ONE_DAY


class Calendar:
    def __init__(self, now, hour):
        self._now, self._hour = now, hour
        self._today = (datetime.fromtimestamp(now(), UTC) - timedelta(hours=hour)).date()
        self._ends_at = self.start_of(self._today + ONE_DAY)

    @property
    def today(self):
        self._turn_days()
        return self._today

    @property
    def ends_at(self):
        self._turn_days()
        return self._ends_at

    def start_of(self, day):
        return datetime.combine(day, time(self._hour), UTC).timestamp()

    def move_hour(self, hour):
        """Today still ends as stated."""
        self._turn_days()
        self._hour = hour

    def _turn_days(self):
        while self._now() >= self._ends_at:
            self._today += ONE_DAY
            self._ends_at = self.start_of(self._today + ONE_DAY)
