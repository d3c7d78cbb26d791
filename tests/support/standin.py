"""Discord's REST API and gateway on loopback, with its deadlines and rate limits.

It follows Discord's documentation and reported behaviour. It is a model, and proves nothing about the real one.
"""

import asyncio
import itertools
import re
import time
from collections import Counter, defaultdict, deque
from functools import partial

import discord
import orjson
from aiohttp import WSMsgType, web

from tests.support import payloads
from tests.support.payloads import APPLICATION_ID, LOADING, PRIVATE
from tests.support.places import Places
from tests.support.screens import Interaction, Message

TOKEN = "stand-in.bot.token"
DEADLINE_SECONDS = 3
TOKEN_SECONDS = 15 * 60
UPLOAD_BYTES = 10 << 20
LIMITS = {"global": (50, 1), "token": (5, 2), "channel": (5, 5)}
DROPPED = object()
"""A fault: the connection closes with no answer."""


class ApiError(Exception):
    pass


class StaleClick(Exception):
    """The message no longer has that control. The click fails on the user's screen, and never reaches the bot."""


class StandIn:
    def __init__(self, rate_limits=True, now=time.monotonic):
        self.rate_limits, self.now = rate_limits, now
        self.messages, self.interactions = {}, {}
        self.commands, self.emoji, self.files = [], [], {}
        self.counts = Counter()
        """Requests by route and by status, and those made with the bot's token."""
        self.faults = defaultdict(deque)
        """By route: a (status, code) to answer with, DROPPED, or an Event to hang on, for each of the next requests."""
        self.places = Places()
        self.forces_private = False
        """Whether every answer turns private, as for a member who may not send messages in the channel."""
        self.shards = {}
        self.shard_count = 1
        self.ahead_seconds = 0
        self.on_frame = lambda message: None
        self._announced = {}
        self._ids = itertools.count()
        self._sequence = itertools.count(1)
        self._used = defaultdict(deque)
        self._routes = [
            (method, re.compile(pattern), handler)
            for method, pattern, handler in (
                ("POST", r"/interactions/\d+/(\w+)/callback", self.callback),
                ("PATCH", r"/webhooks/\d+/(\w+)/messages/(.+)", self.token_edit),
                ("DELETE", r"/webhooks/\d+/(\w+)/messages/(.+)", self.token_delete),
                ("POST", r"/webhooks/\d+/(\w+)", self.followup),
                ("PATCH", r"/channels/(\d+)/messages/(\d+)", self.channel_edit),
                ("POST", r"/channels/(\d+)/messages", self.channel_post),
                ("GET", r"/channels/(\d+)", self.get_channel),
                ("GET", r"/users/@me", self.me),
                ("GET", r"/oauth2/applications/@me", self.application),
                ("GET", r"/applications/\d+/commands", self.list_commands),
                ("PUT", r"/applications/\d+/commands", self.sync),
                ("GET", r"/applications/\d+/emojis", self.list_emoji),
                ("POST", r"/applications/\d+/emojis", self.upload_emoji),
            )
        ]

    async def __aenter__(self):
        request = partial(web.BaseRequest, loop=asyncio.get_running_loop(), client_max_size=UPLOAD_BYTES)
        server = web.Server(self._handle, request_factory=request, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=8192).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def new_id(self):
        return (int((time.time() + self.ahead_seconds) * 1000) - discord.utils.DISCORD_EPOCH) << 22 | next(
            self._ids
        ) % (1 << 22)

    # What users do

    async def slash(self, user_id, server_id, channel_id, command, **options):
        data = payloads.command(command, options)
        return await self._interact(2, user_id, server_id, channel_id, data, None)

    async def suggest(self, user_id, server_id, channel_id, command, focused, **options):
        data = payloads.command(command, options, focused)
        return await self._interact(4, user_id, server_id, channel_id, data, None)

    async def click(self, user_id, server_id, message, custom_id, picked=None):
        """Takes a button's id, or a select's id with the channels or roles that were `picked` in it."""
        control = message.controls.get(custom_id)
        if control is None or message["id"] not in self.messages:
            raise StaleClick(custom_id)
        data = {"custom_id": custom_id, "component_type": control["type"]}
        if picked is not None:
            assert control["min_values"] <= len(picked) <= control["max_values"]
            assert "channel_types" not in control or all(p.kind.value in control["channel_types"] for p in picked)
            data |= {"values": [str(place.id) for place in picked], "resolved": self.places.resolved(picked)}
        return await self._interact(3, user_id, server_id, int(message["channel_id"]), data, message)

    async def choose(self, user_id, server_id, message, value):
        """Pick one of the listed values in a message's menu."""
        menu = message.select
        assert value in [option["value"] for option in menu["options"]]
        data = {"custom_id": menu["custom_id"], "component_type": menu["type"], "values": [value]}
        return await self._interact(3, user_id, server_id, int(message["channel_id"]), data, message)

    async def submit(self, opened, *texts):
        """Fill in the form that answered an interaction."""
        data = payloads.filled_form(opened.form, texts)
        return await self._interact(5, opened.user_id, opened.server_id, opened.channel_id, data, opened.message)

    async def dispatch(self, server_id, event, data):
        socket = self.shards.get((server_id >> 22) % self.shard_count)
        if socket is not None and not socket.closed:
            frame = orjson.dumps({"op": 0, "t": event, "s": next(self._sequence), "d": data})
            await socket.send_frame(frame, WSMsgType.TEXT)

    async def announce(self, server_id):
        """Tell the bot all that it may know of a server, if it is in it."""
        if server_id and self.places.has_bot_user:
            self._announced[server_id] = self.shards.get((server_id >> 22) % self.shard_count)
            await self.dispatch(server_id, "GUILD_CREATE", self.places.guild(server_id))

    async def _interact(self, kind, user_id, server_id, channel_id, data, message):
        clicked = message and self.messages.get(message["id"], message)
        interaction = Interaction(self.new_id(), user_id, server_id, channel_id, clicked, self.now())
        token = f"t{interaction.id}"
        self.interactions[token] = interaction
        payload = payloads.interaction(interaction.id, token, kind, user_id, server_id, channel_id, data, message)
        if channel_id in self.places.channels:
            payload["channel"] = self.places.channels[channel_id].payload()
        try:
            if self._announced.get(server_id) is not self.shards.get((server_id >> 22) % self.shard_count):
                await self.announce(server_id)
            await self.dispatch(server_id, "INTERACTION_CREATE", payload)
        except ConnectionError:
            self.counts["undelivered"] += 1
        return interaction

    def forget(self, interaction):
        """For long runs, once nothing more can come by this token."""
        self.interactions.pop(f"t{interaction.id}", None)
        self._used.pop(("token", f"t{interaction.id}"), None)

    # The gateway

    async def _gateway(self, request):
        socket = web.WebSocketResponse(max_msg_size=0)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        shard = None
        async for frame in socket:
            packet = frame.json()
            if packet["op"] == 1:
                # An answer faster than any network's makes discord.py misjudge its latency.
                await asyncio.sleep(0.02)
                await socket.send_json({"op": 11})
            elif packet["op"] == 2:
                self.counts["identify"] += 1
                shard, self.shard_count = packet["d"].get("shard", (0, 1))
                self.shards[shard] = socket
                gateway = self.url.replace("http", "ws") + "/gateway"
                await self.dispatch(shard << 22, "READY", payloads.ready(shard, self.shard_count, gateway))
            elif packet["op"] == 6:
                shard = int(packet["d"]["session_id"])
                self.shards[shard] = socket
                await self.dispatch(shard << 22, "RESUMED", {})
        if self.shards.get(shard) is socket:
            del self.shards[shard]
        return socket

    # The REST API

    async def _handle(self, request):
        if request.path.startswith("/gateway"):
            return await self._gateway(request)
        if request.path in self.files:
            return web.Response(body=self.files[request.path])
        path, headers = (
            request.path.removeprefix("/api/v10"),
            {"Content-Type": "application/json", "Via": "1.1 loopback"},
        )
        try:
            for method, pattern, handler in self._routes:
                if method == request.method and (match := pattern.fullmatch(path)):
                    status, body = 200, await self._answer(request, handler, match.groups(), headers)
                    break
            else:
                raise ApiError(404, 0)
        except ApiError as error:
            status, body = error.args[0], {"code": error.args[1], "message": "refused"}
            body["retry_after"] = float(headers.get("X-RateLimit-Reset-After", 0.2))
        except ConnectionError:
            return web.Response(status=400)
        self.counts[status] += 1
        return web.Response(status=status, body=orjson.dumps(body), headers=headers)

    async def _answer(self, request, handler, arguments, headers):
        route = handler.__name__
        self.counts["requests"] += 1
        self.counts[route] += 1
        if request.content_type.startswith("multipart"):
            parts = {part.name: await part.read() async for part in await request.multipart()}
            body = orjson.loads(parts.pop("payload_json"))
            body.get("data", body)["files"] = [len(data) for data in parts.values()]
        else:
            body = orjson.loads(await request.read() or b"{}")
        if self.faults[route]:
            fault = self.faults[route].popleft()
            if fault is DROPPED:
                request.transport.close()
                raise ConnectionResetError
            if not isinstance(fault, asyncio.Event):
                raise ApiError(*fault)
            await fault.wait()
        if route in ("token_edit", "token_delete", "followup"):
            self._spend(("token", arguments[0]), headers)
        elif route != "callback":
            self.counts["bot_token"] += 1
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise ApiError(401, 0)
            self._spend(("global",), {} if route != "upload_emoji" else headers)
            if route.startswith("channel"):
                self._spend(("channel", arguments[0]), headers)
                if code := self.places.refusal(int(arguments[0]), posting=route == "channel_post"):
                    raise ApiError(403, code)
        return handler(body, *arguments)

    def _spend(self, bucket, headers):
        if not self.rate_limits:
            return
        (limit, seconds), now, used = LIMITS[bucket[0]], self.now(), self._used[bucket]
        if used and now >= used[0] + seconds:
            used.clear()
        refused = len(used) >= limit
        if not refused:
            used.append(now)
        headers["X-RateLimit-Limit"], headers["X-RateLimit-Bucket"] = str(limit), bucket[0]
        headers["X-RateLimit-Remaining"] = str(limit - len(used))
        headers["X-RateLimit-Reset-After"] = f"{used[0] + seconds - now + 0.001:.3f}"
        if refused:
            raise ApiError(429, 0)

    def _post_answer(self, interaction, body):
        private = self.forces_private or body.get("flags", 0) & PRIVATE
        return self._post(interaction.channel_id, body, PRIVATE if private else 0)

    def _post(self, channel_id, body, flags=0):
        message = Message(payloads.message(self.new_id(), channel_id), flags=flags)
        self._edit(message, body)
        self.messages[message["id"]] = message
        return message

    def _edit(self, message, body):
        if any(len(embed.get("description", "")) > 4096 for embed in body.get("embeds", ())):
            raise ApiError(400, 50035)
        for key in ("content", "embeds", "components", "files", "allowed_mentions"):
            if key in body:
                message[key] = body[key]
        message["flags"] &= ~LOADING
        self.on_frame(message)
        if message.watcher and not message.watcher.done():
            message.watcher.set_result(None)
        return message

    def _existing(self, message_id):
        if message_id not in self.messages:
            raise ApiError(404, 10008)
        return self.messages[message_id]

    def _by_token(self, token):
        interaction = self.interactions.get(token)
        if interaction is None or interaction.answer_type is None:
            raise ApiError(404, 10015)
        if self.now() > interaction.at + TOKEN_SECONDS:
            raise ApiError(401, 50027)
        return interaction

    def _of_token(self, token, which):
        original = self._by_token(token).message["id"]
        return self._existing(original if which == "@original" else which)

    def callback(self, body, token):
        interaction = self.interactions.get(token)
        if interaction is not None and interaction.answer_type:
            raise ApiError(400, 40060)
        if interaction is None or self.now() > interaction.at + DEADLINE_SECONDS:
            self.counts["late"] += 1
            raise ApiError(404, 10062)
        kind, data = body["type"], body.get("data", {})
        if kind in (4, 5):
            interaction.message = self._post_answer(interaction, data)
            interaction.message["flags"] |= LOADING if kind == 5 else 0
        elif kind == 7:
            self._edit(self._existing(interaction.message["id"]), data)
        elif kind == 8:
            interaction.suggestions = {choice["name"]: choice["value"] for choice in data["choices"]}
        elif kind == 9:
            interaction.form = data
        interaction.answer_type, interaction.seconds = kind, self.now() - interaction.at
        if not interaction.answered.done():
            interaction.answered.set_result(interaction.message)
        answer = {"interaction": {"id": str(interaction.id), "type": 2}}
        if kind in (4, 5, 7):
            answer["interaction"]["response_message_id"] = interaction.message["id"]
            answer["interaction"]["response_message_ephemeral"] = interaction.message.private
            answer["resource"] = {"type": kind, "message": interaction.message}
        return answer

    def token_edit(self, body, token, which):
        return self._edit(self._of_token(token, which), body)

    def token_delete(self, _body, token, which):
        return self.messages.pop(self._of_token(token, which)["id"])

    def followup(self, body, token):
        interaction = self._by_token(token)
        if interaction.message["flags"] & LOADING:
            # Discord still lets a first follow-up fill a deferred answer, but has deprecated it.
            self.counts["deprecated"] += 1
            return self._edit(interaction.message, body)
        interaction.followups.append(self._post_answer(interaction, body))
        return interaction.followups[-1]

    def channel_edit(self, body, _channel_id, message_id):
        message = self._existing(message_id)
        if message.private:
            raise ApiError(404, 10008)
        return self._edit(message, body)

    def channel_post(self, body, channel_id):
        return self._post(int(channel_id), body)

    def get_channel(self, _body, channel_id):
        if int(channel_id) not in self.places.channels:
            raise ApiError(404, 10003)
        return self.places.channels[int(channel_id)].payload()

    def me(self, _body):
        return payloads.user(APPLICATION_ID, bot=True)

    def application(self, _body):
        return payloads.application()

    def sync(self, body):
        self.commands = [payloads.registered(command, self.new_id()) for command in body]
        return self.commands

    def list_commands(self, _body):
        return self.commands

    def list_emoji(self, _body):
        return {"items": self.emoji}

    def upload_emoji(self, body):
        self.emoji.append({"id": str(self.new_id()), "name": body["name"]})
        return self.emoji[-1]
