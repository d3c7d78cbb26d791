"""Plays a shared round in the demo at phone width, and writes the README's animation: `python -m tests.animation`."""

import io
import tempfile
import time
from pathlib import Path

from PIL import Image

from tests.support.browser import chromium, demo_command, serving, visit
from tests.support.process import ROOT

FILE = ROOT / "docs" / "round.webp"
WIDTH, SCALE, MARGIN = 390, 2, 12
CARDS = "AS 6D 8C 4H KH 5S 4D 9C TH 7S 2D KS"
"""Ada has a blackjack, Bo doubles 11, Cy hits 12, and the dealer busts with four cards."""
MOVES = [("Bo", "Double"), ("Cy", "Hit"), ("Cy", "Stand")]
# Slow enough for every frame to be caught. The animation has its own pace.
CONFIG = "[table]\ndeal_delay_seconds = 2.5\nturn_seconds = 60\nbetting_seconds = 30\n"
CARD_SECONDS = 3.5
FRAME_MS, PRESS_MS, RESULT_MS = 900, 450, 3500


class Camera:
    """A spectator's tab, which takes a picture of the table whenever that changes."""

    def __init__(self, visitor):
        self.visitor = visitor
        self.frames = []
        self._last = None

    def watch(self, seconds=0, until=None):
        """Film until the table has been still for `seconds`, and has the button `until`."""
        started = changed = time.monotonic()
        while time.monotonic() - changed < seconds or (until and not self.visitor.can_press(until)):
            assert time.monotonic() - started < 60, f"The table never offered {until}."
            self.visitor.page.wait_for_timeout(50)
            if self._take_if_changed():
                changed = time.monotonic()
        self._take_if_changed()

    def show_press(self, label):
        button = self.visitor.button(label)
        button.evaluate("button => button.style.outline = '3px solid white'")
        self._take(PRESS_MS)
        button.evaluate("button => button.style.outline = ''")

    def _take_if_changed(self):
        table = self.visitor.table
        shown = table.inner_text(), table.locator(".custom-emoji").evaluate_all("cards => cards.map(card => card.alt)")
        if shown == self._last:
            return False
        self._last = shown
        self._take(FRAME_MS)
        return True

    def _take(self, milliseconds):
        self.visitor.settle()
        picture = Image.open(io.BytesIO(self.visitor.table.screenshot())).convert("RGB")
        if not self.frames or picture != self.frames[-1][0]:
            self.frames.append((picture, milliseconds))


def play(players, camera):
    """Returns the frames, starting at the deal, since some viewers show only the first."""

    def press(name, label, seconds):
        players.become(name)
        camera.show_press(label)
        players.press(label)
        camera.watch(seconds)

    players.slash("table", bet="25")
    camera.watch(until="Deal me in")
    for name in ("Bo", "Cy"):
        press(name, "Deal me in", 1.5)
    press("Ada", "Deal now", 1.5)
    camera.watch(until="Hit")
    deal = len(camera.frames) - 1
    for name, label in MOVES:
        press(name, label, CARD_SECONDS)
    camera.watch(until="Deal me in")
    *frames, (result, _) = camera.frames
    return [*frames[deal:], (result, RESULT_MS), *frames[:deal]]


def save(frames):
    pictures, durations = zip(*frames, strict=True)
    size = WIDTH * SCALE, max(picture.height for picture in pictures) + 2 * MARGIN * SCALE
    background = pictures[0].getpixel((pictures[0].width - 1, 0))
    sheets = [Image.new("RGB", size, background) for _ in pictures]
    for sheet, picture in zip(sheets, pictures, strict=True):
        sheet.paste(picture, (0, MARGIN * SCALE))
    sheets[0].save(FILE, save_all=True, append_images=sheets[1:], duration=durations, loop=0, quality=85, method=6)
    print(f"Wrote {FILE}: {len(frames)} frames, {sum(durations) / 1000:.0f} s, {FILE.stat().st_size // 1000} kB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.toml").write_text(CONFIG)
        with (
            serving(folder, demo_command(cards=CARDS)) as url,
            chromium() as browser,
            visit(browser, url) as players,
            visit(browser, url, width=WIDTH, scale=SCALE) as spectator,
        ):
            spectator.become("Gus")
            # The page shades its left edge, for a drawer that is closed.
            spectator.page.locator("#messages-sidebar").evaluate("drawer => drawer.style.display = 'none'")
            save(play(players, Camera(spectator)))
