"""Tables drawn by the screens alone, with no bot."""

from typing import NamedTuple

from blackjack.engine.cards import NAMES
from blackjack.tables.view import TableView
from blackjack.text.words import words_in
from blackjack.ui.screens.cards import as_text
from blackjack.ui.screens.style import Look
from blackjack.ui.screens.table import table_embed
from blackjack.ui.screens.table_buttons import table_buttons


def as_emoji(cards):
    """With ids as long as Discord's."""
    return "".join(f"<:{(*NAMES, 'back')[card]}:1456074443980800089>" for card in cards)


EMOJI, TEXT = Look(words_in(), as_emoji), Look(words_in(), as_text)


class Drawing(NamedTuple):
    view: TableView
    title: str
    description: str
    footer: str
    colour: int
    buttons: list[str]
    """Their labels, with those that are off in brackets."""

    @property
    def lines(self):
        """Without bold."""
        return "\n".join(filter(None, [self.title, self.description, self.footer])).replace("**", "").splitlines()

    @property
    def text(self):
        return "\n".join(self.lines)

    def line_of(self, name):
        """The first that has the name in it."""
        return next(line for line in self.lines if name in line)


def draw(view, look=TEXT):
    embed = table_embed(view, look)
    labels = [b.label(look.words) if b.enabled else f"({b.label(look.words)})" for b in table_buttons(view)]
    return Drawing(view, embed.title or "", embed.description, embed.footer.text or "", embed.colour.value, labels)


class Film:
    """An audience that draws every revision of its table."""

    def __init__(self, table, look=TEXT):
        self._table, self._look = table, look
        self.frames = []
        table.watch(self)
        self.changed()

    def changed(self):
        self.frames.append(draw(self._table.view(), self._look))

    def remind(self, user_ids):
        pass
