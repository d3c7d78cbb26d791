from pathlib import Path

import pytest

from blackjack.config import SetupError, load_config
from blackjack.host.login import Logins
from storage.backend import Shards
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
        ("[rules]\nsurrender = 1", "`rules.surrender` must be true or false"),
        ('[rules]\nblackjack_pays = "7:5"', '"3:2"'),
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
        load("[rules]", "utf-16")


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
