"""`/verify`: a finished round with its proof, and the seals to keep."""

import discord

from blackjack.engine.proof import write_proof
from blackjack.reports.proofs import CheckedRound, Seal, Verification
from blackjack.tables.phases import Phase
from blackjack.tables.stored import TableKind
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.hands import round_lines
from blackjack.ui.screens.style import GREEN, GREY, RED, Look, attachment, embed_of, fit

_SEAL_DIGITS = 32
"""As many as a table shows. They just fit a line on a phone."""
_NEXT_SEAL_KEYS = {
    TableKind.SOLO: "verify.next_solo",
    TableKind.SHARED: "verify.next_shared",
    TableKind.TOURNAMENT: "verify.next_tournament",
}


def verify_screen(look: Look, found: Verification) -> Payload:
    seals = [_seals_embed(look.words, found.seals)] if found.seals else []
    if found.round is None:
        return {"embeds": seals}
    proof = found.round.proof
    file = attachment(f"round-{proof.round}.json", write_proof(proof))
    return {"embeds": [_round_embed(look, found.round), *seals], "file": file}


def _round_embed(look: Look, checked: CheckedRound) -> discord.Embed:
    def describe(look: Look) -> list[str]:
        return round_lines(look, checked.view, Phase.RESULTS)

    words, proof = look.words, checked.proof
    title = words.say("verify.title", number=proof.round)
    embed = embed_of(title, [fit(describe, look)], GREEN if checked.holds else RED)
    seal = words.say("verify.seal_body", seal=proof.commitment[:_SEAL_DIGITS])
    seed = f"`{proof.seed[:_SEAL_DIGITS]}`\n`{proof.seed[_SEAL_DIGITS:]}`"
    verdict, why = ("verify.holds", "verify.holds_body") if checked.holds else ("verify.fails", "verify.fails_body")
    embed.add_field(name=words.say(verdict), value=words.say(why), inline=False)
    embed.add_field(name=words.say("verify.seal"), value=seal, inline=False)
    embed.add_field(name=words.say("verify.seed"), value=seed, inline=False)
    return embed.set_footer(text=words.say("verify.footer"))


def _seals_embed(words: Words, seals: list[Seal]) -> discord.Embed:
    lines = []
    for seal in seals:
        key = "verify.in_play" if seal.round_number else _NEXT_SEAL_KEYS[seal.kind]
        digits = seal.commitment[:_SEAL_DIGITS]
        lines.append(words.say(key, seal=digits, number=seal.round_number, channel_id=seal.channel_id))
    return embed_of(words.say("verify.seals"), lines, GREY).set_footer(text=words.say("verify.seals_footer"))
