"""Players for the stand-in. They deal, hit below 17, stand, and deal again."""

import asyncio
import random
import re
import time

from tests.support.standin import DEADLINE_SECONDS

_TOTAL = re.compile(r"\*\*(?:soft )?(\d+)\*\*")
_BALANCE = re.compile(r"[Bb]alance \**([\d,.]*\d)")
_FIRST_USER = 1_000_000_000_000_000_000


def user_id(number):
    return _FIRST_USER + number


def server_id(number):
    """Consecutive numbers fall on consecutive shards."""
    return (200_000_000_000 + number) << 22


def deal_label(message):
    """Of a solo table, where it names the bet."""
    return next((label for label in message.buttons if re.fullmatch(r"Deal [\d,]+", label)), None)


def totals(message):
    """Of the players' hands that are on show."""
    return [int(total) for total in _TOTAL.findall(message.text)]


def balance(message):
    """The credits that a solo table shows, or None."""
    found = _BALANCE.search(message.text)
    return found and float(found[1].replace(",", ""))


def choose(message):
    buttons = message.buttons
    if "Hit" in buttons:
        return "Hit" if totals(message)[0] < 17 else "Stand"
    return next((label for label in ("No insurance", "Done") if label in buttons), deal_label(message))


class Crowd:
    """One solo table for each player. `pause` is the time between a player's clicks."""

    def __init__(self, standin, users, servers, pause=0.5):
        self.standin, self.pause = standin, pause
        self.seats = [(user, servers[index % len(servers)]) for index, user in enumerate(users)]
        self.playing = True
        self.open_rounds = 0
        self.reset()

    def reset(self):
        self.rounds = self.missed = self.refused = self.deferred = 0
        self.latencies = []

    async def __aenter__(self):
        self._tasks = [asyncio.create_task(self._play(*seat)) for seat in self.seats]
        return self

    async def __aexit__(self, *_):
        for task in self._tasks:
            task.cancel()
        for result in await asyncio.gather(*self._tasks, return_exceptions=True):
            if isinstance(result, Exception):
                raise result

    async def finish(self, seconds):
        """Deal no more, and wait for the open rounds."""
        self.playing = False
        await asyncio.wait(self._tasks, timeout=seconds)

    async def _answer(self, interaction):
        """The table, or None if the answer was a refusal or never came."""
        try:
            async with asyncio.timeout(DEADLINE_SECONDS + 0.1):
                message = await interaction.answered
        except TimeoutError:
            self.missed += 1
            return None
        self.latencies.append(interaction.seconds)
        if interaction.answer_type in (5, 6):
            self.deferred += 1
            await asyncio.sleep(1)
            return None
        self.refused += message.private
        return None if message.private else message

    async def _play(self, user, server):
        standin, table, in_round, used = self.standin, None, False, []
        await asyncio.sleep(random.random() * (self.pause or 0.5))
        while self.playing or in_round:
            started = time.monotonic()
            label = choose(table) if table else None
            if not in_round and not self.playing and (label is None or label == deal_label(table)):
                return
            if label:
                interaction = await standin.click(user, server, table, table.buttons[label])
            else:
                interaction = await standin.slash(user, server, server + 1, "blackjack")
            used.append(interaction)
            shown = await self._answer(interaction)
            if shown is None:
                await asyncio.sleep(max(self.pause, 1))
                continue
            table = shown
            self.open_rounds += not in_round
            in_round = True
            while not choose(table):
                try:
                    async with asyncio.timeout(15):
                        await table.edited()
                except TimeoutError:
                    table = None
                    break
            if table and (label == "Done" or deal_label(table)):
                self.rounds, self.open_rounds, in_round = self.rounds + 1, self.open_rounds - 1, False
                if label == "Done":
                    del standin.messages[table["id"]]
                    table = None
                for old in used[:-1]:
                    standin.forget(old)
                del used[:-1]
            if self.pause:
                await asyncio.sleep(self.pause - (time.monotonic() - started))
