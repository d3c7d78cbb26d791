"""Serves the demo's page for a small bot that uses each part of Discord that the screens need, and redraws at will."""

import asyncio
import io
import itertools
import sys
from pathlib import Path

import discord
import simcord
from discord import app_commands, ui
from PIL import Image

EMOJI_COUNT = 24


def controls(*items):
    view = ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    return view


def buttons(*labels):
    return controls(*[ui.Button(label=label, custom_id=label) for label in labels])


def square(number):
    file = io.BytesIO()
    Image.new("RGB", (32, 32), (number * 10, 0, 0)).save(file, "PNG")
    return file.getvalue()


class Sampler(discord.Client):
    """It answers a click, a choice or a form privately, with what it was given."""

    def __init__(self):
        super().__init__(intents=discord.Intents(guilds=True))
        self.tree = app_commands.CommandTree(self)
        self.restless = None
        """The interaction whose answer keeps being redrawn, with two of its buttons changing places."""
        self.secret = None
        for command in (self.text, self.frames, self.private, self.menus, self.pick):
            self.tree.command(name=command.__name__, description="A sample")(command)
        self.tree.get_command("pick").autocomplete("word")(self.suggest)

    async def setup_hook(self):
        self.mentions = {command.name: command.mention for command in await self.tree.sync()}
        self.cards = [
            await self.create_application_emoji(name=f"card{number}", image=square(number))
            for number in range(EMOJI_COUNT)
        ]

    async def text(self, interaction: discord.Interaction):
        first = await interaction.channel.send("**The first**" + "\nline" * 50)
        one, two, three, *rest = map(str, self.cards)
        lines = [f"# {one}", f"## {two}", f"### {three}", "".join(rest), "-# small", self.mentions["menus"]]
        lines += [f"[Back]({first.jump_url})", "", "apart"]
        await interaction.response.send_message(embed=discord.Embed(description="\n".join(lines)))

    async def frames(self, interaction: discord.Interaction):
        await interaction.response.send_message("Frame 0", view=buttons("Same", "Left", "Right"))
        self.restless = interaction

    async def private(self, interaction: discord.Interaction):
        await interaction.response.send_message("Secret", view=buttons("Edit", "Delete"), ephemeral=True)
        self.secret = interaction

    async def menus(self, interaction: discord.Interaction):
        colours = ui.Select(custom_id="colour", placeholder="Colour", options=[discord.SelectOption(label="Red")])
        members = ui.UserSelect(custom_id="member", placeholder="Member")
        await interaction.response.send_message(
            "Menus", view=controls(colours, members, ui.Button(label="Form", custom_id="Form"))
        )

    async def pick(self, interaction: discord.Interaction, member: discord.Member | None = None, word: str = ""):
        await interaction.response.send_message(f"Picked {member.name if member else word}")

    async def suggest(self, interaction: discord.Interaction, typed: str):
        return [app_commands.Choice(name=f"{typed}jack", value=f"{typed}jack")]

    async def on_interaction(self, interaction):
        match interaction.data:
            case {"custom_id": "Edit"}:
                await interaction.response.defer()
                await self.secret.edit_original_response(content="Edited")
            case {"custom_id": "Delete"}:
                await interaction.response.defer()
                await self.secret.delete_original_response()
            case {"custom_id": "Form"}:
                form = ui.Modal(title="Form", custom_id="form").add_item(ui.TextInput(label="Amount"))
                await interaction.response.send_modal(form)
            case {"components": [{"components": [{"value": got}]}]} | {"values": [got]} | {"custom_id": got}:
                await interaction.response.send_message(f"Got {got}", ephemeral=True)


async def main():
    from blackjack.host.demo.address import Address
    from blackjack.host.demo.page import LivePage

    bot = Sampler()
    async with simcord.run(bot) as env:
        guild = env.create_guild()
        channel = guild.create_text_channel("samples")
        viewers = [guild.add_member(env.create_user(name)) for name in ("Ada", "Bo")]
        images = {emoji.id: square(number) for number, emoji in enumerate(bot.cards)}
        async with LivePage(env, channel, viewers, images, Address((0,), "key")) as page:
            print(page.url, flush=True)
            for number in itertools.count(1):
                await asyncio.sleep(0.03)
                if bot.restless:
                    pair = ("Left", "Right") if number % 2 else ("Right", "Left")
                    await bot.restless.edit_original_response(content=f"Frame {number}", view=buttons("Same", *pair))


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[2]))
    asyncio.run(main())
