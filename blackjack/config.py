"""Reads config.toml, .env and the environment. An error names the key and the fix, and never shows a value."""

import difflib
import io
import logging
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from dotenv import dotenv_values
from msgspec import Meta, Struct

from blackjack.core.refusals import BadSetting, NoSetting
from blackjack.core.settings import Settings, amend
from blackjack.text.decoding import decode
from blackjack.text.words import words_in
from storage.backends.base import Backend, Shards
from storage.database import backend_for

log = logging.getLogger(__name__)

TOKEN_FILE = "discord.token"
STRAY_CHARACTERS = "The token has spaces or stray characters in it. Copy it again, and set DISCORD_TOKEN."
_MAX_SHARDS = 4096
_ENVIRONMENT = {
    "DISCORD_TOKEN": ("discord", "token"),
    "BLACKJACK_STORAGE_URL": ("storage", "url"),
    "BLACKJACK_MONITOR_PORT": ("monitor", "port"),
}


class SetupError(Exception):
    """Something that the host must fix. The message says what."""


class DiscordConfig(Struct, frozen=True):
    """The [discord] section. Its repr hides the token."""

    token: str = ""
    shard_count: Annotated[int, Meta(ge=1, le=_MAX_SHARDS)] = 1
    shard_ids: Annotated[tuple[Annotated[int, Meta(ge=0, le=_MAX_SHARDS)], ...], Meta(max_length=_MAX_SHARDS)] = ()

    def __repr__(self) -> str:
        return "DiscordConfig(…)"


class StorageConfig(Struct, frozen=True):
    """The [storage] section. Its repr hides the URL, which may hold a password."""

    url: str = "sqlite:///data/blackjack.db"
    backups_kept: Annotated[int, Meta(ge=0, le=1000)] = 7
    keep_rounds_days: Annotated[int, Meta(ge=1, le=36_500)] = 90

    def __repr__(self) -> str:
        return "StorageConfig(…)"


class MonitorConfig(Struct, frozen=True):
    """The [monitor] section. Port 0 turns the endpoint off."""

    port: Annotated[int, Meta(ge=0, le=65_535)] = 0
    host: str = "127.0.0.1"


class Config(Struct, frozen=True):
    """All that the host has set, with the defaults that each server's settings start from."""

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
        raise SetupError(STRAY_CHARACTERS)
    return token


def load_config(path: Path | None) -> Config:
    file = path or Path("config.toml")
    folder = file.absolute().parent
    document = _read_toml(file) if path or file.exists() else {}
    for wanted in (file, folder / ".env"):
        if Path(f"{wanted}.txt").exists() and not wanted.exists():
            log.warning("%s.txt is not read. If it is meant to be, rename it to %s.", wanted, wanted.name)
    built_in = Settings()
    sections: dict[str, Any] = {
        "discord": DiscordConfig(),
        "storage": StorageConfig(),
        "monitor": MonitorConfig(),
        "rules": built_in.rules,
        "table": built_in.table,
        "economy": built_in.economy,
    }
    for name, values in document.items():
        if name not in sections or not isinstance(values, dict):
            raise SetupError(f"{file}: {_unknown(name, '', sections)}")
        sections[name] = amended(sections, name, values, f"{file}: ")
    _apply_variables(sections, _read_dotenv(folder / ".env"), f"{folder / '.env'}: ")
    _apply_variables(sections, os.environ, "")
    discord = sections["discord"]
    if any(shard >= discord.shard_count for shard in discord.shard_ids):
        raise SetupError(f"{file}: `discord.shard_ids` must each be less than `discord.shard_count`. Set both.")
    defaults = Settings(sections["rules"], sections["table"], sections["economy"])
    return Config(folder, discord, sections["storage"], sections["monitor"], defaults)


def _apply_variables(sections: dict[str, Any], variables: Mapping[str, str | None], source: str) -> None:
    for variable, (name, key) in _ENVIRONMENT.items():
        if value := (variables.get(variable) or "").strip():
            sections[name] = amended(sections, name, {key: value}, f"{source}{variable}: ", from_text=True)


def amended(sections: dict[str, Any], name: str, values: dict[str, Any], source: str, from_text: bool = False) -> Any:
    """The section `name` with these values. `source` begins each error, and says where they were written."""
    try:
        return amend(sections[name], values, from_text)
    except NoSetting as error:
        raise SetupError(source + _unknown(error.key, name, sections)) from None
    except BadSetting as error:
        takes_text = isinstance(getattr(sections[name], error.key), str)
        is_quoted = isinstance(values.get(error.key), str) and not from_text
        unquoted = ", without quotes" if is_quoted and not takes_text else ""
        allowed = words_in().allowed(error.allowed)
        raise SetupError(f"{source}`{name}.{error.key}` must be {allowed}{unquoted}.") from None


def _unknown(key: str, section: str, sections: dict[str, Any]) -> str:
    full_key = f"{section}.{key}" if section else key
    # A long or odd key is not shown: it may be a token that was pasted on the wrong side of the equals sign.
    shown = f"`{full_key}`" if re.fullmatch(r"[\w-]{1,23}", key) else "one of the keys"
    homes = {field: name for name, values in sections.items() for field in values.__struct_fields__}
    known = [*homes] if section else [*homes, *sections]
    if matches := difflib.get_close_matches(key.lower(), known, n=1):
        close = matches[0]
        fix = f"`{close}` under [{homes[close]}]" if close in homes else f"the section [{close}]"
        return f"{shown} is not a setting. Did you mean {fix}?"
    return f"{shown} is not a setting. Remove it; config.example.toml lists them all."


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_read_text(file))
    except (ValueError, RecursionError) as error:
        # Beside its own error, tomllib raises these for a number that is too long and for nesting that is too deep.
        where = re.search(r" \(at [^()]*\)$", str(error))
        raise SetupError(
            f"{file} is not valid TOML{where[0] if where else ''}. Write each line once, as key = value, with "
            'text in "straight quotes", true and false in lower case, and / in paths.'
        ) from None


def _read_dotenv(file: Path) -> dict[str, str | None]:
    # A folder called .env is someone's virtual environment, and is passed over.
    text = _read_text(file) if file.is_file() else ""
    values = dotenv_values(stream=io.StringIO(text))
    for variable in _ENVIRONMENT:
        # Passing over such a line would start the bot on another database than the host meant.
        if variable not in values and re.search(rf"^[^#=\n]*\b{variable}\b", text, re.MULTILINE | re.IGNORECASE):
            raise SetupError(f"{file}: the line for {variable} cannot be read. Write it as {variable}=value.")
    return values


def _read_text(path: Path) -> str:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise SetupError(f"Cannot read {path} ({error.strerror}). Check the path and its permissions.") from None
    if text is None:
        raise SetupError(f"{path} is not plain text. Save it again with the encoding UTF-8.")
    return re.sub(r"\r\n?", "\n", text)
