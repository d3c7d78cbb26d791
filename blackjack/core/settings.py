"""What a server can set. The config file and `/mod settings` both go through `amend`."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect
from msgspec.structs import fields, replace

from blackjack.core.refusals import BadSetting, NoSetting
from blackjack.engine.rules import CREDIT, MAX_SEATS, Rules

S = TypeVar("S", bound=Struct)

MAX_PLAY_CHANNELS = 25

_Bet = Annotated[int, Meta(ge=1, le=10**9)]
_Credits = Annotated[int, Meta(ge=0, le=10**9)]
_Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]


class BetLimits(Struct, frozen=True):
    """In hundredths."""

    lowest: int
    highest: int
    default: int


class TableSettings(Struct, frozen=True):
    """The bet limits, in whole credits, and the pace of play."""

    min_bet: _Bet = 5
    max_bet: _Bet = 500
    default_bet: _Bet = 10
    seats: Annotated[int, Meta(ge=1, le=MAX_SEATS)] = 7
    turns: Literal["together", "in_order"] = "together"
    deal_delay_seconds: Annotated[float, Meta(ge=0, le=5)] = 0.75
    turn_seconds: Annotated[float, Meta(ge=1, le=3600)] = 30
    solo_turn_seconds: Annotated[float, Meta(ge=1, le=3600)] = 120
    betting_seconds: Annotated[float, Meta(ge=0, le=600)] = 15
    hints: bool = True
    private_solo: bool = False

    @property
    def limits(self) -> BetLimits:
        return BetLimits(self.min_bet * CREDIT, self.max_bet * CREDIT, self.default_bet * CREDIT)


class Economy(Struct, frozen=True):
    """How credits come and go away from the tables. Amounts are whole credits."""

    starting_credits: _Credits = 1000
    daily_credits: _Credits = 100
    daily_hour: Annotated[int, Meta(ge=0, le=23)] = 0
    streak_bonus_percent: Annotated[int, Meta(ge=0, le=100)] = 10
    gifts: bool = True
    daily_give_limit: _Credits = 500
    rescue_credits: _Credits = 50
    rescue_minutes: Annotated[int, Meta(ge=0, le=10_080)] = 15
    rescues_per_day: Annotated[int, Meta(ge=0, le=1440)] = 3
    monthly_seasons: bool = False
    currency: Annotated[str, Meta(min_length=1, max_length=60)] = "credits"

    @property
    def has_rescue(self) -> bool:
        return bool(self.rescue_credits and self.rescues_per_day)


class ServerSettings(Struct, frozen=True):
    """Ids that mean something in one server only, so the config file has no defaults for them."""

    mod_role: _Id = 0
    log_channel: _Id = 0
    announce_channel: _Id = 0
    channels: Annotated[tuple[_Id, ...], Meta(max_length=MAX_PLAY_CHANNELS)] = ()


class Settings(Struct, frozen=True):
    """One server's settings: the host's defaults, with its own values laid over them."""

    rules: Rules = Rules()
    table: TableSettings = TableSettings()
    economy: Economy = Economy()
    server: ServerSettings = ServerSettings()


MOD_ROLE, PLAY_CHANNELS = "mod_role", "channels"
SECTIONS = {field.name: section.name for section in fields(Settings) for field in fields(section.type)}
"""The section of each setting. No two sections share a name, so a name alone is enough."""
_TYPES = {field.name: field.type for section in fields(Settings) for field in fields(section.type)}


def allowed_values(section: Struct, key: str) -> inspect.Type:
    return next(inspect.type_info(field.type) for field in fields(section) if field.name == key)


def amend(section: S, changes: Mapping[str, Any], from_text: bool = False) -> S:
    types = {field.name: field.type for field in fields(section)}
    values = {}
    for key, value in changes.items():
        if key not in types:
            raise NoSetting(key=key)
        try:
            values[key] = msgspec.convert(value, types[key], strict=not from_text)
        except msgspec.ValidationError:
            raise BadSetting(key=key, allowed=allowed_values(section, key)) from None
    amended = replace(section, **values)
    return _fit_bets(amended, changes) if isinstance(amended, TableSettings) else amended  # type: ignore[return-value]


def _fit_bets(table: TableSettings, changes: Mapping[str, Any]) -> TableSettings:
    lowest, highest = table.min_bet, table.max_bet
    if lowest > highest:
        if "max_bet" in changes:
            raise BadSetting(key="max_bet", allowed=inspect.IntType(ge=lowest, le=10**9))
        raise BadSetting(key="min_bet", allowed=inspect.IntType(ge=1, le=highest))
    if "default_bet" in changes and not lowest <= table.default_bet <= highest:
        raise BadSetting(key="default_bet", allowed=inspect.IntType(ge=lowest, le=highest))
    return replace(table, default_bet=min(max(table.default_bet, lowest), highest))


def value_of(settings: Settings, key: str) -> Any:
    return getattr(getattr(settings, SECTIONS[key]), key)


def kind_of(settings: Settings, key: str) -> inspect.Type:
    return allowed_values(getattr(settings, SECTIONS[key]), key)


def with_setting(settings: Settings, key: str, value: Any, from_text: bool = False) -> Settings:
    if key not in SECTIONS:
        raise NoSetting(key=key)
    section = SECTIONS[key]
    return replace(settings, **{section: amend(getattr(settings, section), {key: value}, from_text)})


def read_overrides(stored: str) -> tuple[dict[str, Any], list[str]]:
    """A server's own values, and the names of any that this release cannot use."""
    try:
        values = msgspec.json.decode(stored, type=dict[str, Any])
    except msgspec.DecodeError:
        return {}, list(SECTIONS)
    usable = {}
    for key, value in values.items():
        with suppress(KeyError, msgspec.ValidationError):
            usable[key] = msgspec.convert(value, _TYPES[key])
    return usable, [key for key in values if key not in usable]


def overridden(defaults: Settings, overrides: Mapping[str, Any]) -> Settings:
    """A server's own values win. Where a host's default no longer fits them, such as a bet limit, it is moved."""
    sections: dict[str, Any] = {}
    for key, value in overrides.items():
        name = SECTIONS[key]
        sections[name] = replace(
            sections.get(name) or getattr(defaults, name),
            **{key: tuple(value) if key == "channels" else value},
        )
    if table := sections.get("table"):
        if table.min_bet > table.max_bet:
            limit = overrides.get("max_bet", table.min_bet)
            table = replace(table, min_bet=limit, max_bet=limit)
        sections["table"] = _fit_bets(table, {})
    return replace(defaults, **sections) if sections else defaults
