"""The longest trial that the design allows, with every process under the cap on memory."""

import compileall
import itertools
import os
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from support.live import Court, RefusedError, eventually
from support.relays import Relay
from support.remote import Mosquitto

import cantosteno
from benchmarks.hearing import Visit
from benchmarks.limits import MEMORY_CAP, tried
from benchmarks.shared.gallery import Gallery
from benchmarks.shared.inputs import RARE_NAME, record_hearing, speech
from benchmarks.shared.timing import (
    COURT_DAY,
    Row,
    Rows,
    Run,
    delays,
    duration,
    megabytes,
    seconds_for,
    spread,
)
from cantosteno.clock import now
from cantosteno.devices.emulator import emulated_writer
from cantosteno.lexicon.name_forms import forms_of
from cantosteno.record.events import Anonymised
from cantosteno.record.store.log import HearingLog

DAYS = 150
_ORDERS = 200
_PATIENCE = 3600  # seconds
_CAPPED = ["prlimit", MEMORY_CAP]


def trial(run: Run) -> Rows:
    mosquitto = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
    with (
        Mosquitto(run.folder, mosquitto).start() as broker,
        Court(run.folder, extra=broker.section, wrapper=_CAPPED) as court,
    ):
        steps = _recorded(run, court), _sitting(run, court), _relayed(run, court, broker)
        for what, through, figure in itertools.chain(*steps, _orders(run, court)):
            yield Row(what, through, DAYS, "days", figure)


def _recorded(run: Run, court: Court):
    """Leaves the trial with a snapshot, and the server about to run an upgraded program."""
    folder, snapshot = court.record.parent, court.record.with_suffix(".snapshot")
    if run.trial and run.trial.exists():
        shutil.copytree(run.trial, folder)
    else:
        folder.mkdir(parents=True)
        record_hearing(run, DAYS * COURT_DAY, court.record)
    if not snapshot.exists():
        seconds = seconds_for(court.start, _PATIENCE)
        yield "Starting `serve` with no snapshot", "command", duration(seconds)
        eventually(snapshot.exists, _PATIENCE)
        court.stop()
        if run.trial:
            shutil.copytree(folder, run.trial, dirs_exist_ok=True)
    upgraded = shutil.copytree(Path(cantosteno.__file__).parent, run.folder / "new/cantosteno")
    for module in upgraded.rglob("*.py"):
        module.write_text(module.read_text("utf-8") + "# Upgraded.\n", "utf-8")
    compileall.compile_dir(upgraded, quiet=1)
    court.wrapper = ["env", "-C", str(upgraded.parent), *_CAPPED]
    os.sync()


def _sitting(run: Run, court: Court):
    visit = Visit(run, court)
    yield from visit.opening()
    yield from visit.reading()
    strokes = itertools.islice(speech(run), 500)
    with Gallery() as gallery:
        gallery.join(court, "reporter")
        times = delays(court.writer.write, gallery.settle().wait, strokes)
    yield "A stroke to a viewer, synced", "serial port", spread(times)
    yield from visit.editing(RARE_NAME)

    export = partial(visit.call, "counsel", "GET", "export", format="pdf", day=DAYS)
    yield "The last day as a draft PDF", "HTTP", export()
    whole = partial(court.api("counsel"), "GET", "export")
    yield "The whole as a PDF", "HTTP", tried("", "", 0, "pages at most", whole).figure
    largest = visit.call("editor", "GET", "export", format="json", pages="1-1900")
    yield "1,900 pages as the editor's JSON", "HTTP", largest
    yield from visit.certifying()
    yield "The last day as a certified PDF", "HTTP", export()
    yield visit.peak_memory()


def _orders(run: Run, court: Court):
    names = itertools.product("趙錢孫馮褚衛蔣沈韓楊", "俊偉嘉詠凱", "琳瑜鋒灝")
    *earlier, last = map("".join, itertools.islice(names, _ORDERS - 2))  # The trial has two.
    # Each reply counts its name's places in the whole trial, so these go straight into the log.
    court.stop()
    with closing(sqlite3.connect(court.record)) as file:
        (count,) = file.execute("SELECT max(number) FROM events").fetchone()
    with closing(HearingLog(court.record)) as log:
        log.append(
            [
                Anonymised(name, f"P{at}", "counsel", forms_of(name), number=count + at, time=now())
                for at, name in enumerate(earlier, 1)
            ]
        )
    order = partial(court.start(_PATIENCE).api("bench"), "POST", "orders")
    with Gallery() as readers, Gallery() as elsewhere, emulated_writer() as writer:
        for role in "counsel", "editor":
            readers.join(court, role)
        admin = court.api("admin", hearing="")
        admin.hearing = admin("POST", "/hearings", {})["hearing"]
        admin("PUT", "writer", {"port": writer.port})
        writer.wait_for_reader()
        elsewhere.join(court, "reporter", admin.hearing)
        strokes, wait = speech(run), elsewhere.settle().wait
        delays(writer.write, wait, itertools.islice(strokes, 20))
        with ThreadPoolExecutor(1) as thread:
            work = thread.submit(seconds_for, order, {"name": last})
            times = delays(writer.write, wait, itertools.islice(strokes, 200), pause=0.002)
    figure = f"{duration(work.result())} (a stroke at another hearing {duration(max(times))})"
    yield f"The {_ORDERS}th anonymity order", "HTTP", figure


def _relayed(run: Run, court: Court, broker: Mosquitto):
    court.api("admin")("PUT", "public", {"on": True})
    court.api("admin")("PUT", "relayed", {"on": True})
    token, start = court.token("public"), time.perf_counter()
    with Relay(run.folder / "relay", broker, court).start() as relay:
        ask = partial(relay.api(token), "GET")
        assert ask("lines")["lines"]
        yield "A new relay has the live end", "MQTT relay", duration(time.perf_counter() - start)

        def is_whole() -> bool:
            try:
                return bool(ask("lines", page=1))
            except RefusedError:
                return False

        eventually(is_whole, _PATIENCE)
        seconds, peak = time.perf_counter() - start, megabytes(relay.process.pid, "VmHWM")
        yield "It has every line", "MQTT relay", f"{duration(seconds)}, in {peak:.0f} MB"
        yield "A search there", "MQTT relay", duration(seconds_for(ask, "search", q="嘅"))
