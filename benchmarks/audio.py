"""A six-hour day of sound: attaching it, its size, playing it, and strokes meanwhile."""

import hashlib
import io
import itertools
import multiprocessing
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import av
import numpy as np
from playwright.sync_api import sync_playwright
from support.audio.calls import write_at
from support.audio.sounds import RATE, decoded, frame_of, packets_of, piece_of
from support.live import Court
from support.pages import NO_BACKGROUND_TRAFFIC

from benchmarks.crowds import SECONDS, _courtroom, _sit
from benchmarks.shared.gallery import Gallery
from benchmarks.shared.inputs import speech
from benchmarks.shared.timing import (
    Row,
    Rows,
    Run,
    cpu_seconds,
    delays,
    duration,
    seconds_for,
    spread,
)
from cantosteno.audio.pieces import pages_for
from cantosteno.clock import now
from cantosteno.devices.emulator import emulated_writer
from cantosteno.record.events import AudioPieceStored, Origin
from cantosteno.record.store.log import HearingLog
from cantosteno.record.store.side_files import audio_folder

HOURS, HEARINGS, PLACES = 6, 20, 30
# How long it is from the key until the browser's clock for the clip moves.
_STOPWATCH = """
    const play = HTMLMediaElement.prototype.play;
    addEventListener("keydown", ({ timeStamp }) => (window.pressed = timeStamp), true);
    HTMLMediaElement.prototype.play = function () {
        const watch = setInterval(() => {
            if (!this.currentTime) return;
            window.took ??= performance.now() - pressed;
            clearInterval(watch);
        }, 2);
        return play.call(this);
    };
"""


