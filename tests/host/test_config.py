import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from blackjack.config import SetupError, load_config
from blackjack.host.login import Logins
from storage.backends import postgres_url
from storage.backends.base import Shards
from storage.errors import StorageError

SECRET = "MTIzNDU2Nzg5MDEyMzQ1Njc4.GaBcDe.very-secret-part"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "my.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "my.toml")

    return load


def test_a_config_saved_by_notepad_loads_and_its_paths_start_from_it(load, tmp_path):
    config = load('[rules]\r\ndecks = 6\r\n[storage]\r\nurl = "sqlite:///a/b.db"\r\n', "utf-8-sig")
    assert (config.defaults.rules.decks, config.backend().path) == (6, tmp_path / "a/b.db")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[rules]\ndecks = 9", "`rules.decks` must be a whole number from 1 to 8"),
        ("[rules]\ndecks = true", "`rules.decks` must be a whole number"),
        ('[rules]\rdecks = "6"', "from 1 to 8, without quotes."),
        ("[rules]\nsurrender = 1", "`rules.surrender` must be true or false"),
        ('[rules]\nblackjack_pays = "7:5"', '"3:2" or "6:5".'),
        ("[table]\nmin_bet = 600", "`table.min_bet` must be a whole number from 1 to 500"),
        ("[table]\nturn_seconds = nan", "`table.turn_seconds` must be a number"),
        ("[table]\ndecks = 2", "`decks` under [rules]"),
        ("[rule]\ndecks = 2", "the section [rules]"),
        ("[discord]\nshard_ids = [1]", "shard_count"),
        (f'[discord]\ntokn = "{SECRET}"', "`token` under [discord]"),
        (f'token = "{SECRET}"', "`token` under [discord]"),
        (f"[discord]\ntoken = {SECRET}", "line 2"),
        (f'[discord]\n"{SECRET}" = 1', "one of the keys"),
        (f'[rules]\ndouble_on = "{SECRET}"', "`rules.double_on`"),
    ],
)
def test_a_bad_config_names_the_key_and_the_fix_but_no_secret(load, text, message):
    with pytest.raises(SetupError) as caught:
        load(text)
    assert message in str(caught.value)
    assert "secret" not in str(caught.value)


def test_a_missing_or_unreadable_file_is_named(load):
    with pytest.raises(SetupError, match=r"Cannot read nowhere\.toml"):
        load_config(Path("nowhere.toml"))
    with pytest.raises(SetupError, match="UTF-8"):
        load("\0\1\2\0\0")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_config_and_dotenv_are_read_as_windows_saves_them(load, tmp_path, encoding):
    (tmp_path / ".env").write_bytes(f'DISCORD_TOKEN="{SECRET}" # José\r\nOTHER\r\n'.encode(encoding))
    config = load('[economy]\r\ncurrency = "écus"\r\n[discord]\r\ntoken = "other"', encoding)
    assert (config.defaults.economy.currency, config.token()) == ("écus", SECRET)


