"""Feats: the lines for new ones, and the list of them all."""

from collections.abc import Sequence

from blackjack.core.feats import Feat
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.style import GOLD, embed_of


def feat_name(words: Words, feat: Feat) -> str:
    return words.say(f"feat.{feat.key}.name")


def own_feat_lines(words: Words, feats: Feat) -> list[str]:
    """Where there is only one player, each says what it is for."""
    lines = []
    for feat in feats:
        lines += [words.say("feats.new", feat=feat_name(words, feat)), words.say(f"feat.{feat.key}.about")]
    return lines


def shared_feat_lines(words: Words, by_player: Sequence[tuple[str, Feat]]) -> list[str]:
    """One line for each feat, however many earned it."""
    names: dict[Feat, list[str]] = {}
    for name, feats in by_player:
        for feat in feats:
            names.setdefault(feat, []).append(name)
    return [words.say("feats.new_for", feat=feat_name(words, feat), names=names[feat]) for feat in names]


def feats_screen(words: Words, earned: Feat) -> Payload:
    lines = []
    for feat in sorted(Feat, key=lambda feat: feat not in earned):
        mark = "feats.earned" if feat in earned else "feats.open"
        lines += [words.say(mark, feat=feat_name(words, feat)), words.say(f"feat.{feat.key}.about")]
    return {"embed": embed_of(words.say("stats.feats", earned=len(earned), count=len(Feat)), lines, GOLD)}
