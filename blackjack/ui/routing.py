"""Turns interactions into calls of handlers, and answers with the refusal if one raises it."""

import functools
import inspect
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import Any

import discord
from discord import app_commands

from blackjack.core.refusals import Overloaded, Refusal, Restarting, StorageDown, WorkerBusy
from blackjack.tables.refusals import OldButton
from blackjack.text.words import words_in
from blackjack.ui.context import Context
from blackjack.ui.delivery.failures import AUTOMOD, REQUEST_ERRORS, code_of
from blackjack.ui.delivery.reply import created_at
from blackjack.ui.ranks import Rank
from blackjack.ui.refusals import Automod, Broken
from blackjack.ui.request import Request
from blackjack.ui.routes import CommandSpec, Routes, Suggest
from blackjack.ui.screens.refusals import refusal_screen
from blackjack.worker.pool import WorkerError
from storage.errors import UnavailableError

log = logging.getLogger(__name__)


MODERATOR_GROUP = "mod"
_DEADLINE_SECONDS = 3
_MAX_SUGGESTIONS = 25
_MAX_LABEL_LENGTH = 100


class Router:
    """Builds the slash commands, and serves each command and click under the same guards."""

    def __init__(self, context: Context, features: list[Routes]) -> None:
        self.on_answer: Callable[[float], None] = lambda seconds: None
        self._context = context
        self._features = features
        self._clicks = {name: handler for routes in features for name, handler in routes.clicks.items()}

    def commands(self) -> Iterator[app_commands.Command[Any, ..., None] | app_commands.Group]:
        groups: dict[str, app_commands.Group] = {}
        for routes in self._features:
            for path, spec in routes.commands.items():
                command = self._command(path, spec)
                if " " not in path:
                    yield command
                    continue
                name = path.split()[0]
                if name not in groups:
                    groups[name] = _group(name)
                groups[name].add_command(command)
        yield from groups.values()

    async def on_click(self, interaction: discord.Interaction) -> None:
        name, *arguments = (interaction.custom_id or "").split(":")
        handler = self._clicks.get(name, _old_button)
        await self._serve(interaction, lambda request: handler(request, *arguments))

    async def refuse(self, interaction: discord.Interaction, refusal: Refusal) -> None:
        await self._serve(interaction, lambda request: _refuse(request, refusal))

    def _command(self, path: str, spec: CommandSpec) -> app_commands.Command[Any, ..., None]:
        handler, server_only, choices, suggest = spec
        for_moderators = path.startswith(f"{MODERATOR_GROUP} ")

        async def run(options: dict[str, Any], request: Request) -> None:
            if for_moderators:
                request.require(Rank.MODERATOR)
            elif server_only:
                request.require_server()
            _read_options(request, options, suggest)
            await handler(request, **request.options)

        # discord.py learns a command's options from its callback's signature, after the first parameter.
        # `wraps` lends this callback the handler's signature, in which that first one is the Request.
        @functools.wraps(handler)
        async def callback(interaction: discord.Interaction, **options: Any) -> None:
            await self._serve(interaction, functools.partial(run, options))

        prefix = f"command.{path.replace(' ', '.')}"
        options = list(inspect.signature(handler).parameters)[1:]
        words = words_in()
        about = {name: words.catalogue.get(f"{prefix}.{name}") or words.say(f"option.{name}") for name in options}
        command: app_commands.Command[Any, ..., None] = app_commands.Command(
            name=path.split()[-1],
            description=words.say(f"{prefix}.about"),
            callback=app_commands.describe(**about)(callback),
            allowed_contexts=_contexts(server_only),
        )
        for option, values in choices.items():
            listed = [
                app_commands.Choice(name=words.say(f"choice.{option}.{value}"), value=str(value)) for value in values
            ]
            app_commands.choices(**{option: listed})(command)
        for option, offer in suggest.items():
            command.autocomplete(option)(self._autocomplete(offer, suggest, for_moderators))
        return command

    def _autocomplete(self, offer: Suggest, suggest: Mapping[str, Suggest], for_moderators: bool) -> Any:
        async def autocomplete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
            request = Request(interaction, self._context)
            request.reply.close()
            if for_moderators and not request.is_moderator:
                return []
            _read_options(request, dict(iter(interaction.namespace)), suggest)
            offers = offer(request, typed)[:_MAX_SUGGESTIONS]
            return [app_commands.Choice(name=label[:_MAX_LABEL_LENGTH], value=value) for label, value in offers]

        return autocomplete

    async def _serve(self, interaction: discord.Interaction, handle: Callable[[Request], Awaitable[None]]) -> None:
        outbox, started = self._context.outbox, time.perf_counter()
        outbox.load.note(created_at(interaction.id), outbox.clock.monotonic())
        if outbox.load.lateness > _DEADLINE_SECONDS:
            # The player has already been told that it failed, so it must not happen after all.
            return
        request = Request(interaction, self._context)
        outbox.load.in_flight += 1
        try:
            try:
                if request.server.runtime.stopping:
                    raise Restarting
                await handle(request)
            except Exception as error:
                await _refuse(request, _as_refusal(error, request.reply.answered))
        except REQUEST_ERRORS as error:
            outbox.failures.note("answering", error)
        finally:
            request.reply.close()
            outbox.load.in_flight -= 1
            self.on_answer(time.perf_counter() - started)


def _read_options(request: Request, options: dict[str, Any], suggest: Mapping[str, Suggest]) -> None:
    """Discord's client often sends a suggestion's label for its value, so a label that is unique stands for it."""
    request.options = options
    for name, offer in suggest.items():
        if text := options.get(name):
            meant = {value for label, value in offer(request, "") if text in (value, label[:_MAX_LABEL_LENGTH].strip())}
            if len(meant) == 1:
                options[name] = meant.pop()


def _contexts(server_only: bool) -> app_commands.AppCommandContext:
    return app_commands.AppCommandContext(guild=True, dm_channel=not server_only, private_channel=False)


def _group(name: str) -> app_commands.Group:
    for_moderators = name == MODERATOR_GROUP
    return app_commands.Group(
        name=name,
        description=words_in().say(f"command.{name}.about"),
        allowed_contexts=_contexts(server_only=for_moderators),
        default_permissions=discord.Permissions(manage_guild=True) if for_moderators else None,
    )


async def _old_button(request: Request, *_: str) -> None:
    raise OldButton


def _as_refusal(error: Exception, answered: bool) -> Refusal:
    """Raises the error again if it is the answer itself that failed."""
    if code_of(error) == AUTOMOD:
        return Automod()
    if answered and isinstance(error, REQUEST_ERRORS):
        raise error
    match error:
        case Refusal():
            return error
        case UnavailableError():
            return StorageDown()
        case WorkerError():
            return WorkerBusy()
    log.error("A command or button failed.", exc_info=error)
    return Broken()


async def _refuse(request: Request, refusal: Refusal) -> None:
    if isinstance(refusal, Overloaded) and not await request.context.outbox.load.turn_to_refuse():
        return
    await request.reply.private(**refusal_screen(request.words, refusal))
