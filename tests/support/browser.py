"""Drives the demo in a real browser, as a person would."""

import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.process import NOWHERE, command_line, environment

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
_TABLE_BUTTONS = re.compile(r"^(Deal|Hit$|Stand$|Join|Rematch)")


@contextmanager
def demo(folder, command=None, width=1000, height=900, scale=1):
    command = command or command_line(NOWHERE, "demo", "--no-browser")
    process = subprocess.Popen(command, cwd=folder, env=environment(None), stdout=subprocess.PIPE, text=True)
    try:
        url = next(found[0] for line in process.stdout if (found := re.search(r"http://127\.0\.0\.1\S+", line)))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
            page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
            page.goto(url)
            yield Visitor(page)
    finally:
        process.terminate()
        process.communicate(timeout=15)


class Visitor:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator("#channel-message-list > [data-message-id]")
        self._settle()

    @property
    def last(self):
        return self.messages.last

    @property
    def table(self):
        return self.messages.filter(
            has=self.page.locator(".embed-card .custom-emoji").or_(self.page.get_by_role("button", name=_TABLE_BUTTONS))
        ).last

    def become(self, name):
        self.page.locator("#viewer-picker").select_option(label=name)
        self._settle()

    def slash(self, command, **options):
        page = self.page
        before = self.last.get_attribute("data-message-id") if self.messages.count() else ""
        page.locator("#channel-composer-input").fill(f"/{command}")
        page.get_by_role("option").filter(has=page.get_by_text(f"/{command}", exact=True)).first.click()
        for name, value in options.items():
            field = page.locator(f'.command-row input[data-control-key$=":option:{name}"]')
            if not field.count():
                page.locator(".command-ghost").click()
                page.locator(f'.command-suggestion[data-value="{name}"]').click()
            if name == "file":
                page.locator(".command-row input[type=file]").set_input_files(value)
                continue
            # Longer than the page's poll, so that its look-up is not refused as stale.
            time.sleep(0.6)
            field.fill(value)
            if name in ("member", "by", "period", "length"):
                page.locator(".command-suggestion", has_text=value).first.click()
            time.sleep(0.3)
            self._settle()
        self._click(page.locator("#send-message"))
        expect(self.last).not_to_have_attribute("data-message-id", before, timeout=20_000)
        self._settle()
        return self.last

    def press(self, label, message=None):
        self._click((message or self.table).get_by_role("button", name=label, exact=True))

    def screenshot(self, path, width):
        self.page.screenshot(path=path, clip=self.table.bounding_box() | {"width": width})

    def can_press(self, label):
        return self.table.get_by_role("button", name=label, exact=True, disabled=False).count() > 0

    def _click(self, button):
        """The page refuses a click made between a timed frame and its next poll."""
        for _ in range(5):
            button.click()
            self._settle()
            if "not completed" not in self.page.locator("#action-status").text_content():
                return
            time.sleep(0.6)

    def _settle(self):
        deadline = time.monotonic() + 20
        time.sleep(0.05)
        while not self.page.evaluate("() => window.simcordPreview?.ready"):
            assert time.monotonic() < deadline
            time.sleep(0.02)
