"""Pages in Chromium.

Set SCREENSHOTS to a folder to keep pictures of them. Set SLOW to `requests` or `feed` to hold
those back, which finds a test or a page that depends on which of the two comes first.
"""

import json
import os
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from support.live import PATIENCE, eventually

NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update"]
PHONE, LAPTOP, COURTROOM = (390, 760), (1280, 720), (1920, 1080)
expect.set_options(timeout=PATIENCE * 1000)

# For `cut_off`. The feed stays down in that tab, even through a reload, until `reconnect`.
BREAKABLE_FEED = """
    window.WebSocket = class extends WebSocket {
        constructor(address) {
            super(sessionStorage.cut ? `${address}-cut` : address);
            window.socket = this;
        }
    };
"""

# A test may stop the page's clock, so each keeps the real `setTimeout`.
_SLOWED = {
    "requests": """{
        const [send, later] = [fetch, setTimeout];
        const pause = () => new Promise((resume) => later(resume, 150));
        window.fetch = (...request) => pause().then(() => send(...request)).finally(pause);
    }""",
    "feed": """{
        const later = setTimeout;
        const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
        Object.defineProperty(WebSocket.prototype, "onmessage", {
            set(take) {
                const late = (event) => this.readyState === WebSocket.OPEN && take(event);
                set.call(this, take && ((event) => later(late, 200, event)));
            },
        });
    }""",
}


def new_page(browser, complaints, size=(1180, 700), language="en", **options):
    """Script errors, and anything that the content security policy blocks, go in `complaints`.

    With no `language`, the reader has yet to choose one.
    """
    context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
    context.set_default_timeout(PATIENCE * 1000)
    if language:
        chosen = json.dumps({"language": language})
        context.add_init_script(f"localStorage.preferences ??= '{chosen}'")
    if slow := os.environ.get("SLOW"):
        context.add_init_script(_SLOWED[slow])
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


def expect_cursor(page, text):
    expect(page.locator(".cursor")).to_have_text(list(text))


def expect_joined(page):
    """A page has its buttons before it has its feed."""
    expect(page.locator("#draft")).not_to_be_empty()


def all_text(page):
    """Hidden text too."""
    return page.locator("html").text_content()


def line_with(page, text):
    return page.locator("#transcript .line", has_text=text)


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def chord(page, names):
    for name in names:
        page.keyboard.down(name)
    for name in names:
        page.keyboard.up(name)


def open_dialog(page, key):
    keys(page, key)
    expect(page.locator("dialog[open]")).to_be_visible()


def submit_dialog(page):
    """Its change can show behind it before it closes, and until then it takes all typing."""
    page.locator("dialog [type=submit]").click()
    expect(page.locator("dialog")).to_have_count(0)


def cut_off(page):
    page.evaluate("sessionStorage.cut = 1; socket.close()")
    expect_state(page, "lost")


def reconnect(page):
    page.evaluate("delete sessionStorage.cut")


def intercept(page, pattern, handler, **options):
    """As `page.route`, which can return before an open page's requests really go through it."""
    page.route(pattern, handler, **options)
    page.route("**/intercepted", lambda route: route.fulfill(status=204))
    probe = "fetch('/intercepted').then(({ status }) => status, () => 0)"
    eventually(lambda: page.evaluate(probe) == 204)


@contextmanager
def holding_back(page, pattern):
    """The next such request reaches the server only once the block has ended."""
    held = []
    intercept(page, pattern, lambda route: held.append(route), times=1)
    yield
    eventually(lambda: page.evaluate("0") or held)  # Routes run only while Playwright is called.
    held[0].continue_()


def lose_a_reply(page, path):
    def lose(route):
        route.fetch()
        route.abort()

    intercept(page, f"**/{path}?*", lose, times=1)


def await_fonts(page):
    """The text moves when its font arrives."""
    page.evaluate("document.body.offsetHeight, document.fonts.ready.then(() => {})")


def box_of(locator):
    await_fonts(locator.page)
    return locator.bounding_box()


def select(page, text):
    """Drag over the last place that reads so, which must be on one line."""
    line = line_with(page, text).last
    expect(line).to_be_in_viewport()
    expect(line.locator(".provisional")).to_have_count(0)
    spans = line.locator(".words > span")
    texts = spans.all_text_contents()
    first = next(n for n in range(len(texts)) if "".join(texts[n:]).startswith(text))
    start, end = (box_of(spans.nth(n)) for n in (first, first + len(text) - 1))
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
