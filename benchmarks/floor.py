"""The floor: a discord.py bot that answers /blackjack and one click with a constant embed and buttons."""

import os

import discord

client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
tree = discord.app_commands.CommandTree(client)
frame = {}


@client.event
async def setup_hook():
    view = discord.ui.View(timeout=None)
    for label in ("Done", "One", "Two", "Three"):
        view.add_item(discord.ui.Button(label=label, custom_id=label))
    view.stop()
    frame.update(embed=discord.Embed(title="Blackjack", description="Dealer\nK♦ ??\nPlayer\nA♠ 7♥"), view=view)


@tree.command(description="Does nothing")
async def blackjack(interaction: discord.Interaction):
    await interaction.response.send_message(**frame)


@client.event
async def on_interaction(interaction):
    if interaction.type is discord.InteractionType.component:
        await interaction.response.edit_message(**frame)


client.run(os.environ["DISCORD_TOKEN"], log_level=30)
