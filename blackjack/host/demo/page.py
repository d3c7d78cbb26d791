"""simcord's browser page, mended for live play. This is the only module that reaches into simcord's internals.

The page is made for looking at a paused test, and has no hooks for what a running game needs. Each override says what
it mends. They are why simcord is pinned to one minor version, and `tests/host/test_demo.py` tries each in a browser.
"""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from aiohttp import web
from simcord import ChannelHandle, Env, MemberActor
from simcord.preview import Preview, _markdown
from simcord.preview._server import PreviewServer

_ADDITIONS = {"/preview.css": "page.css"}
"""For a file of simcord's, the one of ours that is served at its end."""


class LivePage(Preview):
    """One channel in a browser, as any of its viewers sees it."""

    def __init__(
        self,
        env: Env,
        channel: ChannelHandle,
        viewers: Sequence[MemberActor],
        images: Mapping[str, tuple[str, bytes]],
        port: int,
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
            assets=images,
            port=port,
        )
        self._server = _Server(self, port)
        # Discord draws these in an embed's text too. simcord leaves them as they were typed.
        for part in ("embed_description", "embed_field_value"):
            _markdown._FIELD_POLICIES[part].update(subtext=True, commands=True, mentions=True)

    async def _prepare_asset(self, context_id: str | None, asset_id: str, **how: Any) -> tuple[str, bytes, str]:
        """Serve the cards as they are.

        simcord checks each image in a new process, one at a time, and again whenever a card comes back. Until its turn
        a card is a broken image, and it stays one if more than eight are waiting.
        """
        _, asset, body = self._authorized_asset(context_id, asset_id)
        if asset.source and asset.source[0] == "emoji":
            return asset.contentType, body, asset.filename
        return await super()._prepare_asset(context_id, asset_id, **how)


class _Server(PreviewServer):
    async def _static(self, request: web.Request) -> web.Response:
        response: web.Response = await super()._static(request)
        if name := _ADDITIONS.get(request.path):
            response.text = f"{response.text}\n{files(__package__).joinpath(name).read_text(encoding='utf-8')}"
        return response
