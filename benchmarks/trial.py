"""The longest trial that the design allows, with every process under the cap on memory."""

import itertools
import shutil
import time
from functools import partial

from support.live import Court, RefusedError, eventually
from support.relays import Relay
from support.remote import Mosquitto

from benchmarks.gallery import Gallery
from benchmarks.hearing import Visit
from benchmarks.inputs import RARE_NAME, record_hearing, speech
from benchmarks.limits import MEMORY_CAP, tried
from benchmarks.timing import (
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

DAYS = 150
_PATIENCE = 900  # seconds
_CAPPED = ["prlimit", MEMORY_CAP]


def trial(run: Run) -> Rows:
    mosquitto = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
    with (
        Mosquitto(run.folder, mosquitto).start() as broker,
        Court(run.folder, extra=broker.section, wrapper=_CAPPED) as court,
    ):
        court.record.parent.mkdir(parents=True)
        record_hearing(run, DAYS * COURT_DAY, court.record)
        for what, through, figure in itertools.chain(
            _after_an_upgrade(court), _sitting(run, court), _relayed(run, court, broker)
        ):
            yield Row(what, through, DAYS, "days", figure)


def _after_an_upgrade(court: Court):
    seconds = seconds_for(court.start, _PATIENCE)
    yield "Starting `serve` with no snapshot", "command", duration(seconds)
    eventually(court.record.with_suffix(".snapshot").exists, _PATIENCE)
    court.stop()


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
