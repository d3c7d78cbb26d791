"""The leaderboards, and the winners of past seasons."""

from itertools import groupby

import discord
from discord import ButtonStyle

from blackjack.reports.leaderboards import PAST, BoardPage, BoardRequest, PastSeasons, Period
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens import marks
from blackjack.ui.screens.buttons import Button, button_controls, page_buttons
from blackjack.ui.screens.player_names import shortened
from blackjack.ui.screens.style import GOLD, bold, embed_of, name_or_mention
from blackjack.wallets.seasons import Finale, Winners
from storage.boards import Measure, Ranking
from storage.rows import FEWEST_DECISIONS

_GAP = "⋮"
_LONGEST_NAME = 18
"""With a rank and an amount, this much fits a line on a phone."""
_CREDITS_ROW, _SKILL_ROW, _PERIOD_ROW, _PAGE_ROW = range(4)
_OF_SKILL = (Measure.SKILL, Measure.CHALLENGE)


def board_screen(words: Words, asked: BoardRequest, page: BoardPage, reader_id: int) -> Payload:
    is_past = page.season_number < page.current_season
    title = words.say(f"board.title.{asked.measure}.{PAST if is_past else asked.period}", number=page.season_number)
    lines = [*_board_lines(words, asked, page), words.say(f"board.about.{asked.measure}", fewest=FEWEST_DECISIONS)]
    if asked.period is Period.SEASON and not is_past:
        lines += _season_lines(words, page)
    season = page.season_number if is_past else 0
    buttons = _choices(asked, season, reader_id)
    buttons += page_buttons(
        _board_id(reader_id, asked.measure, asked.period, season),
        asked.page,
        page.has_more,
        not page.rankings,
        _PAGE_ROW,
    )
    if page.current_season > 1:
        buttons.append(Button("past_seasons", f"{_board_id(reader_id, asked.measure, PAST)}:1", row=_PAGE_ROW))
    return _paged(words, embed_of(title, lines, GOLD), buttons, asked.page, page.has_more)


def past_seasons_screen(words: Words, page: PastSeasons, reader_id: int) -> Payload:
    seasons = [
        "\n".join([words.say("board.past_season", number=number), *_winner_lines(words, number, winners)])
        for number, winners in page.winners.items()
    ]
    text = "\n\n".join(seasons) or words.say("board.no_past" if page.number == 1 else "board.past_seasons_end")
    buttons = page_buttons(
        _board_id(reader_id, Measure.CREDITS, PAST), page.number, page.has_more, not page.winners, _PAGE_ROW
    )
    buttons.append(Button("this_season", f"{_board_id(reader_id, Measure.CREDITS, Period.SEASON)}:1", row=_PAGE_ROW))
    return _paged(words, embed_of(words.say("board.past_title"), [text], GOLD), buttons, page.number, page.has_more)


def finale_screen(words: Words, finale: Finale) -> Payload:
    lines = _winner_lines(words, finale.number, Winners(finale.rankings, finale.has_more_tied))
    embed = embed_of(words.say("board.finale", number=finale.number), lines, GOLD)
    return {"embed": embed.set_footer(text=words.say("board.finale_footer"))}


def todays_challenge_button() -> Button:
    """The board is nobody's, so whoever presses this gets a private copy."""
    return Button("board", f"{_board_id(0, Measure.CHALLENGE, Period.TODAY)}:1")


# Lines


def _board_lines(words: Words, asked: BoardRequest, page: BoardPage) -> list[str]:
    lines = [_line(words, ranking, asked.measure, is_own=ranking == page.own) for ranking in page.rankings]
    so_far = words.say("board.decisions_so_far", made=page.own_decisions, fewest=FEWEST_DECISIONS)
    is_on_the_way = asked.measure is Measure.SKILL and page.own_decisions < FEWEST_DECISIONS and not page.own
    if not lines:
        return [words.say("board.empty" if asked.page == 1 else "board.past_end"), *([so_far] if is_on_the_way else [])]
    if page.own is None:
        return [*lines, so_far if is_on_the_way else words.say("board.absent")]
    if page.own in page.rankings:
        return lines
    own = _line(words, page.own, asked.measure, is_own=True)
    if page.own.rank < page.rankings[0].rank:
        return [own, _GAP, *lines]
    is_next = page.own.rank <= page.rankings[-1].rank + 1
    return [*lines, own] if is_next else [*lines, _GAP, own]


def _line(words: Words, ranking: Ranking, measure: Measure, is_own: bool) -> str:
    value, name = words.say(f"board.value.{measure}", value=ranking.value), _name(ranking)
    if is_own:
        return " ".join([_place(ranking.rank), bold(" ".join([value, name, words.say("board.you")]))])
    return " ".join([_place(ranking.rank), bold(value), name])


def _season_lines(words: Words, page: BoardPage) -> list[str]:
    if page.season_ends_at:
        return [words.say("board.season_ends", number=page.season_number, at=page.season_ends_at)]
    return [words.say("board.season", number=page.season_number)] if page.season_number > 1 else []


def _winner_lines(words: Words, season: int, winners: Winners) -> list[str]:
    """Those who share a place share a line."""
    lines = []
    for (rank, value), tied in groupby(winners.rankings, key=lambda ranking: (ranking.rank, ranking.value)):
        names = [_name(ranking) for ranking in tied]
        lines.append(" ".join([_place(rank), words.say("board.place", value=value, names=names)]))
    if winners.has_more_tied:
        lines.append(words.say("board.more_tied", number=season))
    return lines or [words.say("board.nobody")]


def _place(rank: int) -> str:
    return marks.OF_RANK.get(rank) or f"`{rank:>2,}`"


def _name(ranking: Ranking) -> str:
    return name_or_mention(ranking.user_id, shortened(ranking.name, _LONGEST_NAME))


# Controls


def _board_id(reader_id: int, measure: Measure, period: str, season: int = 0) -> str:
    """A page's number completes it."""
    return f"board:{reader_id}:{measure}:{period}:{season}"


def _choices(asked: BoardRequest, past_season: int, reader_id: int) -> list[Button]:
    """The two that are chosen lead to the same board, so each id ends in its row: no two may be equal."""

    def choice(word: str, board_id: str, is_chosen: bool, row: int) -> Button:
        return Button(word, f"{board_id}:1:{row}", ButtonStyle.primary if is_chosen else ButtonStyle.secondary, row=row)

    buttons = []
    for measure in Measure:
        board_id = _board_id(reader_id, measure, asked.period, past_season)
        row = _SKILL_ROW if measure in _OF_SKILL else _CREDITS_ROW
        buttons.append(choice(f"by.{measure}", board_id, measure is asked.measure, row))
    for period in Period:
        board_id = _board_id(reader_id, asked.measure, period)
        buttons.append(choice(f"period.{period}", board_id, period is asked.period and not past_season, _PERIOD_ROW))
    return buttons


def _paged(words: Words, embed: discord.Embed, buttons: list[Button], page: int, has_more: bool) -> Payload:
    if page > 1 or has_more:
        embed.set_footer(text=words.say("board.page", page=page))
    return {"embed": embed, "view": button_controls(words, buttons)}
