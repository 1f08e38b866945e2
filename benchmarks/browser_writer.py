"""A writer plugged into Chromium, with a stand-in for the port only."""

import itertools
import shutil
from collections.abc import Iterator

from browser.standin import Cable
from playwright.sync_api import Page, sync_playwright
from support.live import Court
from support.pages import NO_BACKGROUND_TRAFFIC, expect_state, new_page

from benchmarks.shared.inputs import speech
from benchmarks.shared.timing import Row, Rows, Run, spread
from cantosteno.steno import Stroke

PROTOCOLS = "gemini-pr", "tx-bolt", "procat", "passport", "plover-hid", "stentura"
TIMED = 100  # strokes
PAUSE_MS = 60  # between strokes; the fastest reporters leave about 80

# Once a stroke is synced, the server sends any patch for it, and then its tape line.
_WATCH_THE_FEED = """
    window.WebSocket = class extends WebSocket {
        constructor(address) {
            super(address);
            this.addEventListener("message", ({ data }) => {
                const isTape = data.includes('"steno":');
                if (isTape || data.includes('"type":"patch"'))
                    window.arrivedAt ??= performance.now();
                if (isTape) window.onTape?.(arrivedAt);
            });
        }
    };
"""
# The page keeps the time, so that no figure includes a trip through Playwright.
_WRITE = """
async ([count, pause]) => {
    const [send, times] = [device.send.bind(device), []];
    let sentAt;
    // Only a Stentura's reply that holds no stroke has 14 bytes.
    device.send = (bytes) => (bytes.length === 14 || (sentAt = performance.now()), send(bytes));
    while (times.length < count) {
        await new Promise((resolve) => setTimeout(resolve, pause));
        const shown = new Promise((resolve) => (window.onTape = resolve));
        window.arrivedAt = null;
        const pieces = await nextStroke();
        const writtenAt = performance.now();
        for (const piece of pieces) {
            device.send(piece);
            if (piece !== pieces.at(-1)) await new Promise((resolve) => setTimeout(resolve, 20));
        }
        const shownAt = await shown;
        times.push([(shownAt - sentAt) / 1000, (shownAt - writtenAt) / 1000]);
    }
    return times;
}
"""


def plugged_into_a_browser(run: Run) -> Rows:
    strokes = speech(run)
    with Court(run.folder, protocol=None).start() as court, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=NO_BACKGROUND_TRAFFIC
        )
        for protocol in PROTOCOLS:
            page, before = new_page(browser, []), len(court.stored_strokes())
            written = list(itertools.islice(strokes, TIMED))
            from_port, from_keys = _time(page, court, protocol, iter(written))
            assert list(court.stored_strokes().values())[before:] == [*map(str, written)]
            what = "A stroke from a browser's port back to its page, synced"
            yield Row(what, protocol, TIMED, "strokes", spread(from_port))
            if protocol == "stentura":
                what = "The same, with the wait to be polled"
                yield Row(what, protocol, TIMED, "strokes", spread(from_keys))
            page.context.close()


def _time(page: Page, court: Court, protocol: str, strokes: Iterator[Stroke]) -> list[list[float]]:
    cable = Cable(page.context, protocol)

    def next_stroke() -> list[list[int]]:
        if cable.polled:
            cable.polled.write(next(strokes))
            return []
        pieces = cable.pieces_of(next(strokes))
        return [*map(list, pieces if protocol == "plover-hid" else [b"".join(pieces)])]

    page.add_init_script(_WATCH_THE_FEED)
    page.expose_function("nextStroke", next_stroke)
    page.goto(court.url("reporter"))
    cable.connect(page)
    expect_state(page, "waiting")
    return [*map(list, zip(*page.evaluate(_WRITE, [TIMED, PAUSE_MS]), strict=True))]
