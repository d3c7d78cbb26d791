"""simcord's browser page, mended for live play. Only this module, with `page.js` and `page.css`, uses its internals.

The page is made for looking at a paused test, and has no hooks for what a running game needs. Each override says what
it mends. They are why simcord is pinned to one minor version, and `tests/host/test_demo.py` tries each in a browser.
"""

import asyncio
import math
import time
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import discord
from aiohttp import web
from simcord import ChannelHandle, Env, MemberActor, SetupError
from simcord.actors import _component_interaction
from simcord.backend.cdn import CDN_BASE
from simcord.preview import Preview, _markdown
from simcord.preview._pages import _Page as Tab
from simcord.preview._server import PreviewServer

from blackjack.host.demo.address import Address

_ADDITIONS = {"/app.js": "page.js", "/preview.css": "page.css"}
"""For a file of simcord's, the one of ours that is served at its end."""
_WATCHED_SECONDS = 3
"""An open tab asks for news twice a second."""


class LivePage(Preview):
    """One channel in a browser, as any of its viewers sees it. `emoji` has a PNG for each emoji's id."""

    def __init__(
        self,
        env: Env,
        channel: ChannelHandle,
        viewers: Sequence[MemberActor],
        emoji: Mapping[int, bytes],
        address: Address,
    ) -> None:
        super().__init__(
            env,
            channel,
            tuple(viewers),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-US",
            timezone="UTC",
            presentation_time=None,
            assets={f"{CDN_BASE}/emojis/{key}.png": (f"{key}.png", image) for key, image in emoji.items()},
            port=0,
        )
        self.capability = address.key
        self._server = _Server(self, address.ports)
        self._one_action = asyncio.Lock()
        self._requests_shown: dict[str, int] = {}
        """For each tab, how many requests the bot had made when it was last drawn."""
        self._watched_at = -math.inf
        # Discord draws these in an embed's text too. simcord leaves them as they were typed.
        for part in ("embed_description", "embed_field_value"):
            _markdown._FIELD_POLICIES[part].update(subtext=True, commands=True, mentions=True)

    @property
    def is_watched(self) -> bool:
        return time.perf_counter() - self._watched_at < _WATCHED_SECONDS

    # What a tab shows

    def _open_page(self, viewer_id: Any = None, target_id: Any = None) -> Tab:
        """Open at the newest message. simcord opens at the one that was newest at the start."""
        return super()._open_page(viewer_id, target_id or self._initial_target(self.viewers[0], self.channel.id))

    def _page_payload(self, page: Tab) -> dict[str, Any]:
        """Answer a tab's poll with the channel as it is now. simcord redraws only when it is told to."""
        self._watched_at = time.perf_counter()
        if self._requests_shown.get(page.id) != len(self.env.http_requests) or page.status == "stale":
            self._publish(page, reason="refresh")
        return super()._page_payload(page)

    def _publish(self, page: Tab, **why: Any) -> None:
        self._requests_shown[page.id] = len(self.env.http_requests)
        self.capture_time = self.env.now()
        super()._publish(page, **why)

    async def _prepare_asset(self, context_id: str | None, asset_id: str, **how: Any) -> tuple[str, bytes, str]:
        """Serve the cards as they are.

        simcord checks each image in a new process, one at a time, and again whenever a card comes back. Until its turn
        a card is a broken image, and takes up one of the few connections that the tab has for its clicks.
        """
        _, asset, body = self._authorized_asset(context_id, asset_id)
        if asset.source and asset.source[0] == "emoji":
            return asset.contentType, body, asset.filename
        return await super()._prepare_asset(context_id, asset_id, **how)

    # What a tab does

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        """Take every action, in turn. simcord refuses one made during another, or just before a redraw arrived."""
        async with self._one_action:
            if isinstance(body, Mapping):
                body = {**body, "published_revision": self._get_page(context_id).revision}
            return await super()._action(context_id, body)

    def _prepare_action(self, page: Tab, kind: str, body: Mapping[str, Any]) -> Any:
        if kind == "click":
            return self._prepare_click(page, body)
        if page.modal and body.get("dismissed_form") == page.modal_handle:
            page.modal = page.modal_handle = None
        return super()._prepare_action(page, kind, body)

    def _prepare_click(self, page: Tab, body: Mapping[str, Any]) -> Any:
        """Press the button that was seen, which `page.js` names. simcord would press what is in its place by now."""
        if not isinstance(body.get("custom_id"), str):
            raise SetupError("the click names no button")
        message = self._target_message(page, self._target_id(body["target_id"], page.viewer))
        button = {"custom_id": body["custom_id"], "component_type": discord.ComponentType.button.value}
        return lambda action, cursor: self._run_interaction_action(
            page, action, cursor, _component_interaction(page.viewer, message, button)
        )


class _Server(PreviewServer):
    def __init__(self, preview: Preview, ports: Sequence[int]) -> None:
        super().__init__(preview)
        self._ports = ports

    async def start(self) -> None:
        for port in self._ports:
            self._requested_port = port
            try:
                return await super().start()
            except SetupError:
                await self.close()
        raise SetupError(f"port {self._requested_port} cannot be used. Choose another, or leave out --port.")

    async def _static(self, request: web.Request) -> web.Response:
        response: web.Response = await super()._static(request)
        if name := _ADDITIONS.get(request.path):
            response.text = f"{response.text}\n{files(__package__).joinpath(name).read_text(encoding='utf-8')}"
        return response
