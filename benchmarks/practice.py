"""How soon the practice page answers a chord, and what practice costs a hearing's strokes."""

import itertools
import json
import shutil
import time
from urllib.request import Request, urlopen

from browser.learner import Practice, begin, follow_the_hint
from playwright.sync_api import Page, sync_playwright
from support.live import Court
from support.pages import NO_BACKGROUND_TRAFFIC, chord, new_page

from benchmarks.shared.timing import Row, Rows, Run, duration, spread, while_writing
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.practice.dictation import LONGEST_DICTATION
from cantosteno.practice.material import dictation_passages

_CHORDS = 100
_WRONG = "qu"  # It is in no lesson that is timed.
# From the last key's release to the end of the frame that shows the feedback.
_STOPWATCH = """
    window.delays = [];
    let released;
    addEventListener("keyup", ({ timeStamp }) => (released = timeStamp), { capture: true });
    new MutationObserver((changes) => {
        if (!changes.some(({ target }) => target.id === "feedback")) return;
        const since = released;
        const stop = () => delays.push((performance.now() - since) / 1000);
        requestAnimationFrame(() => setTimeout(stop));
    }).observe(document, { childList: true, subtree: true });
"""


def practice(run: Run) -> Rows:
    yield from _feedback(run)
    yield from _beside_a_hearing(run)


def _feedback(run: Run) -> Rows:
    with Practice(run.folder / "practice.log") as program, sync_playwright() as playwright:
        program.start()
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=NO_BACKGROUND_TRAFFIC)
        page = new_page(browser, [])
        page.add_init_script(_STOPWATCH)
        start = time.perf_counter()
        page.goto(program.url)
        page.wait_for_selector(".lessons")
        opening = duration(time.perf_counter() - start)
        yield Row("Open the course, the first time", "Chromium", 1, "page", opening)
        times = _write_lessons(page)
        browser.close()
    figure = f"{spread(times)}, longest {duration(max(times))}"
    yield Row("Feedback on a chord, half of them wrong", "Chromium", len(times), "chords", figure)


def _write_lessons(page: Page) -> list[float]:
    for number in itertools.count(1):
        begin(page, f"Briefs {number}")
        while page.locator("#exercise").count():
            for write in (lambda: chord(page, _WRONG)), (lambda: follow_the_hint(page)):
                write()
                page.wait_for_timeout(60)
            if len(times := page.evaluate("delays")) >= _CHORDS:
                return times
    raise AssertionError


def _beside_a_hearing(run: Run) -> Rows:
    text = "\n".join(each.text for each in dictation_passages() * 3)[:LONGEST_DICTATION]
    text = text.rpartition("\n")[0]
    strokes = list(StrokeWriter(Theory.load(), Readings.shipped()).write(text.splitlines()))
    sent = "/".join(" ".join(stroke.keys) for stroke in strokes)
    body = json.dumps({"dictation": "long", "strokes": sent, "text": text}).encode()
    with Court(run.subfolder("court")) as court:
        court.start()
        token = court.token("counsel")
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        request = Request(f"http://127.0.0.1:{court.port}/v1/practice/score", body, headers)
        figure = while_writing(lambda: urlopen(request).read(), court, itertools.cycle(strokes))
    yield Row("Score a dictation, from a cold start", "API", len(text), "characters", figure)
