"""How a feature declares its commands and buttons. `routing.py` serves them."""

from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from blackjack.ui.request import Request

Handler = Callable[..., Coroutine[Any, Any, None]]
Suggest = Callable[[Request, str], list[tuple[str, str]]]
"""Gives the labels and values to offer for what has been typed, and all of them for no text."""
H = TypeVar("H", bound=Handler)


class CommandSpec(NamedTuple):
    """A slash command as its feature declared it."""

    handler: Handler
    server_only: bool
    choices: Mapping[str, Sequence[str]]
    suggest: Mapping[str, Suggest]


class Routes:
    """The commands and buttons of one feature. Their descriptions come from the catalogue."""

    def __init__(self) -> None:
        self.commands: dict[str, CommandSpec] = {}
        self.clicks: dict[str, Handler] = {}

    def command(
        self,
        name: str,
        server_only: bool = False,
        choices: Mapping[str, Sequence[str]] | None = None,
        **suggest: Suggest,
    ) -> Callable[[H], H]:
        def register(handler: H) -> H:
            self.commands[name] = CommandSpec(handler, server_only, choices or {}, suggest)
            return handler

        return register

    def click(self, name: str) -> Callable[[H], H]:
        """Handles the buttons and forms whose id is this name, then its arguments, all joined by colons."""

        def register(handler: H) -> H:
            self.clicks[name] = handler
            return handler

        return register
