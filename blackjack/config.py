"""Reads config.toml and the environment. An error names the key and the fix, and never shows a value."""

import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from blackjack.play.settings import SettingError, Settings, amend
from blackjack.ui.words import allowed
from storage.backend import Backend, Shards
from storage.database import backend_for

TOKEN_FILE = "discord.token"
_MAX_SHARDS = 4096
_ENVIRONMENT = {
    "DISCORD_TOKEN": ("discord", "token"),
    "BLACKJACK_STORAGE_URL": ("storage", "url"),
    "BLACKJACK_MONITOR_PORT": ("monitor", "port"),
}


class SetupError(Exception):
    """Something that the host must fix. The message says what."""


class DiscordConfig(Struct, frozen=True):
    token: str = ""
    shard_count: Annotated[int, Meta(ge=1, le=_MAX_SHARDS)] = 1
    shard_ids: Annotated[tuple[Annotated[int, Meta(ge=0, le=_MAX_SHARDS)], ...], Meta(max_length=_MAX_SHARDS)] = ()

    def __repr__(self) -> str:
        return "DiscordConfig(…)"


class StorageConfig(Struct, frozen=True):
    url: str = "sqlite:///data/blackjack.db"
    backups_kept: Annotated[int, Meta(ge=0, le=1000)] = 7
    keep_rounds_days: Annotated[int, Meta(ge=1, le=36_500)] = 90


class MonitorConfig(Struct, frozen=True):
    port: Annotated[int, Meta(ge=0, le=65_535)] = 0
    host: str = "127.0.0.1"


class Config(Struct, frozen=True):
    folder: Path
    """Where relative paths start."""
    discord: DiscordConfig = DiscordConfig()
    storage: StorageConfig = StorageConfig()
    monitor: MonitorConfig = MonitorConfig()
    defaults: Settings = Settings()

    @property
    def shards(self) -> Shards:
        count = self.discord.shard_count
        return Shards(count, tuple(sorted(set(self.discord.shard_ids or range(count)))))

    def backend(self) -> Backend:
        return backend_for(self.storage.url, self.folder)

    def token(self) -> str:
        """From the environment, the config, or the file that the first run wrote. Empty if there is none."""
        path = self.folder / TOKEN_FILE
        return clean_token(self.discord.token or (_read_text(path) if path.exists() else ""))


def clean_token(text: str) -> str:
    token = text.strip().strip("\"'“”").strip().removeprefix("Bot ").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise SetupError("The token has spaces or stray characters in it. Copy it again, and set DISCORD_TOKEN.")
    return token


def load_config(path: Path | None) -> Config:
    file = path or Path("config.toml")
    try:
        document = tomllib.loads(_read_text(file)) if path or file.exists() else {}
    except tomllib.TOMLDecodeError as error:
        where = re.search(r"\(at [^()]*\)$", str(error))
        raise SetupError(
            f"{file} is not valid TOML {where[0] if where else ''}. Write each line once, as key = value, with "
            'text in "straight quotes", true and false in lower case, and / in paths.'
        ) from None
    built_in = Settings()
    sections: dict[str, Any] = {
        "discord": DiscordConfig(),
        "storage": StorageConfig(),
        "monitor": MonitorConfig(),
    }
    sections |= {"rules": built_in.rules, "table": built_in.table, "economy": built_in.economy}
    for name, values in document.items():
        if name not in sections or not isinstance(values, dict):
            raise SetupError(f"{file}: {_unknown(name, '', sections)}")
        sections[name] = amended(sections, name, values, f"{file}: ")
    for variable, (name, key) in _ENVIRONMENT.items():
        if value := os.environ.get(variable, "").strip():
            sections[name] = amended(sections, name, {key: value}, f"{variable}: ", from_text=True)
    discord = sections["discord"]
    if any(shard >= discord.shard_count for shard in discord.shard_ids):
        raise SetupError(f"{file}: `discord.shard_ids` must each be less than `discord.shard_count`. Set both.")
    defaults = Settings(sections["rules"], sections["table"], sections["economy"])
    return Config(file.absolute().parent, discord, sections["storage"], sections["monitor"], defaults)


def amended(sections: dict[str, Any], name: str, values: dict[str, Any], source: str, from_text: bool = False) -> Any:
    try:
        return amend(sections[name], values, from_text)
    except SettingError as error:
        if error.allowed is None:
            raise SetupError(source + _unknown(error.key, name, sections)) from None
        raise SetupError(f"{source}`{name}.{error.key}` must be {allowed(error.allowed)}.") from None


def _unknown(key: str, section: str, sections: dict[str, Any]) -> str:
    # A token pasted on the wrong side of the equals sign is a key too.
    shown = f"`{section}.{key}`".replace("`.", "`") if re.fullmatch(r"[\w-]{1,23}", key) else "one of the keys"
    homes = {field: name for name, values in sections.items() for field in values.__struct_fields__}
    for close in difflib.get_close_matches(key.lower(), [*homes, *([] if section else sections)], n=1):
        fix = f"`{close}` under [{homes[close]}]" if close in homes else f"the section [{close}]"
        return f"{shown} is not a setting. Did you mean {fix}?"
    return f"{shown} is not a setting. Remove it; config.example.toml lists them all."


def _read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise SetupError(f"Cannot read {path} ({error.strerror}). Check the path and its permissions.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
