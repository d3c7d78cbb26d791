"""One's credits: the balance, and what was claimed."""

from discord import ButtonStyle

from blackjack.core.member import Member
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.wallets.claims import Claim
from storage.rows import Account

_PLAY = Button("play", "play", ButtonStyle.success)


def balance_screen(words: Words, account: Account, of_member: Member | None) -> Payload:
    """`of_member` is None for one's own."""
    if of_member is None:
        key = "wallet.balance_and_held" if account.held else "wallet.balance"
        return {"content": words.say(key, balance=account.balance, held=account.held)}
    key = "wallet.balance_and_held_of" if account.held else "wallet.balance_of"
    return {"content": words.say(key, name=of_member.name, balance=account.balance, held=account.held)}


def daily_screen(words: Words, claim: Claim) -> Payload:
    lines = [words.say("wallet.daily", amount=claim.amount, balance=claim.balance)]
    if claim.bonus:
        lines.append(words.say("wallet.streak", streak=claim.streak, bonus=claim.bonus))
    lines.append(words.say("wallet.next_daily", at=claim.next_at))
    return {"content": "\n".join(lines), "view": button_controls(words, [_PLAY] if claim.may_play else [])}


def rescue_screen(words: Words, claim: Claim) -> Payload:
    lines = [words.say("wallet.rescue", amount=claim.amount, balance=claim.balance)]
    if claim.is_last_rescue:
        lines.append(words.say("wallet.last_rescue"))
    return {"content": "\n".join(lines), "view": button_controls(words, [_PLAY])}
