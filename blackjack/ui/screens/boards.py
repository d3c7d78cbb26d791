"""The leaderboards, and the winners of past seasons."""

import discord

from blackjack.reports.leaderboards import BoardPage, BoardRequest, PastSeasons, Period
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import pager
from blackjack.ui.screens.style import GOLD, bold, embed_of, name_or_mention, row
from blackjack.wallets.seasons import Finale
from storage.boards import Measure, Ranking


def board_screen(words: Words, asked: BoardRequest, page: BoardPage, pager_id: str) -> Payload:
    if asked.season or asked.period is Period.SEASON:
        when = words.say("board.season", number=page.season_number)
    else:
        when = words.say(f"choice.period.{asked.period}")
    title = row(words.say("board.title"), words.say(f"choice.by.{asked.measure}"), when)
    nobody = words.say("board.empty" if asked.page == 1 else "board.past_end")
    if page.own:
        own = words.say(f"board.own.{asked.measure}", rank=page.own.rank, value=page.own.value)
    else:
        own = words.say("board.absent")
    lines = [*(_rows(words, page.rankings, asked.measure) or [nobody]), "", own]
    return _paged(words, embed_of(title, lines, GOLD), pager_id, asked.page, page.has_more)


def past_seasons_screen(words: Words, page: PastSeasons, pager_id: str) -> Payload:
    lines = []
    for number, winners in page.winners.items():
        lines += [words.say("board.past_season", number=number), *_winners(words, winners)]
    embed = embed_of(words.say("board.past_title"), lines or [words.say("board.no_past")], GOLD)
    return _paged(words, embed, pager_id, page.number, page.has_more)


def finale_screen(words: Words, finale: Finale) -> Payload:
    embed = embed_of(words.say("board.finale", number=finale.number), _winners(words, finale.rankings), GOLD)
    return {"embed": embed.set_footer(text=words.say("board.finale_footer"))}


def _paged(words: Words, embed: discord.Embed, pager_id: str, page: int, has_more: bool) -> Payload:
    embed.set_footer(text=words.say("board.page", page=page))
    return {"embed": embed, "view": pager(words, pager_id, page, has_more)}


def _winners(words: Words, rankings: list[Ranking]) -> list[str]:
    return _rows(words, rankings, Measure.CREDITS) or [words.say("board.nobody")]


def _rows(words: Words, rankings: list[Ranking], measure: Measure) -> list[str]:
    lines = []
    for ranking in rankings:
        value = words.say(f"board.value.{measure}", value=ranking.value)
        lines.append(row(f"`{ranking.rank}.` {name_or_mention(ranking.user_id, ranking.name)}", bold(value)))
    return lines
