"""The real bot as a process, always pointed at a loopback address."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import make_url

from tests.support.standin import TOKEN

ROOT = Path(__file__).parents[2]
NOWHERE = "http://127.0.0.1:0"
"""Port 0 cannot be connected to, so a run that should not call Discord reaches nothing."""


def command_line(url, *arguments, script=ROOT / "bot.py", python=sys.executable):
    return [str(part) for part in (python, Path(__file__).with_name("launch.py"), url, script, *arguments)]


def environment(token=TOKEN, **more):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(("BLACKJACK_", "DISCORD_"))}
    return inherited | ({"DISCORD_TOKEN": token} if token else {}) | more


async def cli(folder, *arguments, url=NOWHERE, token=TOKEN, **more):
    return await asyncio.to_thread(
        subprocess.run,
        command_line(url, *arguments),
        cwd=folder,
        env=environment(token),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
        **more,
    )


def fails_with(result, message):
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    assert message in result.stderr


async def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        await asyncio.sleep(0.01)
    return result


class BotProcess:
    def __init__(self, standin, folder, config="", shard=0, **program):
        self.standin, self.folder, self.shard, self.program = standin, Path(folder), shard, program
        self.folder.mkdir(exist_ok=True)
        (self.folder / "config.toml").write_text(config)
        self.process = None

    @property
    def log(self):
        return (self.folder / "log").read_text()

    async def start(self):
        await until(lambda: self.shard not in self.standin.shards)
        with (self.folder / "log").open("a") as log:
            command = command_line(self.standin.url, **self.program)
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=environment(), stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        await until(lambda: self.shard in self.standin.shards or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.log
        return self

    async def stop(self):
        self.process.terminate()
        return await asyncio.to_thread(self.process.wait, 10)

    async def kill(self):
        self.process.kill()
        await asyncio.to_thread(self.process.wait)

    __aenter__ = start

    async def __aexit__(self, *_):
        await self.kill()


class Relay:
    """A loopback way to PostgreSQL that can freeze, as the server's machine might. Nothing is lost meanwhile."""

    def __init__(self, url):
        self._target = make_url(url)
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._freeze_at = None
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        self.url = self._target.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
        # Without TLS, so that `freeze` can see the statements.
        self.url += "&sslmode=disable" if self._target.query else "?sslmode=disable"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.thaw()
        for writer in self._writers:
            writer.close()

    def freeze(self, after=None):
        """At once, or when these bytes have been passed on."""
        self._freeze_at = after
        if after is None:
            self._flowing.clear()

    def thaw(self):
        self._flowing.set()

    async def _relay(self, from_bot, to_bot):
        from_server, to_server = await asyncio.open_connection(self._target.host, self._target.port or 5432)
        self._writers += [to_bot, to_server]
        await asyncio.gather(self._pass_on(from_bot, to_server), self._pass_on(from_server, to_bot))

    async def _pass_on(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                await self._flowing.wait()
                writer.write(data)
                if self._freeze_at and self._freeze_at in data:
                    self.freeze()
        await self._flowing.wait()
        writer.close()
