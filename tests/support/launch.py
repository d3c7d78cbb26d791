"""Runs an unmodified script against a stand-in: `python launch.py URL SCRIPT [ARGUMENT...]`."""

import runpy
import sys

import discord
import yarl


def point_discord_at(url, assign=setattr):
    assert url.startswith("http://127.0.0.1:")
    assign(discord.http.Route, "BASE", f"{url}/api/v10")
    assign(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(url.replace("http", "ws") + "/gateway"))
    assign(discord.Asset, "BASE", url)


if __name__ == "__main__":
    _, url, *sys.argv = sys.argv
    point_discord_at(url)
    runpy.run_path(sys.argv[0], run_name="__main__")
