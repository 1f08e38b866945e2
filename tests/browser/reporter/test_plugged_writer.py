"""A writer plugged into the reporter's browser, with a stand-in for the port only."""

import json
import signal

import pytest
from browser.standin import Cable, expect_plug
from playwright.sync_api import expect
from support.desk import strokes_for
from support.hearings import OwnHearing
from support.live import PATIENCE, Court, eventually
from support.pages import expect_state, photograph, press, revoke
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from cantosteno.record.events import Interrupted, Stroked
from cantosteno.record.store.reading import read_events
from cantosteno.steno import Stroke

# The Stentura comes last, since polling it costs CPU from then on.
PROTOCOLS = ["gemini-pr", "tx-bolt", "procat", "passport", "plover-hid", "stentura"]
# What is written at first, after a replug, across the crash, in the outage, and in a new tab.
PARTS = [strokes_for(text) for text in ["問：你當時", "喺邊度？", "{TPAFS}", "答：我喺屋企", "。"]]
COUNT_WAKE_LOCKS = """
    window.wakeLocks = 0;
    navigator.wakeLock.request = async () => (wakeLocks++, { release: () => wakeLocks-- });
"""
NOTE_WHAT_IS_SAID = """(node) => {
    window.said = [];
    const note = () => said.push(node.textContent);
    new MutationObserver(note).observe(node, { childList: true });
}"""
SLEEP_A_MINUTE = "() => { const { now } = Date; Date.now = () => now() + 60_000; }"


@pytest.fixture(scope="module")
def court(tmp_path_factory):
    with Court(tmp_path_factory.mktemp("court"), protocol=None) as court:
        yield court.start()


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


def test_a_page_that_falls_silent_stops_counting_as_a_writer(court):
    hearing = OwnHearing(court)
    page, counsel = (court.viewer(token=hearing.api(role).token) for role in ("admin", "counsel"))
    page.socket.send(json.dumps({"type": "port", "job": "listen", "writer": "my-laptop"}))
    counsel.until(lambda viewer: viewer.status["writer"] == "open")
    page.socket.send(json.dumps({"type": "present"}))
    counsel.until(lambda viewer: viewer.status["writer"] == "none")
    assert page.until_closed() == 1013


def test_with_no_hearing_a_port_is_read_only_for_those_who_have_a_link(court):
    with connect(f"ws://127.0.0.1:{court.port}/port", proxy=None) as stranger:
        stranger.send(json.dumps({"token": court.token("public")}))
        with pytest.raises(ConnectionClosed, match="4401"):
            stranger.recv(PATIENCE)


def test_each_protocol_writes_a_hearing_through_a_replug_a_crash_and_a_closed_tab(court, new_page):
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


def test_one_tab_has_the_writer_through_sleep_a_replaced_link_and_the_close(court, new_page):
    def gaps():
        return [each.cause for each in read_events(court.record) if isinstance(each, Interrupted)]

    page = new_page()
    page.add_init_script(COUNT_WAKE_LOCKS)
    cable = Cable(page.context, "tx-bolt")
    page.goto(court.url("reporter"))
    expect_state(page, "no-writer")
    page.evaluate("localStorage.busy = 1")
    page.locator("#plug p").evaluate(NOTE_WHAT_IS_SAID)
    press(page, "Connect")
    photograph(page, "plugged-kinds")
    with page.expect_worker(lambda worker: "sleep" in worker.url) as ticker:
        press(page, "USB or serial port")
    expect(page.locator("#plug")).to_contain_text("Close Plover")
    page.evaluate("delete localStorage.busy")
    # A Stentura would record the test stroke, so it is given time to answer first.
    expect(page.locator("#plug")).to_contain_text("Write TPAT once")
    assert page.evaluate("said.at(-2)") == "Looking for the writer…"
    photograph(page, "plugged-test-stroke")
    cable.write(page, [Stroke.parse("TPAT")])
    expect_plug(page, "open")
    assert page.evaluate("wakeLocks") == 1

    # A background tab's own timers may not fire for a minute, and only silence ends this stroke.
    page.evaluate("() => { window.setTimeout = () => {}; }")
    cable.send(page, [b"\x04\x42"])
    expect(page.locator("#tape span")).to_have_text(["KA"])
    before = gaps()
    page.evaluate("device.overrun()")
    expect(page.locator("#writer")).to_have_text("Garbled")
    ticker.value.evaluate(SLEEP_A_MINUTE)
    eventually(lambda: gaps() == [*before, "damage", "outage", "joined"])

    # The tab with a dead link keeps what is written, until one with a new link wants the writer.
    revoke(court, "reporter")
    expect_state(page, "refused")
    cable.write(page, [Stroke.parse("KAT")])
    renewed = page.context.new_page()
    renewed.goto(url := court.url("reporter"))
    expect_plug(renewed, "open")
    assert page.evaluate("wakeLocks") == 0
    cable.write(renewed, [Stroke.parse("WAZ")])
    eventually(lambda: list(court.stored_strokes().values()) == ["KA", "KAT", "WAZ"])

    page.close()
    other = renewed.context.new_page()
    other.goto(url)
    expect_plug(other, "other-tab")
    before = gaps()
    court.api("admin")("PUT", "state", {"state": "closed"})
    expect_plug(renewed, "off")
    expect_plug(other, "off")
    expect(renewed.locator("#writer")).to_have_text("None set")
    assert gaps() == before

    # A page with no hearing gets the strokes, and the record does not.
    other.evaluate(
        """async () => {
            const { writerStrokes } = await import("./reporter/writer/writer-strokes.js");
            const { writerControl } = await import("./reporter/writer/writer-control.js");
            window.strokes = [];
            const token = location.hash.slice(1);
            const writer = writerStrokes(token, ({ steno }) => strokes.push(steno));
            document.getElementById("plug").replaceWith(writerControl(writer));
        }"""
    )
    cable.connect(other, when_asked=True)
    cable.write(other, [Stroke.parse("KAT"), Stroke.parse("WAZ")])
    eventually(lambda: other.evaluate("strokes") == ["KAT", "WAZ"])
    assert len(court.stored_strokes()) == 3

    press(renewed, "Connect")
    press(renewed, "USB or serial port")
    expect(renewed.locator("#toast")).to_contain_text("Another tab")
    renewed.keyboard.press("Escape")
    press(other, "Disconnect")
    expect_plug(other, "off")

    renewed.evaluate("() => { delete Navigator.prototype.hid; navigator.serial = undefined; }")
    press(renewed, "Connect")
    expect(renewed.locator("dialog[open]")).to_contain_text("Chrome or Edge")
    renewed.keyboard.press("Escape")
    renewed.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false }) && 0")
    press(renewed, "Connect")
    expect(renewed.locator("dialog[open]")).to_contain_text("https://")
