"""A writer plugged into the reporter's browser, with a stand-in for the port only."""

import signal

from browser.standin import Cable, expect_plug
from playwright.sync_api import expect
from support.desk import strokes_for
from support.live import eventually
from support.pages import expect_state, photograph, press

from cantosteno.record.events import Interrupted, Stroked
from cantosteno.record.store.reading import read_events
from cantosteno.steno import Stroke

PROTOCOLS = ["gemini-pr", "tx-bolt", "procat", "passport", "stentura", "plover-hid"]
# What is written at first, after a replug, across the crash, in the outage, and in a new tab.
PARTS = [strokes_for(text) for text in ["問：你當時", "喺邊度？", "{TPAFS}", "答：我喺屋企", "。"]]
COUNT_WAKE_LOCKS = """
    window.wakeLocks = 0;
    navigator.wakeLock.request = async () => (wakeLocks++, { release: () => wakeLocks-- });
"""


class Laptop:
    """A reporter's browser and writer, at a hearing of their own."""

    def __init__(self, court, page, protocol):
        hearing = court.api("admin", "")("POST", "/hearings", {"title": protocol})["hearing"]
        self.url = f"http://127.0.0.1:{court.port}/#{court.token('reporter', hearing)}"
        self.record = court.data / f"hearings/{hearing}.sqlite"
        self.page, self.cable, self.written = page, Cable(page.context, protocol), []
        page.goto(self.url)

    def write(self, strokes):
        self.cable.write(self.page, strokes)
        self.written += map(str, strokes)

    def stored(self, kind):
        self.page.evaluate("0")  # The emulated Stentura answers only while Playwright is called.
        return [event for event in read_events(self.record) if isinstance(event, kind)]

    def until_all_is_stored(self):
        eventually(lambda: len(self.stored(Stroked)) >= len(self.written))
        assert [str(Stroke.of(event.keys)) for event in self.stored(Stroked)] == self.written


def test_each_protocol_writes_a_hearing_through_a_replug_a_crash_and_a_closed_tab(
    new_court, new_page
):
    court = new_court(protocol=None, hearing=False).start()
    laptops = [Laptop(court, new_page(), protocol) for protocol in PROTOCOLS]
    first, replugged, (split,), unheard, last = PARTS
    rests = {}
    for laptop in laptops:
        page, cable = laptop.page, laptop.cable
        cable.connect(page)
        expect_state(page, "waiting")
        laptop.write(first)
        laptop.until_all_is_stored()
        expect_state(page, "live")

        page.evaluate("unplug()")
        expect_state(page, "no-writer")
        page.evaluate("plugIn()")
        expect_plug(page, "open")
        laptop.write(replugged)
        # A pause would end a TX Bolt stroke, and a Stentura sends only when it is asked.
        if cable.protocol not in ("tx-bolt", "stentura"):
            half, rests[laptop] = cable.pieces_of(split)
            cable.send(page, [half])
        laptop.until_all_is_stored()

    court.stop(signal.SIGKILL)
    for laptop in laptops:
        expect_state(laptop.page, "lost")
        if laptop in rests:
            laptop.cable.send(laptop.page, [rests[laptop]])
            laptop.written.append(str(split))
        laptop.write(unheard)
        if not laptop.cable.polled:
            expect(laptop.page.locator("#unsent")).to_contain_text("kept in this browser")
        photograph(laptop.page, "plugged-outage")
        closing, laptop.page = laptop.page, laptop.page.context.new_page()
        closing.close()

    court.start()
    for laptop in laptops:
        laptop.page.goto(laptop.url)
        expect_plug(laptop.page, "open")
        laptop.write(last)
        laptop.until_all_is_stored()
        expect(laptop.page.locator("#transcript")).to_contain_text("我喺屋企")
        photograph(laptop.page, f"plugged-{laptop.cable.protocol}")
        gaps = [event.cause for event in laptop.stored(Interrupted)]
        away = [] if laptop.cable.polled else ["outage", "joined"]
        assert gaps == [*away, "restart", *away]
        laptop.page.close()


def test_one_tab_has_the_writer_and_says_what_is_wrong_with_it(new_court, page):
    court = new_court(protocol=None).start()
    page.add_init_script(COUNT_WAKE_LOCKS)
    cable = Cable(page.context, "tx-bolt")
    page.goto(url := court.url("reporter"))
    page.evaluate("localStorage.busy = 1")
    press(page, "Connect")
    photograph(page, "plugged-kinds")
    press(page, "USB or serial port")
    expect(page.locator("#plug")).to_contain_text("Close Plover")
    page.evaluate("delete localStorage.busy")
    expect_plug(page, "detecting")
    photograph(page, "plugged-test-stroke")
    cable.write(page, [Stroke.parse("TPAT")])
    expect_plug(page, "open")
    assert page.evaluate("wakeLocks") == 1

    other = page.context.new_page()
    other.goto(url)
    expect_plug(other, "other-tab")
    # A background tab's own timers may not fire for a minute, and only silence ends this stroke.
    page.evaluate("() => { window.setTimeout = () => {}; }")
    cable.send(page, [b"\x04\x42"])
    expect(other.locator("#tape span")).to_have_text(["KA"])
    page.evaluate("device.overrun()")
    expect(page.locator("#writer")).to_have_text("Garbled")

    press(page, "Disconnect")
    expect_plug(page, "off")
    expect_plug(other, "off")
    assert page.evaluate("wakeLocks") == 0
    assert list(court.stored_strokes().values()) == ["KA"]

    # A page with no hearing gets the strokes, and the record does not.
    other.evaluate(
        """async () => {
            const { writerStrokes } = await import("./reporter/writer-strokes.js");
            const { writerControl } = await import("./reporter/writer-control.js");
            window.strokes = [];
            const token = location.hash.slice(1);
            const writer = writerStrokes(token, ({ steno }) => strokes.push(steno));
            document.getElementById("plug").replaceWith(writerControl(writer));
        }"""
    )
    cable.connect(other)
    cable.write(other, [Stroke.parse("KAT"), Stroke.parse("WAZ")])
    eventually(lambda: other.evaluate("strokes") == ["KAT", "WAZ"])
    assert list(court.stored_strokes().values()) == ["KA"]

    press(page, "Connect")
    press(page, "USB or serial port")
    expect(page.locator("#toast")).to_contain_text("Another tab")
    page.keyboard.press("Escape")

    page.evaluate("() => { delete Navigator.prototype.hid; navigator.serial = undefined; }")
    press(page, "Connect")
    expect(page.locator("dialog[open]")).to_contain_text("Chrome or Edge")
    page.keyboard.press("Escape")
    page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false }) && 0")
    press(page, "Connect")
    expect(page.locator("dialog[open]")).to_contain_text("https://")
