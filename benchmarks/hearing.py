"""All that is done with a stored hearing, from a few minutes long to five days."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import get_args

from playwright.sync_api import Browser, sync_playwright
from support import pages
from support.desk import Desk, refresh_snapshot
from support.filing.trial import PARTICULARS, PASSWORD, new_key
from support.live import Court

from benchmarks.shared.gallery import Gallery
from benchmarks.shared.inputs import NAME, record_hearing, speech
from benchmarks.shared.timing import (
    COURT_DAY,
    Row,
    Rows,
    Run,
    command_time,
    duration,
    megabytes,
    seconds_for,
    spread,
    while_writing,
)
from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.exports.request import Format
from cantosteno.hearing.commands.directing import Direct
from cantosteno.lexicon.theory import Theory
from cantosteno.record.store.log import HearingLog
from cantosteno.record.store.reading import read_events

SIZES = 300, 30_000, 5 * COURT_DAY
UNCACHED = 4_999  # the most events that a running server leaves out of its snapshot
QUERIES = "嘅", "議員", "法庭", "X", "zz"


def stored_hearings(run: Run) -> Rows:
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=pages.NO_BACKGROUND_TRAFFIC)
        for size in SIZES:
            with Court(run.subfolder(size)) as court:
                record_hearing(run, size, made := run.folder / f"{size}.sqlite")
                _install(made, court.record)
                for what, through, figure in Visit(run, court).everything(browser, size):
                    yield Row(what, through, size, "strokes", figure)


def filed_day(run: Run) -> Rows:
    """Each form of a certified day. It has no snapshot, so each command reads the whole log."""
    record_hearing(run, COURT_DAY, record := run.folder / "day.sqlite")
    stored = list(read_events(record))
    desk = Desk(Domains(Model()), Theory.load(), stored, **PARTICULARS)
    desk.time = stored[-1].time
    with closing(HearingLog(record)) as log:
        log.append(desk.do(Direct("closed")).certify().stop().events[len(stored) :])
    (key := run.folder / "key.p12").write_bytes(new_key()[0].content)
    signed = run.folder / "signed.pdf"
    for what, arguments in {
        "A day's signed PDF": ["export", record, "--sign", key, "-o", signed],
        "`verify` of that PDF": ["verify", record, signed],
        "A day's condensed PDF": ["export", record, "--condensed", "-o", run.folder],
        "A day's reflowing Word copy": ["export", record, "--reflow", "-o", run.folder],
    }.items():
        figure = command_time(*arguments, given=PASSWORD.encode())
        yield Row(what, "command", COURT_DAY, "strokes", figure)


def _install(made: Path, record: Path) -> None:
    """With a snapshot that is as far behind as one can be."""
    record.parent.mkdir(parents=True)
    shutil.copy(made, record)
    with closing(sqlite3.connect(record)) as file:
        file.executescript(
            "DROP TRIGGER no_delete; DELETE FROM events"
            f" WHERE number > (SELECT max(number) - {UNCACHED} FROM events)"
        )
    refresh_snapshot(record)
    shutil.copy(made, record)
    os.sync()


class Visit:
    """Each method yields what was done, through which interface, and the figure."""

    def __init__(self, run: Run, court: Court) -> None:
        self._court, self._speech = court, speech(run)

    def everything(self, browser: Browser, size: int):
        yield from self.opening()
        yield from self.reading()
        yield from self._following(browser)
        yield from self.editing(NAME)
        for format_ in get_args(Format) if size < SIZES[-1] else ["pdf"]:
            figure = self.call("counsel", "GET", "export", format=format_)
            yield f"Exporting as {format_}", "HTTP", figure
        yield from self.certifying()
        yield "`export`", "command", command_time("export", self._court.record)
        yield self.peak_memory()

    def peak_memory(self):
        peak = megabytes(self._court.process.pid, "VmHWM")
        return "The server's peak memory in all that", "HTTP", f"{peak:.0f} MB"

    def call(self, role: str, *request: object, **query: object) -> str:
        call = partial(self._court.api(role), *request, **query)
        return while_writing(call, self._court, self._speech)

    def _search(self, role: str) -> str:
        search = partial(self._court.api(role), "GET", "search")
        return duration(seconds_for(search, q=QUERIES[0]))

    def opening(self):
        court = self._court
        with Gallery() as gallery:
            seconds = seconds_for(lambda: gallery.join(court.start(), "reporter"))
        yield "From starting `serve` to a viewer's first lines", "WebSocket", duration(seconds)
        yield "A search in the instant after that", "HTTP", self._search("counsel")
        if court.api("bench")("GET", "")["status"].get("hold"):  # The restart has left a gap.
            court.api("bench")("POST", "decisions", {"decision": "go-on"})
        time.sleep(0.2)
        while court.children():  # A worker checks the whole file.
            time.sleep(0.1)

    def reading(self):
        search = partial(self._court.api("public"), "GET", "search")
        yield "Search", "HTTP", spread([seconds_for(search, q=q) for q in QUERIES * 20])
        yield "A search that matches often", "HTTP", self.call("public", "GET", "search", q="嘅")
        yield "A page of lines", "HTTP", self.call("public", "GET", "lines", page=1)
        yield "The contents", "HTTP", self.call("public", "GET", "contents")

    def _following(self, browser: Browser):
        court = self._court
        page, url = pages.new_page(browser, []), court.url("editor")
        start = time.perf_counter()
        page.goto(url, wait_until="commit")
        page.wait_for_function("() => document.querySelector('.line')", polling=10)
        yield "A new page shows the live end", "Chromium", duration(time.perf_counter() - start)
        page.close()
        whole = court.viewer("counsel")
        yield "Getting every line", "WebSocket", duration(seconds_for(whole.until, lambda _: True))
        whole.socket.close()

    def editing(self, words: str):
        editor = self._court.api("editor")
        hits = editor("GET", "search", q="我", skip=0)["hits"]
        places = [{"first": hit["first"], "last": hit["last"]} for hit in hits]
        edits = [place | {"seen": 2**40, "text": "我" * 30} for place in places]
        times = [seconds_for(editor, "POST", "edits", edit) for edit in edits]
        yield "An early edit that renumbers the lines", "HTTP", spread(times)
        yield "A passage's history", "HTTP", self.call("editor", "GET", "history", **places[0])

        wanted = {"by": "sound", "find": words, "replacement": "陳美翎"}
        yield "A global's preview", "HTTP", self.call("editor", "POST", "globals/preview", wanted)
        preview = editor("POST", "globals/preview", wanted)
        wanted |= {"places": [each["first"] for each in preview["places"]], "seen": preview["seen"]}
        figure = self.call("editor", "POST", "globals", wanted)
        yield "The global", "HTTP", f"{figure}, {len(wanted['places']):,} places"
        time.sleep(1)
        seal = seconds_for(self._court.api("bench"), "POST", "seals", places[0])
        yield "A seal", "HTTP", duration(seal)
        yield "A search in the instant after a seal", "HTTP", self._search("counsel")
        order = {"name": "黃志強"}
        yield "An anonymity order", "HTTP", self.call("bench", "POST", "orders", order)

    def certifying(self):
        court, reporter = self._court, self._court.api("reporter")
        yield "Listing what is unresolved", "HTTP", self.call("editor", "GET", "certificates")
        reporter("PUT", "state", {"state": "closed"})
        signature = {"certifier": "李速記", "accept": 10**9}
        yield "Certifying", "HTTP", self.call("reporter", "POST", "certificates", signature)
        record_hash = reporter("GET", "certificates")["certificates"][0]["hash"]
        yield "`verify`", "command", command_time("verify", court.record, record_hash)
