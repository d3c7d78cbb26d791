"""Turns interactions into calls of handlers, and is the one place that turns a refusal into words."""

import functools
import inspect
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import discord
from discord import app_commands

from blackjack.core.refusals import Overloaded, Refusal, Restarting, StorageDown, WorkerBusy
from blackjack.tables.refusals import OldButton
from blackjack.text.words import catalogue, say
from blackjack.ui.refusals import Automod, Broken
from blackjack.ui.request import Ask, created_at
from blackjack.ui.screens.refusals import refusal_screen
from blackjack.ui.services import AUTOMOD, REQUEST_ERRORS, Services
from blackjack.worker.pool import WorkerError
from storage.errors import UnavailableError

log = logging.getLogger(__name__)

Handler = Callable[..., Coroutine[Any, Any, None]]
Suggest = Callable[[Ask, str], list[tuple[str, str]]]
"""Gives the labels and values to offer for what has been typed, and all of them for no text."""
H = TypeVar("H", bound=Handler)

MODERATOR_GROUP = "mod"
_DEADLINE_SECONDS = 3
_MAX_SUGGESTIONS = 25
_MAX_LABEL_LENGTH = 100


class _Command(NamedTuple):
    handler: Handler
    server_only: bool
    choices: Mapping[str, Sequence[str]]
    suggest: Mapping[str, Suggest]


class Routes:
    """The commands and buttons of one feature. Their descriptions come from words.toml."""

    def __init__(self) -> None:
        self.commands: dict[str, _Command] = {}
        self.clicks: dict[str, Handler] = {}

    def command(
        self,
        name: str,
        server_only: bool = False,
        choices: Mapping[str, Sequence[str]] | None = None,
        **suggest: Suggest,
    ) -> Callable[[H], H]:
        def register(handler: H) -> H:
            self.commands[name] = _Command(handler, server_only, choices or {}, suggest)
            return handler

        return register

    def click(self, name: str) -> Callable[[H], H]:
        """Handles the buttons and forms whose id is this name, then its arguments, all joined by colons."""

        def register(handler: H) -> H:
            self.clicks[name] = handler
            return handler

        return register


class Router:
    def __init__(self, services: Services, features: list[Routes]) -> None:
        self._services = services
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
        await self._serve(interaction, lambda ask: handler(ask, *arguments))

    async def refuse(self, interaction: discord.Interaction, refusal: Refusal) -> None:
        await self._serve(interaction, lambda ask: _refuse(ask, refusal))

    def _command(self, path: str, spec: _Command) -> app_commands.Command[Any, ..., None]:
        handler, server_only, choices, suggest = spec
        for_moderators = path.startswith(f"{MODERATOR_GROUP} ")

        async def run(options: dict[str, Any], ask: Ask) -> None:
            if for_moderators:
                ask.require_moderator()
            elif server_only:
                ask.require_server()
            _read_options(ask, options, suggest)
            await handler(ask, **ask.options)

        # discord.py reads the options from the handler's signature, and skips its first parameter.
        @functools.wraps(handler)
        async def callback(interaction: discord.Interaction, **options: Any) -> None:
            await self._serve(interaction, functools.partial(run, options))

        prefix = f"command.{path.replace(' ', '.')}"
        options = list(inspect.signature(handler).parameters)[1:]
        about = {name: catalogue().get(f"{prefix}.{name}") or say(f"option.{name}") for name in options}
        command: app_commands.Command[Any, ..., None] = app_commands.Command(
            name=path.split()[-1],
            description=say(f"{prefix}.about"),
            callback=app_commands.describe(**about)(callback),
            allowed_contexts=_contexts(server_only),
        )
        for option, values in choices.items():
            listed = [app_commands.Choice(name=say(f"choice.{option}.{value}"), value=str(value)) for value in values]
            app_commands.choices(**{option: listed})(command)
        for option, offer in suggest.items():
            command.autocomplete(option)(self._autocomplete(offer, suggest, for_moderators))
        return command

    def _autocomplete(self, offer: Suggest, suggest: Mapping[str, Suggest], for_moderators: bool) -> Any:
        async def autocomplete(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
            ask = Ask(interaction, self._services)
            ask.close()
            if for_moderators and not ask.is_moderator:
                return []
            _read_options(ask, dict(iter(interaction.namespace)), suggest)
            offers = offer(ask, typed)[:_MAX_SUGGESTIONS]
            return [app_commands.Choice(name=label[:_MAX_LABEL_LENGTH], value=value) for label, value in offers]

        return autocomplete

    async def _serve(self, interaction: discord.Interaction, handle: Callable[[Ask], Awaitable[None]]) -> None:
        services, started = self._services, time.perf_counter()
        load = services.load
        load.note(created_at(interaction.id), services.clock.monotonic())
        if load.lateness > _DEADLINE_SECONDS:
            # The player has already been told that it failed, so it must not happen after all.
            return
        ask = Ask(interaction, services)
        load.in_flight += 1
        try:
            try:
                if services.casino.house.stopping:
                    raise Restarting
                await handle(ask)
            except Exception as error:
                await _refuse(ask, _as_refusal(error, ask.answered))
        except REQUEST_ERRORS as error:
            services.note_failure("answering", error)
        finally:
            ask.close()
            load.in_flight -= 1
            services.on_answer(time.perf_counter() - started)


def _read_options(ask: Ask, options: dict[str, Any], suggest: Mapping[str, Suggest]) -> None:
    """Discord's client often sends a suggestion's label for its value, so a label that is unique stands for it."""
    ask.options = options
    for name, offer in suggest.items():
        if text := options.get(name):
            meant = {value for label, value in offer(ask, "") if text in (value, label[:_MAX_LABEL_LENGTH].strip())}
            if len(meant) == 1:
                options[name] = meant.pop()


def _contexts(server_only: bool) -> app_commands.AppCommandContext:
    return app_commands.AppCommandContext(guild=True, dm_channel=not server_only, private_channel=False)


def _group(name: str) -> app_commands.Group:
    for_moderators = name == MODERATOR_GROUP
    return app_commands.Group(
        name=name,
        description=say(f"command.{name}.about"),
        allowed_contexts=_contexts(server_only=for_moderators),
        default_permissions=discord.Permissions(manage_guild=True) if for_moderators else None,
    )


async def _old_button(ask: Ask, *_: str) -> None:
    raise OldButton


def _as_refusal(error: Exception, answered: bool) -> Refusal:
    """Raises the error again if it is the answer itself that failed."""
    if isinstance(error, discord.HTTPException) and error.code == AUTOMOD:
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


async def _refuse(ask: Ask, refusal: Refusal) -> None:
    if isinstance(refusal, Overloaded) and not await ask.services.load.turn_to_refuse():
        return
    await ask.private(**refusal_screen(refusal, ask.room.settings.economy.currency))
