"""Drives the demo in a real browser, as a person would."""

import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.process import NOWHERE, command_line, environment

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
_TABLE_BUTTONS = re.compile(r"^(Deal|Hit$|Stand$|Join|Rematch)")
_CHOSEN_FROM_A_LIST = ("member", "by", "period", "length", "topic")

expect.set_options(timeout=20_000)


def demo_command(*options, cards=""):
    """`cards` are those of the first round, in the order of `Stacker`."""
    return command_line(NOWHERE, cards, "demo", "--no-browser", *options, script=Path(__file__).with_name("stacked.py"))


@contextmanager
def serving(folder, command=None):
    """Runs the demo, and gives its address."""
    command = command or command_line(NOWHERE, "demo", "--no-browser")
    process = subprocess.Popen(command, cwd=folder, env=environment(None), stdout=subprocess.PIPE, text=True)
    try:
        yield next(found[0] for line in process.stdout if (found := re.search(r"http://127\.0\.0\.1\S+", line)))
    finally:
        process.terminate()
        process.communicate(timeout=15)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


@contextmanager
def visit(browser, url, width=1000, height=900, scale=1):
    with browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale) as page:
        page.goto(url)
        yield Visitor(page)


@contextmanager
def demo(folder, command=None, width=1000, height=900, scale=1):
    with serving(folder, command) as url, chromium() as browser, visit(browser, url, width, height, scale) as visitor:
        yield visitor


class Visitor:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator("#channel-message-list > [data-message-id]")
        self.settle()

    @property
    def last(self):
        return self.messages.last

    @property
    def table(self):
        """The newest message with cards or a table's buttons."""
        cards = self.page.locator(".embed-card .custom-emoji")
        return self.messages.filter(has=cards.or_(self.page.get_by_role("button", name=_TABLE_BUTTONS))).last

    def become(self, name):
        self.page.locator("#viewer-picker").select_option(label=name)
        self.settle()

    def begin(self, command):
        page = self.page
        page.locator("#channel-composer-input").fill(f"/{command}")
        page.get_by_role("option").filter(has=page.get_by_text(f"/{command}", exact=True)).first.click()

    def fill(self, name, value):
        page = self.page
        field = page.locator(f'.command-row input[data-control-key$=":option:{name}"]')
        if not field.count():
            page.locator(".command-ghost").click()
            page.locator(f'.command-suggestion[data-value="{name}"]').click()
        if name == "file":
            page.locator(".command-row input[type=file]").set_input_files(value)
            return
        field.fill(value)
        if name in _CHOSEN_FROM_A_LIST:
            page.locator(".command-suggestion", has_text=value).first.click()

    def slash(self, command, **options):
        before = self.last.get_attribute("data-message-id") if self.messages.count() else ""
        self.begin(command)
        for name, value in options.items():
            self.fill(name, value)
        self.page.locator("#send-message").click()
        expect(self.last).not_to_have_attribute("data-message-id", before)
        self.settle()
        return self.last

    def button(self, label, message=None):
        return (message or self.table).get_by_role("button", name=label, exact=True)

    def press(self, label, message=None):
        self.button(label, message).click()
        self.settle()

    def screenshot(self, path, width):
        self.page.screenshot(path=path, clip=self.table.bounding_box() | {"width": width})

    def can_press(self, label):
        return self.table.get_by_role("button", name=label, exact=True, disabled=False).count() > 0

    def settle(self):
        """Wait until the page has drawn the answer to whatever was done."""
        deadline = time.monotonic() + 20
        while not self.page.evaluate("() => window.simcordPreview?.ready"):
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(20)
