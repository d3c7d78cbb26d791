"""Walks a host with no token through getting one."""

import asyncio
import getpass
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from blackjack.config import STRAY_CHARACTERS, TOKEN_FILE, Config, SetupError, clean_token
from blackjack.host import login
from blackjack.ui.delivery.rights import invite_link

_CHOICE = """There is no bot token yet.

  1  Connect to Discord: make an application and paste its token
  2  Try the demo in your browser, with no account
"""
_STEPS = """
1. Open https://discord.com/developers/applications and press New Application.
2. Name it, then open Bot on the left. Leave every privileged intent off.
3. Press Reset Token, and copy the token.
"""
_TRIES = 3
_CTRL_V = "\x16"
"""What the classic Windows console gives a hidden prompt, in place of the clipboard."""
_AT_THE_PROMPT = {
    login.REFUSED: "Discord refused the token. Press Reset Token, and copy the new one.",
    STRAY_CHARACTERS: "The token has spaces or stray characters in it. Copy it again.",
}
"""Wordings for the prompt. The usual ones tell the host where to store the token, which is done for them here."""


def wants_demo() -> bool:
    print(_CHOICE)
    while (answer := _read(input, "Choose 1 or 2: ").strip().lower()) not in ("1", "2", "demo"):
        pass
    return answer != "1"


def ask_for_token(config: Config) -> str:
    print(_STEPS)
    for _ in range(_TRIES):
        pasted = _read(getpass.getpass, "Paste the token (it stays hidden), then press Enter: ")
        try:
            token = _token_in(pasted)
            application_id = asyncio.run(login.application_id(token))
        except SetupError as error:
            print(_AT_THE_PROMPT.get(str(error), error), file=sys.stderr)
            continue
        path = config.folder / TOKEN_FILE
        _store(path, token)
        print(f"\nThe token works, and is saved in {path}, readable by you alone.")
        print("Open this link to add the bot to your server, then type /blackjack there:")
        print(f"\n  {invite_link(application_id)}\n")
        return token
    raise SetupError("No working token was given. Run this again, or set DISCORD_TOKEN.")


def _token_in(pasted: str) -> str:
    if token := clean_token(pasted.replace(_CTRL_V, "")):
        return token
    if _CTRL_V in pasted:
        raise SetupError("Ctrl+V does not paste in this window. Paste with a right-click, then press Enter.")
    raise SetupError("Nothing was pasted.")


def _read(ask: Callable[[str], str], prompt: str) -> str:
    try:
        return ask(prompt)
    except EOFError:
        raise SetupError(login.NO_TOKEN) from None


def _store(path: Path, token: str) -> None:
    try:
        path.unlink(missing_ok=True)
        with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            if sys.platform == "win32":
                # Windows ignores the mode, so the inherited rights go before the token is written.
                command = ["icacls", str(path), "/inheritance:r", "/grant:r", f"{getpass.getuser()}:F"]
                subprocess.run(command, check=True, capture_output=True)
            file.write(f"{token}\n")
    except (OSError, subprocess.CalledProcessError):
        raise SetupError(f"Cannot save the token in {path}. Set DISCORD_TOKEN instead.") from None
