"""Moderators' actions in words: for the reply, `/mod log` and the log channel alike."""

import json
from typing import Any

import discord

from blackjack.moderation.log import ActionKind
from blackjack.text.words import literal, say
from blackjack.ui.request import Ask
from blackjack.ui.screens.table import EVEN
from storage.rows import Action

_CHANNELS_LISTED = 3


def setting_value(key: str, value: Any, brief: bool = False) -> str:
    if isinstance(value, bool):
        return say("settings.on" if value else "settings.off")
    if key == "channels":
        mentions = [f"<#{channel}>" for channel in value]
        if brief and len(mentions) > _CHANNELS_LISTED:
            return say("settings.channel_count", count=len(mentions))
        return " ".join(mentions) or say("settings.everywhere")
    if key == "mod_role" or key.endswith("_channel"):
        return (f"<@&{value}>" if key == "mod_role" else f"<#{value}>") if value else say("settings.none")
    if isinstance(value, str):
        return literal(value)
    return f"{value:,g}" if isinstance(value, float) else f"{value:,}"


def _person(key: str, user_id: int, name: str) -> str:
    if not user_id:
        return say("action.deleted")
    return say(key, name=name) if name else say("action.unnamed", user_id=user_id)


def describe(action: Action) -> str:
    kind = action.kind
    if kind == ActionKind.UNDO and (action.target_id or action.subject):
        kind = "undo_for" if action.target_id else "undo_setting"
    member = _person("action.member", action.target_id, action.target_name)
    what = say(f"action.{kind}", member=member, subject=action.subject, undoes=action.undoes)
    if action.before is not None:
        what = say("action.balances", what=what, before=action.before, after=action.after)
    elif action.old is not None and action.new is not None:
        old, new = json.loads(action.old), json.loads(action.new)
        if action.kind in (ActionKind.RESET_ALL, ActionKind.IMPORT):
            what = say("action.balances", what=what, before=old, after=new)
        else:
            old_value, new_value = (setting_value(action.subject, value, brief=True) for value in (old, new))
            what = say("action.values", what=what, old=old_value, new=new_value)
    if action.shortfall:
        key = "action.short_one" if action.target_id else "action.short_many"
        what = say(key, what=what, shortfall=action.shortfall, count=action.short_balances)
    moderator = _person("action.moderator", action.moderator_id, action.moderator_name)
    entry = say("action.entry", number=action.number, what=what, moderator=moderator, at=action.at)
    if action.reason:
        entry = say("action.reason", entry=entry, reason=action.reason)
    return say("action.undone", entry=entry, number=action.undone_by) if action.undone_by else entry


def report(ask: Ask, action: Action) -> str:
    """Post an action to the log channel, and return the words for the moderator who took it."""
    text = describe(action)
    # Names can be changed and copied, and mentions in an embed often show as raw ids.
    key = "action.ids_with_member" if action.target_id else "action.ids"
    ids = say(key, moderator_id=action.moderator_id, member_id=action.target_id)
    ask.services.post(
        ask.room.settings.server.log_channel, discord.Embed(description=text, colour=EVEN).set_footer(text=ids)
    )
    undoable = action.kind not in (ActionKind.UNDO, ActionKind.CLOSE_TABLE)
    return say("mod.undo_hint", action=text) if undoable else text
