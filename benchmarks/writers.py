"""Every way in for a stroke, and writers that are unplugged. It needs mosquitto."""

import itertools
import json
import logging
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import get_args

from support.bench import Bench, numbered
from support.live import Court, eventually
from support.remote import Laptop, Mosquitto, write_through_kills

from benchmarks.shared.gallery import Gallery
from benchmarks.shared.inputs import speech
from benchmarks.shared.timing import (
    Row,
    Rows,
    Run,
    command_time,
    delays,
    duration,
    seconds_for,
    spread,
)
from cantosteno.devices.emulator import emulated_writer
from cantosteno.steno import Stroke
from cantosteno.writers import ProtocolName

TIMED, BACKLOGS, THROUGH_KILLS = 500, (1, 50, 500), 1000  # strokes
CYCLES = 15
LONGEST_OUTAGE = 1.2  # seconds; by then the link retries at its slowest

_row = partial(Row, unit="strokes")


def every_way_in(run: Run) -> Rows:
    mosquitto = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
    with (
        Mosquitto(run.folder, mosquitto).start() as broker,
        Court(run.folder, extra=broker.section).start() as court,
        Laptop(run.subfolder("pushing"), broker, court, "gemini-pr").start() as laptop,
        Laptop(run.subfolder("polled"), broker, court, "stenograph").start() as polled,
    ):
        strokes, orders = speech(run), (_order(f"{n:08}") for n in itertools.count())
        reporter, keyboard = court.api("reporter"), court.viewer().socket
        ways: dict[str, Callable[..., object]] = {
            "serial port": partial(_write_on, court.writer),
            "WebSocket": lambda *some: keyboard.send(json.dumps(next(orders)(some))),
            "HTTP": lambda *some: reporter("POST", "strokes", next(orders)(some)),
            "MQTT agent": partial(_write_on, laptop.writer),
            "MQTT agent, polling": partial(_write_on, polled.writer),
        }
        for through, write in ways.items():
            with Gallery() as gallery:
                gallery.join(court, "reporter")
                times = delays(write, gallery.settle().wait, itertools.islice(strokes, TIMED))
            yield _row("A stroke to a viewer, synced", through, TIMED, figure=spread(times))
        keyboard = court.viewer("admin").socket
        ways["command `add`"] = lambda *some: command_time(
            "add", *court.options, given=" ".join(map(str, some)).encode()
        )
        for (through, write), size in itertools.product(ways.items(), BACKLOGS):
            seconds = _until_saved(court, write, list(itertools.islice(strokes, size)))
            yield _row("Strokes all at once, synced", through, size, figure=duration(seconds))
        laptop.stop()
        yield _through_kills(court, broker, polled)


def _order(epoch: str) -> Callable[..., dict[str, object]]:
    fixed = {"type": "strokes", "epoch": epoch, "first": 1}
    return lambda strokes: fixed | {"strokes": [sorted(stroke.keys) for stroke in strokes]}


def _write_on(machine, *strokes: Stroke) -> None:
    for stroke in strokes:
        machine.write(stroke)


def _until_saved(court: Court, write: Callable[..., object], strokes: list[Stroke]) -> float:
    def saved() -> float:
        return court.metrics()["cantosteno_stroke_seconds_count"]

    wanted = saved() + len(strokes)
    return seconds_for(write, *strokes) + seconds_for(eventually, lambda: saved() >= wanted)


def _through_kills(court: Court, broker: Mosquitto, laptop: Laptop) -> Row:
    before, strokes = len(court.stored_strokes()), [*map(numbered, range(THROUGH_KILLS))]
    kills = write_through_kills(strokes, 6000, laptop, [broker, court], pause=1.0)
    eventually(lambda: len(court.stored_strokes()) >= before + len(strokes))
    time.sleep(2)  # A repeat would come late.
    assert list(court.stored_strokes().values())[before:] == [*map(str, strokes)]
    what, figure = "SIGKILL of agent, broker and server", f"each once, in order, in {kills} kills"
    return _row(what, "MQTT agent", len(strokes), figure=figure)


def replugging(run: Run) -> Rows:
    """All at once, as they mostly wait."""
    logging.getLogger("cantosteno").setLevel(logging.ERROR)
    protocols = get_args(ProtocolName)
    with ThreadPoolExecutor(len(protocols)) as threads:
        yield from threads.map(partial(_replug, run), protocols)


def _replug(run: Run, protocol: ProtocolName) -> Row:
    written, waits = [numbered(number) for number in range(3 * CYCLES)], []
    link = run.folder / protocol
    with emulated_writer(protocol, link) as machine, Bench(machine.port, protocol) as bench:
        for cycle in range(CYCLES):
            start = time.perf_counter()
            machine.play(written[3 * cycle : 3 * cycle + 3], per_minute=60_000)
            bench.until_strokes(3 * cycle + 3)
            waits.append(time.perf_counter() - start)
            machine.unplug()
            bench.until_state("absent")
            time.sleep(LONGEST_OUTAGE * (1 - cycle / CYCLES) ** 8)
            machine.plug_in()

        machine.play(written[:1], per_minute=60_000)
        bench.until_strokes(len(written) + 1)
        time.sleep(3)  # A polled writer is asked less often after a pause.
        clock = time.pthread_getcpuclockid(bench.thread.ident)
        before = time.clock_gettime(clock)
        time.sleep(3)
        idle = (time.clock_gettime(clock) - before) / 3
    assert bench.strokes[:-1] == [*map(str, written)]
    figure = f"each stroke once, resuming within {duration(max(waits))}; idle, {idle:.2%} of a core"
    return Row("Unplugging a writer", protocol, CYCLES, "times", figure)