def attaching(run: Run) -> Rows:
    """It takes a few minutes, nearly all of them in encoding six hours."""
    file, start = _day_as_mp3(run), now() - (HOURS + 1) * 3_600_000
    row = partial(Row, size=HOURS, unit="hours")
    with Court(run.subfolder("court")).start() as court:
        reporter = court.api("reporter")
        for place in range(PLACES):
            write_at(reporter, start + (place * 2 + 1) * HOURS * 1_800_000 // PLACES, "答：好。")
        with Gallery() as gallery, ThreadPoolExecutor(1) as thread, file.open("rb") as body:
            gallery.join(court, "reporter")
            gallery.settle()
            size = {"Content-Length": str(file.stat().st_size)}
            work = thread.submit(
                seconds_for, reporter, "POST", "recordings", body, size, start=start
            )
            meanwhile = itertools.takewhile(lambda _: not work.done(), speech(run))
            times = delays(court.writer.write, gallery.wait, meanwhile, pause=0.1)
        yield row("Attaching an MP3", "API", figure=duration(work.result()))
        yield row("A stroke meanwhile", "WebSocket", figure=spread(times))
        yield row("An attached day", "disk", figure=_megabytes(audio_folder(court.record)))
        waits = _waits_for_sound(court)
        yield row(
            "From the key to the sound",
            "Chromium",
            figure=f"{spread(waits)}, at most {duration(max(waits))}",
        )


def recording(run: Run) -> Rows:
    packets = packets_of(_minute(run))
    yield Row("A recorded day, with its events", "disk", HOURS, "hours", _live_day(run, packets))
    with (
        Court(run.subfolder("court"), None, hearing=False).start() as court,
        Gallery() as gallery,
        ExitStack() as stack,
    ):
        seats = {}
        for _ in range(HEARINGS):
            writer = stack.enter_context(emulated_writer())
            seats[_courtroom(court, gallery, writer.port)] = writer
            writer.wait_for_reader()
        admin = court.api("admin", hearing="")
        desks = [court.api("reporter", each["hearing"]) for each in admin("GET", "/hearings")]
        for what in "no recording", "all recording":
            if what == "all recording":
                for desk in desks:
                    desk("PUT", "audio/microphone", {"on": True})
                fork = multiprocessing.get_context("fork")
                (pages := fork.Process(target=_send_pieces, args=(desks, packets))).start()
                stack.callback(pages.kill)
            began, before = time.perf_counter(), cpu_seconds(court.process.pid)
            times = _sit(run, gallery.settle(), seats, SECONDS)
            load = (cpu_seconds(court.process.pid) - before) / (time.perf_counter() - began)
            figure = f"{spread(times)}, {load:.0%} of a core"
            yield Row(f"A stroke to 10 viewers, {what}", "WebSocket", HEARINGS, "hearings", figure)
        assert pages.is_alive(), "a piece was refused"


def _minute(run: Run) -> np.ndarray:
    """Speech from the MP3 files in `--data`, or else noise, which costs an encoder more."""
    files = sorted(run.data.rglob("*.mp3"))[:30] if run.data else []
    if files:
        return np.resize(np.concatenate([decoded(each.read_bytes()) for each in files]), 60 * RATE)
    return np.random.default_rng(0).normal(0, 0.1, 60 * RATE).astype(np.float32)


def _day_as_mp3(run: Run) -> Path:
    with av.open(
        minute := io.BytesIO(), "w", "mp3", {"write_xing": "0", "id3v2_version": "0"}
    ) as mp3:
        stream = mp3.add_stream("libmp3lame", RATE, {"b": "64000"}, layout="mono")
        mp3.mux([*stream.encode(frame_of([_minute(run)])), *stream.encode(None)])
    (path := run.folder / "day.mp3").write_bytes(minute.getvalue() * 60 * HOURS)
    return path


def _live_day(run: Run, packets: list[bytes]) -> str:
    """The file and the events that a page's pieces would make."""
    folder, name, start, events = run.subfolder("day"), f"{'a' * 16}-0", now(), []
    with (folder / "take.opus").open("wb") as file:
        for count in range(HOURS * 1800):
            content = pages_for(packets[count % 25 * 100 :][:100], count, count * 2000)
            digest, at = hashlib.sha256(content).hexdigest(), start + count * 2000
            piece = name, at, 2000, file.tell(), len(content), digest
            signed = {"author": "reporter 0123456789abcdef", "request": digest[:16], "time": at}
            origin = Origin("audio", name, count + 1)
            events.append(AudioPieceStored(*piece, number=count + 1, origin=origin, **signed))
            file.write(content)
    with closing(HearingLog(folder / "day.sqlite")) as log:
        log.append(events)
    return _megabytes(folder)


def _megabytes(folder: Path) -> str:
    return f"{sum(each.stat().st_size for each in folder.iterdir()) / 1e6:.0f} MB"


def _send_pieces(desks: list, packets: list[bytes]) -> None:
    """Two seconds at a time, as a page sends them."""
    start = now()
    for second in itertools.count(0, 2):
        body = piece_of(packets[second % 50 * 50 :][:100])
        for index, desk in enumerate(desks):
            time.sleep(max(0, second + 2 * index / len(desks) - (now() - start) / 1000))
            query = {"take": "a" * 16, "first": second * 50, "time": start + second * 1000}
            desk("POST", "audio/pieces", body, **query)


def _waits_for_sound(court: Court) -> list[float]:
    waits = []
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        page = playwright.chromium.launch(
            executable_path=path, args=NO_BACKGROUND_TRAFFIC
        ).new_page()
        page.add_init_script(_STOPWATCH)
        editor = court.api("editor")
        first = editor("GET", "lines", at=0, before=0, after=1)["lines"][0]["id"]
        page.goto(f"{court.url('editor')}/hearing/{first}")
        page.wait_for_selector("body.has-sound", state="attached")
        time.sleep(1)  # Nobody presses a key sooner than this after opening the page.
        for place in random.Random(0).sample(range(PLACES), PLACES):
            page.locator(".words span", has_text="好").nth(place).click()
            page.evaluate("window.took = null")
            page.keyboard.press("F4")
            time.sleep(0.3)
            while not (took := page.evaluate("took")):
                time.sleep(0.1)
            waits.append(took / 1000)
    return waits
