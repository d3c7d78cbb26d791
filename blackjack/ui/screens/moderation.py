"""Moderators' actions in words, for the answer, `/mod log` and the log channel alike, and the previews before them."""

from collections.abc import Iterable

import discord

from blackjack.moderation.log import (
    ON_BALANCES,
    ON_MANY_BALANCES,
    UNDOABLE,
    ActionKind,
    BulkTotals,
    LogLine,
    LogPage,
    SettingChange,
)
from blackjack.moderation.new_season import SeasonTotals
from blackjack.moderation.sheets import Balance, Sheet
from blackjack.text.names import literal
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import button_controls, page_buttons
from blackjack.ui.screens.settings import setting_value
from blackjack.ui.screens.style import GREY, bold, embed_of, name_or_mention, row, subtext
from storage.rows import Action

_SAMPLE_ROWS = 3


def action_answer(words: Words, line: LogLine) -> str:
    """For the moderator who took it."""
    text = describe_action(words, line)
    return "\n".join([text, words.say("mod.undo_hint")]) if line.action.kind in UNDOABLE else text


def log_post(words: Words, line: LogLine) -> Payload:
    """It ends with the ids, since names can be changed and copied, and mentions in an embed often show raw."""
    action = line.action
    key = "action.ids_with_member" if action.target_id else "action.ids"
    ids = words.say(key, moderator_id=action.moderator_id, member_id=action.target_id)
    return {"embed": discord.Embed(description=describe_action(words, line), colour=GREY).set_footer(text=ids)}


def log_screen(words: Words, page: LogPage) -> Payload:
    nothing = words.say("mod.log_empty" if page.number == 1 else "mod.log_past_end")
    text = "\n\n".join([describe_action(words, line) for line in page.lines]) or nothing
    embed = embed_of(words.say("mod.log_title"), [text])
    if page.number > 1 or page.has_more:
        embed.set_footer(text=words.say("mod.log_page", page=page.number))
    buttons = page_buttons("log", page.number, page.has_more, is_empty=not page.lines)
    return {"embed": embed, "view": button_controls(words, buttons)}


def undo_preview(words: Words, action: Action) -> str:
    lines = [words.say("mod.undo_preview"), describe_action(words, LogLine(action))]
    if action.kind in ON_BALANCES:
        lines.append(words.say("mod.undo_withdraws"))
    return "\n".join(lines)


def new_season_preview(words: Words, totals: SeasonTotals) -> str:
    return words.say(
        "mod.reset_all_preview",
        current=totals.season_number,
        next=totals.season_number + 1,
        members=totals.members,
        start=totals.starting_balance,
        before=totals.effect.before,
        after=totals.effect.after,
        stakes=totals.open_stakes,
    )


def import_preview(words: Words, sheet: Sheet, kept: list[Balance], before: int) -> str:
    def quoted(titles: Iterable[str | None]) -> list[str]:
        return [words.say("mod.column", title=title) for title in titles if title]

    lines = [
        words.say("mod.import_question", count=len(kept)),
        words.say("mod.import_columns", titles=quoted([sheet.id_column, sheet.balance_column, sheet.name_column])),
    ]
    if sheet.left_columns:
        lines.append(words.say("mod.import_left", titles=quoted(sheet.left_columns)))
    after = sum(balance.amount for balance in kept)
    lines.append(words.say("mod.import_total", before=before, after=after))
    for balance in kept[:_SAMPLE_ROWS]:
        name = name_or_mention(balance.user_id, balance.name)
        lines.append(words.say("mod.import_row", name=name, balance=balance.amount))
    if skipped := len(sheet.balances) - len(kept):
        lines.append(words.say("mod.import_skips", count=skipped))
    return "\n".join([*lines, words.say("mod.import_effect")])


def describe_action(words: Words, line: LogLine) -> str:
    action = line.action
    lines = [f"`#{action.number}` {_what(words, action)}"]
    if line.undone:
        lines.append(f"↩️ ~~{_what(words, line.undone)}~~")
    if action.shortfall:
        key = "action.short_one" if action.target_id else "action.short_many"
        lines.append(words.say(key, shortfall=action.shortfall, count=action.short_balances))
    moderator = name_or_mention(action.moderator_id, action.moderator_name)
    cells = [words.say("action.by" if action.moderator_id else "action.by_deleted", moderator=moderator, at=action.at)]
    if action.reason:
        cells.append(literal(action.reason))
    if action.undone_by:
        cells.append(words.say("action.undone", number=action.undone_by))
    return "\n".join([*lines, subtext(row(*cells))])


def _what(words: Words, action: Action) -> str:
    is_undo = action.kind == ActionKind.UNDO
    if changed := SettingChange.of(action):
        old, new = (setting_value(words, changed.key, value, brief=True) for value in (changed.old, changed.new))
        key = "action.undo_setting" if is_undo else "action.setting"
        return words.say(key, key=changed.key, old=old, new=new, undoes=action.undoes)
    if action.kind in ON_MANY_BALANCES:
        totals = BulkTotals.of(action)
        return words.say(f"action.{action.kind}", count=totals.members, before=totals.before, after=totals.after)
    if action.kind == ActionKind.CLOSE_TABLE:
        return words.say("action.close_table", channel_id=action.subject)
    if not action.target_id:
        return words.say("action.undo" if is_undo else f"action.on_deleted.{action.kind}", undoes=action.undoes)
    if is_undo:
        key = "action.undo_ban" if action.before is None else "action.undo_balance"
    else:
        key = f"action.{action.kind}"
    member = bold(literal(action.target_name)) if action.target_name else f"<@{action.target_id}>"
    return words.say(key, member=member, before=action.before, after=action.after, undoes=action.undoes)
