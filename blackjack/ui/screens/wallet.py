"""One's credits: the balance, claims and statistics."""

from blackjack.core.member import Member
from blackjack.learning.skill import expected_winnings
from blackjack.text.names import literal
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import controls
from blackjack.ui.screens.style import attachment, embed_of, row
from blackjack.wallets.claims import Claim
from storage.rows import Account


def balance_screen(words: Words, account: Account, of_member: Member | None) -> Payload:
    """`of_member` is None for one's own."""
    key = "wallet.balance_and_held" if account.held else "wallet.balance"
    line = words.say(key, balance=account.balance, held=account.held)
    return {"content": row(line, literal(of_member.name)) if of_member else line}


def daily_screen(words: Words, claim: Claim) -> Payload:
    lines = [words.say("wallet.daily", amount=claim.amount, balance=claim.balance)]
    if claim.bonus:
        lines.append(words.say("wallet.streak", streak=claim.streak, bonus=claim.bonus))
    lines.append(words.say("wallet.next_daily", at=claim.next_at))
    return {"content": "\n".join(lines), "view": controls([])}


def statistics_screen(words: Words, name: str, account: Account, chart: bytes | None) -> Payload:
    body = words.say(
        "stats.body",
        name=name,
        balance=account.balance,
        hands=account.hands,
        wins=account.wins,
        pushes=account.pushes,
        naturals=account.naturals,
        net=account.net,
    )
    lines = [body]
    if account.decisions:
        share = account.best_moves / account.decisions
        lines.append(words.say("stats.skill", share=share, decisions=account.decisions))
    if account.hands:
        expected = expected_winnings(account)
        lines.append(words.say("stats.luck", luck=account.net - expected, expected=expected))
    embed = embed_of(words.say("stats.title"), lines)
    if chart is None:
        return {"embed": embed, "files": []}
    file = attachment("balance.png", chart, words.say("stats.chart"))
    return {"embed": embed.set_image(url=file.uri), "files": [file]}
