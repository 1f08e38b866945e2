"""Times the writers' links and the agent, and counts their strokes. It needs mosquitto.

.venv/bin/python benchmarks/writers.py
"""

import shutil
import tempfile
import time
from pathlib import Path
from typing import get_args

from timing import Rows, delays, print_table, spread  # isort: skip

from support.bench import Bench, numbered
from support.desk import strokes_for
from support.live import Court, eventually
from support.remote import Laptop, Mosquitto, write_through_kills

from cantosteno.devices.emulator import emulated_writer
from cantosteno.devices.protocols import ProtocolName

CYCLES = 100
LONGEST_OUTAGE = 1.2  # seconds; by then the link retries at its slowest
STROKES = 10_000
SPEECH = strokes_for("問：你當時見到啲乜嘢？\n答：我見到佢行過馬路，跟住就上咗車。") * 20


def verdict(arrived: list[str], written: list[str]) -> str:
    return "each once, in order" if arrived == written else f"FAILED: {len(arrived)} arrived"


def replugging(protocol: ProtocolName, folder: Path) -> Rows:
    written, waits = [numbered(number) for number in range(3 * CYCLES)], []
    with emulated_writer(protocol, folder / "w") as machine, Bench(machine.port, protocol) as bench:
        for cycle in range(CYCLES):
            start = time.perf_counter()
            machine.play(written[3 * cycle : 3 * cycle + 3], per_minute=60_000)
            bench.until_strokes(3 * cycle + 3)
            waits.append(time.perf_counter() - start)
            machine.unplug()
            bench.until_state("absent")
            time.sleep(LONGEST_OUTAGE * (cycle / CYCLES) ** 8)
            machine.plug_in()

        machine.play(written[:1], per_minute=60_000)
        bench.until_strokes(len(written) + 1)
        time.sleep(3)  # A polled writer is asked less often after a pause.
        clock = time.pthread_getcpuclockid(bench.thread.ident)
        before = time.clock_gettime(clock)
        time.sleep(3)
        idle = (time.clock_gettime(clock) - before) / 3
    yield (
        f"{protocol}, {CYCLES} replugs",
        f"{verdict(bench.strokes[:-1], [*map(str, written)])}; writing again within "
        f"{max(waits):.2f} s; idle, {idle:.2%} of a core",
    )


def through_an_agent(protocol: ProtocolName, folder: Path) -> Rows:
    folder.mkdir()
    with (
        Mosquitto(folder, shutil.which("mosquitto") or "/usr/sbin/mosquitto").start() as broker,
        Court(folder, None, broker.section).start() as court,
        Laptop(folder, broker, court, protocol).start() as laptop,
    ):
        viewer = court.viewer().until(lambda viewer: viewer.status["writer"] == "open")
        times = delays(laptop.writer, viewer, SPEECH)
        yield f"{protocol}, agent, TLS broker, server, viewer, both syncs", spread(times)
        viewer.socket.close()
        if protocol == "stenograph":
            strokes = [*map(numbered, range(STROKES))]
            kills = write_through_kills(strokes, 6000, laptop, [broker, court], pause=2.0)
            eventually(lambda: len(court.stored_strokes()) >= len(SPEECH) + STROKES)
            time.sleep(3)  # A repeat would come late.
            arrived = list(court.stored_strokes().values())[len(SPEECH) :]
            yield (
                f"{STROKES:,} strokes, with {kills} SIGKILLs of agent, broker and server",
                verdict(arrived, [*map(str, strokes)]),
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        links = [replugging(protocol, Path(scratch)) for protocol in get_args(ProtocolName)]
        agents = [through_an_agent(p, Path(scratch, p)) for p in ("gemini-pr", "stenograph")]
        print_table([*agents, *links])
