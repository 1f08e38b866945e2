"""Times a five-day hearing: reopening, joining, search, edits and exports.

.venv/bin/python benchmarks/hearing.py SET.tsv... [--keep FILE]
"""

import itertools
import os
import random
import shutil
import sqlite3
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, get_args

import typer
from playwright.sync_api import sync_playwright

from timing import REPEATS, Rows, delays, peak_memory, print_table, spread, writable_strokes  # isort: skip

from support import pages
from support.desk import Desk, strokes_for
from support.live import Court
from support.strokes import END_SEAL, SEAL, WITNESS, at

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.exports.request import Format
from cantosteno.lexicon.theory import Theory
from cantosteno.record.snapshots import refresh_snapshot
from cantosteno.steno import Stroke

DAYS, COURT_DAY = 5, 60_000  # strokes
UNCACHED = 4_999  # the most events that a running server leaves out of its snapshot
NAME = "陳美玲"


def record_hearing(speech: list[Stroke], path: Path) -> None:
    """With a turn every 40 strokes, and an edit every 50. Witnesses, seals and a name recur."""
    desk, dice = (
        Desk(Domains(Model()), Theory.load(), name="hearing", public=True),
        random.Random(0),
    )
    turns = itertools.cycle(map(strokes_for, ["問：", "答："]))
    rarer = {499: strokes_for(NAME), 4999: strokes_for(f"{SEAL}法官閣下{END_SEAL}")}
    rarer[19_997] = strokes_for(f"{WITNESS}PW1")

    def strokes():
        for count, stroke in enumerate(itertools.cycle(speech)):
            yield from next(turns) if count % 40 == 0 else ()
            yield from (s for every, extra in rarer.items() if count % every == 0 for s in extra)
            yield stroke

    for count, stroke in enumerate(itertools.islice(strokes(), DAYS * COURT_DAY)):
        day, within = divmod(count, COURT_DAY)
        desk.time = at(f"2026-03-0{day + 2} 09:30") + 360 * within
        desk.stroke(stroke)
        if count % 50 == 49 and (token := desk.transcript.before(2**50, 30)[0]).alternatives:
            desk.edit([token], dice.choice(token.alternatives[:2]))
    desk.do("anonymise", NAME, "X")
    desk.events += desk.hearing.stop(desk.time)
    desk.save(path)


def install(kept: Path, record: Path) -> None:
    """With a snapshot that is as far behind as one can be."""
    record.parent.mkdir(parents=True)
    shutil.copy(kept, record)
    with closing(sqlite3.connect(record)) as file:
        file.executescript(
            "DROP TRIGGER no_delete; DELETE FROM events"
            f" WHERE number > (SELECT max(number) - {UNCACHED} FROM events)"
        )
    refresh_snapshot(record)
    shutil.copy(kept, record)
    os.sync()


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def reopening(court: Court) -> Rows:
    def first_page() -> None:
        court.start().viewer("bench", greeting={"older": False}).receive()

    starts = []
    for _ in range(REPEATS):
        starts.append(seconds_for(first_page))
        court.stop()
    yield "From starting `serve` to a viewer's first lines", f"{statistics.median(starts):.2f} s"


def reading(court: Court) -> Rows:
    """A worker is meanwhile checking the whole file, as it does after any start."""
    first = seconds_for(partial(court.start().api("counsel"), "GET", "search", q="證據"))
    yield "A search in the instant after that", f"{first * 1000:.0f} ms"
    time.sleep(3)
    for role in "bench", "public":
        search = partial(court.api(role), "GET", "search")
        times = [seconds_for(partial(search, q=q)) for q in ["嘅", "議員", "法庭", "X", "zz"] * 20]
        yield f"Search over HTTP as {role}, from 3 s later", spread(times)
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=pages.NO_BACKGROUND_TRAFFIC)
        for role in "public", "editor":
            times = []
            for _ in range(REPEATS):
                page, url = pages.new_page(browser, []), court.url(role)
                start = time.perf_counter()
                page.goto(url, wait_until="commit")
                page.wait_for_function("() => document.querySelector('.line')", polling=10)
                times.append(time.perf_counter() - start)
                page.close()
            yield (
                f"A new Chromium page shows the live end, as {role}",
                f"{max(times):.2f} s at worst",
            )
    whole = court.viewer("counsel", max_queue=None)
    seconds = seconds_for(partial(whole.until, lambda _: True))
    whole.socket.close()
    yield f"A socket gets all {len(whole.lines):,} lines", f"{seconds:.1f} s"


def editing(court: Court) -> Rows:
    editor = court.api("editor")
    hits = editor("GET", "search", q="我", skip=0)["hits"]
    edits = [
        {"first": h["first"], "last": h["last"], "seen": 2**40, "text": "我" * 30} for h in hits
    ]
    times = [seconds_for(partial(editor, "POST", "edits", edit)) for edit in edits]
    yield "An edit on day 1 that renumbers its lines, synced", spread(times)
    wanted, start = {"by": "sound", "find": NAME, "replacement": "陳美翎"}, time.perf_counter()
    preview = editor("POST", "globals/preview", wanted)
    previewed, places = time.perf_counter() - start, [place["first"] for place in preview["places"]]
    application = wanted | {"places": places, "seen": preview["seen"]}
    applied = seconds_for(partial(editor, "POST", "globals", application))
    yield (
        f"A global by sound in {len(places)} places",
        f"preview {previewed * 1000:.0f} ms, applied in {applied * 1000:.0f} ms",
    )


def exporting(court: Court, speech: list[Stroke]) -> Rows:
    viewer, strokes = court.viewer(greeting={"older": False}), itertools.cycle(speech)
    yield "A stroke to a viewer, synced", spread(delays(court.writer, viewer, speech[:500]))
    for format_ in get_args(Format):
        api, start = court.api("counsel"), time.perf_counter()
        export = threading.Thread(target=partial(api, "GET", "export", format=format_))
        export.start()
        meanwhile = itertools.takewhile(lambda _, export=export: export.is_alive(), strokes)
        times = delays(court.writer, viewer, meanwhile)
        yield (
            f"Exporting it all as {format_}",
            f"{time.perf_counter() - start:.0f} s, {len(api.received) / 1e6:.1f} MB; "
            f"strokes meanwhile: {spread(times)}",
        )
    yield peak_memory(court)


def main(
    sets: Annotated[list[Path], typer.Argument(help="Rows of text, TAB, Jyutping.")],
    keep: Annotated[
        Path | None, typer.Option(help="Keeps the hearing, which is slow to make.")
    ] = None,
) -> None:
    speech = list(writable_strokes(sets))
    with tempfile.TemporaryDirectory() as folder, Court(Path(folder)) as court:
        kept = keep or Path(folder, "kept.sqlite")
        if not kept.exists():
            record_hearing(speech, kept)
        install(kept, court.record)
        print_table([reopening(court), reading(court), editing(court), exporting(court, speech)])


if __name__ == "__main__":
    typer.run(main)
