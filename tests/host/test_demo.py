import re
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import expect

from blackjack.host.demo.address import DEFAULT_PORT, choose_address, keep_address
from tests.support.browser import CHROMIUM, chromium, demo_command, serving, visit
from tests.support.process import NOWHERE, ROOT, command_line, environment, fails_with
from tests.support.sampler import EMOJI_COUNT


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("no Chromium or Chrome on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def sampler_url(browser, tmp_path_factory):
    command = command_line(NOWHERE, script=ROOT / "tests/support/sampler.py")
    with serving(tmp_path_factory.mktemp("sampler"), command) as url:
        yield url


@pytest.fixture
def visitor(browser, sampler_url):
    with visit(browser, sampler_url) as visitor:
        errors = []
        visitor.page.on("pageerror", lambda error: errors.append(error))
        yield visitor
        assert errors == []


def pinned(visitor, message):
    """The same message, also once it is no longer the last."""
    return visitor.page.locator(
        f'#channel-message-list > [data-message-id="{message.get_attribute("data-message-id")}"]'
    )


def cards(message):
    return message.locator(".embed-card .custom-emoji")


def shown_cards(message):
    return cards(message).evaluate_all("images => images.filter(image => image.naturalWidth).map(image => image.alt)")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


# The real bot


def test_a_newcomer_is_told_what_to_type_and_friends_play_a_round(browser, tmp_path):
    (tmp_path / "config.toml").write_text("[table]\nbetting_seconds = 600\ndeal_delay_seconds = 0.2\n")
    with serving(tmp_path, demo_command(cards="T 5 9 T 6 8 T")) as url, visit(browser, url) as visitor:
        expect(visitor.last.locator(".command-mention")).to_have_text(["/blackjack", "/table", "/help"])
        for name in ("Ada", "Bo"):
            visitor.become(name)
            visitor.slash("table", bet="25")
        visitor.press("Deal now")
        visitor.press("Hit")
        visitor.become("Ada")
        visitor.press("Stand")
        expect(visitor.button("Deal me in")).to_be_visible()
        visitor.settle()
        assert len(shown_cards(visitor.table)) == 7
        visitor.become("Moderator")
        expect(visitor.slash("mod reset", member="Bo")).to_contain_text("1,025")


@pytest.mark.parametrize("private", ["false", "true"])
def test_an_open_hand_waits_unseen_through_a_restart_and_its_tab_carries_on(browser, tmp_path, private):
    def start(*options, turn_seconds=600):
        (tmp_path / "config.toml").write_text(
            f"[table]\nsolo_turn_seconds = {turn_seconds}\nprivate_solo = {private}\n"
        )
        return serving(tmp_path, demo_command(*options, cards="T 9 T 8"))

    with ExitStack() as tabs:
        with start("--port", free_port()) as first_url:
            visitor = tabs.enter_context(visit(browser, first_url))
            dealt = shown_cards(visitor.slash("blackjack", bet="25"))
            old_message = pinned(visitor, visitor.table)
        visitor.page.context.set_offline(True)
        with start(turn_seconds=1):
            visitor.page.wait_for_timeout(2000)
        visitor.page.context.set_offline(False)
        with start() as url:
            assert url == first_url
            expect(old_message).to_have_count(0)
            expect(visitor.button("Stand")).to_be_visible()
            visitor.settle()
            assert shown_cards(visitor.table) == dealt != []
            assert ("Only you" in visitor.table.inner_text()) == (private == "true")
            visitor.press("Stand")
            expect(visitor.table).to_contain_text("1,025")


def test_a_turn_runs_out_while_it_is_watched(browser, tmp_path):
    """The usual port is taken too, so the demo finds another."""
    (tmp_path / "config.toml").write_text("[table]\nsolo_turn_seconds = 1\n")
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(socket.create_server(("127.0.0.1", DEFAULT_PORT)))
        url = stack.enter_context(serving(tmp_path, demo_command(cards="T 9 T 8")))
        visitor = stack.enter_context(visit(browser, url))
        visitor.slash("blackjack", bet="25")
        expect(visitor.table).to_contain_text("1,025")


def test_a_port_that_was_asked_for_and_is_taken_ends_in_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = demo_command("--port", port := taken.getsockname()[1])
        result = subprocess.run(command, cwd=tmp_path, env=environment(None), capture_output=True, text=True)
    fails_with(result, f"port {port} cannot be used")
    assert "WARNING" not in result.stderr


@pytest.mark.parametrize("damage", [b"", b"\xff", b"http://127.0.0.1:99999/#" + b"k" * 43, b"http://127.0.0.1:5000/#k"])
def test_an_address_is_kept_unless_its_file_is_damaged(tmp_path, damage):
    file = tmp_path / "demo.url"
    first = choose_address(file, None)
    keep_address(file, f"http://127.0.0.1:5000/#{first.key}")
    assert choose_address(file, None) == ((5000, DEFAULT_PORT, 0), first.key)
    assert choose_address(file, 6000) == ((6000,), first.key)
    file.write_bytes(damage)
    ports, key = choose_address(file, None)
    assert (ports, len(key)) == ((DEFAULT_PORT, 0), 43)


# The page, with a bot of samples


def test_emoji_are_never_broken_images_and_grow_with_their_heading(visitor):
    page, held = visitor.page, []
    page.route("**/api/assets/*", lambda route: held.append(route))
    visitor.begin("text")
    page.locator("#send-message").click()
    expect(cards(visitor.last)).to_have_count(EMOJI_COUNT)
    expect(cards(visitor.last).first).to_be_hidden()
    page.unroute("**/api/assets/*")
    visitor.settle()
    assert len(shown_cards(visitor.last)) == EMOJI_COUNT
    # simcord measures an image only in its slow check.
    assert not any("x-display-width" in route.request.response().headers for route in held[-10:])
    *headings, text = [cards(visitor.last).nth(index).bounding_box()["height"] for index in range(4)]
    assert [height / text for height in headings] == pytest.approx([1.5, 1.25, 1], abs=0.01)


def test_a_new_tab_opens_at_the_newest_message_and_follows_the_channel(browser, sampler_url, visitor):
    visitor.slash("text")
    with visit(browser, sampler_url) as later:
        expect(later.last).to_be_in_viewport()
        later.become("Bo")
        expect(later.slash("text")).to_be_in_viewport()


def test_subtext_blank_lines_links_and_mentions_work_in_an_embed(visitor):
    message = visitor.slash("text")
    expect(message.locator(".markdown-subtext")).to_have_text("small")
    link, after_a_blank = message.get_by_role("link", name="Back"), message.get_by_text("apart")
    assert after_a_blank.bounding_box()["y"] - link.bounding_box()["y"] > 30
    linked = visitor.messages.nth(-2).get_by_text("The first")
    expect(linked).not_to_be_in_viewport()
    link.click()
    expect(linked).to_be_in_viewport()
    message.get_by_text("/menus").click()
    expect(visitor.page.get_by_role("option", name="/menus")).to_be_visible()


def test_a_private_message_is_edited_and_deleted_by_its_token(visitor):
    secret = pinned(visitor, visitor.slash("private"))
    visitor.press("Edit", secret)
    expect(secret).to_contain_text("Edited")
    visitor.become("Bo")
    expect(secret).to_have_count(0)
    visitor.become("Ada")
    visitor.press("Delete", secret)
    expect(secret).to_have_count(0)
    expect(visitor.slash("pick", word="on")).to_be_in_viewport()


def test_menus_and_forms_work_and_members_are_listed_after_a_dismissed_form(visitor):
    page, menus = visitor.page, pinned(visitor, visitor.slash("menus"))
    visitor.press("Form", menus)
    page.get_by_label("Amount").fill("50")
    page.get_by_role("button", name="Submit").click()
    expect(visitor.last).to_contain_text("Got 50")
    visitor.press("Form", menus)
    page.keyboard.press("Escape")
    for menu, choice, answer in [("Colour", "Red", "Got Red"), ("Member", "Bo", re.compile(r"Got \d{9}"))]:
        menus.get_by_text(menu).click()
        page.get_by_role("option", name=choice).last.click()
        expect(visitor.last).to_contain_text(answer)
        visitor.settle()
    expect(visitor.slash("pick", member="Bo")).to_contain_text("Picked Bo")


def test_a_command_that_is_sent_during_a_look_up_waits_for_it(visitor):
    page, held = visitor.page, []
    visitor.begin("pick")
    page.route("**/api/action", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/action"):
        visitor.fill("word", "slow")
    page.keyboard.press("Enter")
    held[0].continue_()
    expect(visitor.last).to_contain_text("Picked slow")


def test_clicks_and_look_ups_among_timed_frames_all_count(visitor):
    page, frames = visitor.page, pinned(visitor, visitor.slash("frames"))
    for label in ("Left", "Right") * 3:
        # Found and clicked in one step, so that this label was the one on the page.
        frames.evaluate(
            "(m, label) => [...m.querySelectorAll('button')].find(b => b.innerText === label).click()", label
        )
        visitor.settle()
        expect(visitor.last).to_contain_text(f"Got {label}")
    visitor.button("Same", frames).click(delay=1200)
    expect(visitor.last).to_contain_text("Got Same")
    visitor.begin("pick")
    visitor.fill("word", "black")
    expect(page.locator(".command-suggestion")).to_have_text("blackjack")


def test_two_tabs_can_click_at_once(browser, sampler_url, visitor):
    frames = pinned(visitor, visitor.slash("frames"))
    with visit(browser, sampler_url) as friend:
        friend.become("Bo")
        click_at = "(m, at) => { setTimeout(() => m.querySelector('.component-button').click(), at - Date.now()) }"
        at = visitor.page.evaluate("Date.now() + 500")
        frames.evaluate(click_at, at)
        friend.last.evaluate(click_at, at)
        expect(visitor.last).to_contain_text("Got Same")
        expect(friend.last).to_contain_text("Got Same")


def test_a_menu_does_not_keep_the_pick_of_the_one_that_it_replaced(browser, tmp_path):
    with serving(tmp_path) as url, visit(browser, url) as visitor:
        visitor.become("Moderator")
        panel = pinned(visitor, visitor.slash("mod settings"))
        for _ in range(2):
            panel.get_by_text("Pick a setting to change").click()
            visitor.page.get_by_role("option", name="Surrender").click()
            visitor.press("Back", panel)
            expect(panel).to_contain_text("Settings · rules")