def test_the_real_environment_wins_over_dotenv(load, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("DISCORD_TOKEN=other\nexport BLACKJACK_MONITOR_PORT=81\n")
    monkeypatch.setenv("DISCORD_TOKEN", SECRET)
    assert (load("").token(), load("").monitor.port) == (SECRET, 81)
    (tmp_path / ".env").write_text("BLACKJACK_MONITOR_PORT=99999\n")
    with pytest.raises(SetupError, match=r"\.env: BLACKJACK_MONITOR_PORT: `monitor\.port` must be"):
        load("")


def test_a_virtual_environment_named_dotenv_is_no_file_of_settings(load, tmp_path):
    (tmp_path / ".env").mkdir()
    assert load("").token() == ""


@pytest.mark.parametrize("value", ["[" * 5000, "{a=" * 5000, "9" * 5000], ids=["arrays", "tables", "digits"])
def test_toml_beyond_the_parser_is_refused_plainly(load, value):
    with pytest.raises(SetupError, match="not valid TOML"):
        load(f"[rules]\ndecks = {value}")


@pytest.mark.parametrize("letter", 'btnfr"du')
def test_a_backslash_in_a_path_is_met_with_advice(load, letter):
    with pytest.raises((SetupError, StorageError), match=r"Write / instead|/ in paths"):
        load(f'[storage]\nurl = "sqlite:///data\\{letter}ot.db"').backend()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows takes a backslash for a slash")
def test_a_real_backslash_is_refused_unless_the_database_already_has_that_name(load, tmp_path):
    text = "[storage]\nurl = 'sqlite:///data\\bot.db'"
    with pytest.raises(StorageError, match="Write / instead"):
        load(text).backend()
    (tmp_path / "data\\bot.db").touch()
    assert load(text).backend().path == tmp_path / "data\\bot.db"


@pytest.mark.parametrize(
    "url",
    [
        "me:secret@secret@host/db",
        "me:secret@secret/secret@host/db",
        "me:secret@secret:12@host/db",
        "me:secret@secret?secret=secret@host/db",
        "me:secret%40host/db",
        "host:5432/db?password=secret@secret",
        "host/db?password=secret&secret",
        "host/db?password=secret&secret=secret",
    ],
)
def test_a_password_with_no_clear_end_is_refused_and_not_shown(load, url):
    with pytest.raises(StorageError, match="%40") as caught:
        load(f'[storage]\nurl = "postgresql://{url}"').backend()
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("typed", ["secret%40secret", "secret/secret", "secret#secret?secret", "secret:[secret 5%"])
def test_any_other_password_reaches_the_driver_whole_and_is_not_shown(load, typed):
    config = load(f'[storage]\nurl = "postgres://me@azure:{typed}@host:1/db?sslpassword=secret"')
    assert config.backend().location == "postgresql://me@azure:***@host:1/db"
    assert "secret" not in repr(config)
    dsn = urlsplit(postgres_url.parse(config.storage.url).arguments["dsn"])
    assert (unquote(dsn.username), unquote(dsn.password), dsn.hostname) == ("me@azure", unquote(typed), "host")


def test_logins_do_not_wait_for_a_year_that_the_clock_has_taken_back():
    logins, now = Logins(""), 1e9
    for _ in range(3):
        logins.attempt(now + 365 * 86_400, Shards())
    logins.follow_clock(now)
    assert logins.pause_seconds(now) == 10


@pytest.mark.parametrize("url", ["mysql://me:secret@host/db", "secret", "sqlite://", "postgresql://a:secret@h:x/d"])
def test_a_bad_url_is_refused_without_its_password(load, url):
    with pytest.raises(StorageError, match=r"`storage\.url` must look like") as caught:
        load(f'[storage]\nurl = "{url}"').backend()
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("typed", [SECRET, f'"{SECRET}"', f" '{SECRET}'\r\n", f"Bot {SECRET}"])
def test_the_environments_token_wins_however_it_is_wrapped(load, monkeypatch, typed):
    monkeypatch.setenv("DISCORD_TOKEN", typed)
    config = load('[discord]\ntoken = "other"')
    assert config.token() == SECRET
    assert "secret" not in repr(config)


@pytest.mark.parametrize("connects", [False, True])
@pytest.mark.parametrize("shards", [Shards(), Shards(8, (0, 1))])
def test_a_restart_loop_stays_under_discords_daily_limit(connects, shards):
    logins, now, sessions = Logins(""), 1e9, 0
    assert logins.pause_seconds(now) == 0
    while (now := now + 1 + logins.pause_seconds(now)) < 1e9 + 86_400:
        logins.attempt(now, shards)
        logins.failures *= not connects
        sessions += shards.count
    assert sessions < (850 if connects or shards.count > 1 else 300)


@pytest.mark.parametrize(
    "line",
    [
        f"BLACKJACK_STORAGE_URL: postgresql://bot:{SECRET}@127.0.0.1/bot",
        f'"DISCORD_TOKEN={SECRET}"',
        f'$env:DISCORD_TOKEN = "{SECRET}"',
        f"discord_token={SECRET}",
    ],
)
def test_a_line_of_dotenv_that_is_meant_for_the_bot_is_never_passed_over(load, tmp_path, line):
    (tmp_path / ".env").write_text("# DISCORD_TOKEN=old\nOTHER=${DISCORD_TOKEN}\nnot for us\n")
    load("")
    (tmp_path / ".env").write_text(line)
    with pytest.raises(SetupError, match="cannot be read") as caught:
        load("")
    assert SECRET not in str(caught.value)


def test_a_file_that_notepad_named_txt_is_pointed_out(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    for name in ("config.toml.txt", ".env.txt"):
        (tmp_path / name).touch()
    load_config(None)
    assert ("rename it to config.toml." in caplog.text, "rename it to .env." in caplog.text) == (True, True)
