"""Pages in Chromium. Set SCREENSHOTS to a folder to keep pictures of them."""

import json
import os
from pathlib import Path

from playwright.sync_api import expect

from support.live import PATIENCE, eventually

NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update"]
PHONE, LAPTOP, COURTROOM = (390, 760), (1280, 720), (1920, 1080)
expect.set_options(timeout=PATIENCE * 500)

# With this script, a test can close `socket`, and the feed stays down while `isCut` is true.
BREAKABLE_FEED = """
    window.isCut = false;
    window.WebSocket = class extends WebSocket {
        constructor(address) {
            super(isCut ? `${address}-cut` : address);
            window.socket = this;
        }
    };
"""


def new_page(browser, complaints, size=(1180, 700), language="en", **options):
    """Script errors, and anything that the content security policy blocks, go in `complaints`.

    With no `language`, the reader has yet to choose one.
    """
    context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
    if language:
        chosen = json.dumps({"language": language})
        context.add_init_script(f"localStorage.preferences ??= '{chosen}'")
    page = context.new_page()
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and complaints.append(said.text))
    return page


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def expect_text(page, text):
    """Each line of `text` is one of the page's numbered lines."""
    expect(page.locator("#transcript .words")).to_have_text(text.splitlines())


def expect_state(page, state):
    expect(page.locator("body")).to_have_attribute("data-state", state)


def all_text(page):
    """Hidden text too."""
    return page.locator("html").text_content()


def line_with(page, text):
    return page.locator("#transcript .line", has_text=text)


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def select(page, text):
    """Drag over the last place that reads so, which must be on one line."""
    line = line_with(page, text).last
    expect(line).to_be_in_viewport()
    expect(line.locator(".provisional")).to_have_count(0)
    spans = line.locator(".words > span")
    texts = spans.all_text_contents()
    first = next(n for n in range(len(texts)) if "".join(texts[n:]).startswith(text))
    start, end = (spans.nth(n).bounding_box() for n in (first, first + len(text) - 1))
    page.mouse.move(start["x"] + 1, start["y"] + start["height"] / 2)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + end["height"] / 2)
    page.mouse.up()


def compose(page, spelling, text):
    """Type as a Chinese input method does."""
    session = page.context.new_cdp_session(page)
    extent = {"selectionStart": len(spelling), "selectionEnd": len(spelling)}
    session.send("Input.imeSetComposition", {"text": spelling, **extent})
    session.send("Input.insertText", {"text": text})


def revoke(court, role):
    admin = court.api("admin")
    [link] = [link for link in admin("GET", "links") if link["role"] == role]
    admin("DELETE", f"links/{link['id']}")


def write_and_wait(court, text):
    """Its last five characters must be new to the hearing, and written as they are given."""
    court.write(text)
    editor = court.api("editor")
    eventually(lambda: editor("GET", "search", q=text[-5:])["count"])


def seal(court, text):
    editor = court.api("editor")
    passage = editor.passage(text)
    editor("POST", "seals", {"first": passage["first"], "last": passage["last"]})
